#include "report/facts/prose.h"

#include <string.h>

#include "report/facts/dates.h"

enum {
    LABEL_PIECES = 16, /* words, and the marks between them */
    LABEL_LENGTH = 200
};

/* Each scan_ function returns the bytes of the value that starts at `at`, or 0. */
static size_t scan_moment(Page *page, const char *at, Value *value)
{
    gint64 moment;
    char text[DATE_TEXT_SIZE];
    size_t length = date_scan(at, &moment);
    char *(*spell)(gint64, char *) = length ? date_text : time_text;
    if (!length && !(length = time_scan(at, &moment)))
        return 0;
    *value = value_of_text(page_keep(page, spell(moment, text)));
    value->typed = wording_has_words(page->wording, at, (gssize)length) && page->wording;

    return length;
}

/* Finds the longest of `labels` that starts at `at`. A label may end in a full stop or a bracket. */
static size_t scan_label(const Page *page, GHashTable *labels, const char *at, Value *value)
{
    size_t found = 0;
    char text[LABEL_LENGTH];
    const char *end = at;
    for (int pieces = 0; labels && *end && pieces < LABEL_PIECES; pieces++) {
        size_t length = word_length(end);
        end = length ? end + length : g_utf8_next_char(end);
        if (end - at >= LABEL_LENGTH)
            break;
        *(char *)mempcpy(text, at, (size_t)(end - at)) = '\0';
        const char *label = g_hash_table_lookup(labels, text);
        if (!label)
            continue;
        found = (size_t)(end - at);
        *value = value_of_text(label);
        value->typed = wording_has_words(page->wording, label, -1);
    }
    return found;
}

/* "15min" is a number and a word, but "9E" and "3fa8" are codes. */
static size_t scan_number(const Page *page, const char *at, Value *value)
{
    size_t length = number_scan(at, value);
    if (!length || g_ascii_isalnum(at[length + strspn(at + length, "abcdefghijklmnopqrstuvwxyz")]))
        return 0;
    value->typed = wording_has_number(page->wording, value->number) ||
                   (value->percent && wording_has_number(page->wording, value->number / 100)) ||
                   (value->unit > 1 && wording_has_words(page->wording, at, (gssize)length));
    return length;
}

static size_t data_word_length(const Page *page, const char *at)
{
    size_t length = word_length(at);
    return length && !wording_has_words(page->wording, at, (gssize)length) ? length : 0;
}

static size_t scan_data_words(const Page *page, const char *at, Value *value)
{
    size_t length = data_word_length(page, at);
    while (length) {
        gint64 moment;
        const char *next = at + length + (at[length] == ' ');
        size_t more = g_ascii_isdigit(*next) || date_scan(next, &moment) ||
                              clock_scan(&page->reading->clock, next, FALSE)
                          ? 0
                          : data_word_length(page, next);
        if (!more)
            break;
        length = (size_t)(next - at) + more;
    }
    if (length)
        *value = value_of_text(g_string_chunk_insert_len(page->strings, at, (gssize)length));
    return length;
}

static size_t scan_value(Page *page, GHashTable *labels, const char *text, const char *at, Value *value)
{
    /* The dash of "5-10" is no sign, and the point of "no.5" starts no fraction. */
    if (*at == ' ' || (at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '%') && !word_length(at)))
        return 0;
    size_t length = scan_moment(page, at, value),
           stamp = labels ? clock_scan(&page->reading->clock, at, FALSE) : 0;
    if (stamp > length)
        *value = value_of_text(g_string_chunk_insert_len(page->strings, at, (gssize)stamp));
    if (stamp || length) {
        value->clock = stamp >= length;
        return MAX(stamp, length);
    }
    Value label;
    size_t label_length = scan_label(page, labels, at, &label);
    length = scan_number(page, at, value);
    if (label_length > length) {
        *value = label;
        return label_length;
    }
    /* What directly follows a number is its unit: the "nd" of "2nd". */
    if (length || (at > text && g_ascii_isdigit(at[-1]) && g_ascii_islower(*at)))
        return length;
    return scan_data_words(page, at, value);
}

char *prose_split(Page *page, const char *text, GHashTable *labels, GArray *values)
{
    GString *pattern = g_string_new(NULL);
    for (const char *at = text; *at;) {
        Value value;
        size_t length = scan_value(page, labels, text, at, &value);
        if (length) {
            g_array_append_val(values, value);
            g_string_append(pattern, "{}");
        } else {
            length = MAX(word_length(at), (size_t)(g_utf8_next_char(at) - at));
            g_string_append_len(pattern, at, (gssize)length);
        }
        at += length;
    }
    return g_string_free(pattern, FALSE);
}
