#include "stages/compare/report/prose.h"

#include <string.h>

#include "stages/compare/report/dates.h"
#include "stages/compare/report/spelling.h"

enum {
    MOST_VALUES = 2000, /* more than a sentence can hold */
    LABEL_WORDS = 8,
    LABEL_LENGTH = 200
};

/* Each scan_ function returns the bytes of the value that starts at `at`, or 0. */
static size_t scan_moment(const Prose *prose, const char *at, Value *value)
{
    gint64 moment;
    char text[DATE_TEXT_SIZE];
    size_t length = date_scan(at, &moment);
    if (length)
        date_text(moment, text);
    else if ((length = time_scan(at, &moment)))
        time_text(moment, text);
    else
        return 0;
    *value = value_of_text("", g_string_chunk_insert(prose->strings, text));
    g_autofree char *written = g_strndup(at, length);
    value->optional = wording_spells_out(prose->wording, written);
    return length;
}

/* The longest one. It may end in a full stop or a bracket. */
static size_t scan_label(const Prose *prose, const char *at, Value *value)
{
    size_t found = 0;
    char text[LABEL_LENGTH];
    const char *end = at;
    for (int words = 0; prose->labels && *end && words < 2 * LABEL_WORDS; words++) {
        size_t length = word_length(end);
        end = length ? end + length : g_utf8_next_char(end);
        if (end - at >= LABEL_LENGTH)
            break;
        *(char *)mempcpy(text, at, (size_t)(end - at)) = '\0';
        const char *label = g_hash_table_lookup(prose->labels, text);
        if (!label)
            continue;
        found = (size_t)(end - at);
        *value = value_of_text("", label);
        value->is_label = TRUE;
        value->optional = wording_has_words(prose->wording, label, -1);
    }
    return found;
}

/* "15min" is a number and a word, but "9E" and "3fa8" are codes. */
static size_t scan_number(const Prose *prose, const char *at, Value *value)
{
    size_t length = number_scan(at, value);
    if (!length || g_ascii_isalnum(at[length + strspn(at + length, "abcdefghijklmnopqrstuvwxyz")]))
        return 0;
    value->optional = wording_has_number(prose->wording, value->number) ||
                      (value->percent && wording_has_number(prose->wording, value->number / 100)) ||
                      (value->unit > 1 && wording_has_words(prose->wording, at, (gssize)length));
    return length;
}

static size_t data_word_length(const Prose *prose, const char *at)
{
    size_t length = word_length(at);
    return length && !wording_has_words(prose->wording, at, (gssize)length) ? length : 0;
}

static size_t scan_data_words(const Prose *prose, const char *at, Value *value)
{
    size_t length = data_word_length(prose, at);
    while (length) {
        gint64 moment;
        const char *next = at + length + (at[length] == ' ');
        size_t more = g_ascii_isdigit(*next) || date_scan(next, &moment) ? 0 : data_word_length(prose, next);
        if (!more)
            break;
        length = (size_t)(next - at) + more;
    }
    if (length)
        *value = value_of_text("", g_string_chunk_insert_len(prose->strings, at, (gssize)length));
    return length;
}

static size_t scan_value(const Prose *prose, const char *text, const char *at, Value *value)
{
    if (*at == ' ')
        return 0;
    /* The dash of "5-10" is no sign, and the point of "no.5" starts no fraction. */
    if (at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '%') && !word_length(at))
        return 0;
    size_t length = scan_moment(prose, at, value);
    if (length)
        return length;
    Value label;
    size_t label_length = scan_label(prose, at, &label);
    length = scan_number(prose, at, value);
    if (label_length > length) {
        *value = label;
        return label_length;
    }
    /* What directly follows a number is its unit: the "nd" of "2nd". */
    if (length || (at > text && g_ascii_isdigit(at[-1]) && g_ascii_islower(*at)))
        return length;
    return scan_data_words(prose, at, value);
}

static const char *name_from(const Prose *prose, const char *wording)
{
    g_auto(GStrv) words = words_of(wording);
    g_autofree char *name = g_strjoinv(" ", words);
    return *name ? g_string_chunk_insert_const(prose->strings, name) : "";
}

char *prose_split(const Prose *prose, const char *text, GArray *values)
{
    GString *pattern = g_string_new(NULL);
    size_t named = 0;
    for (const char *at = text; *at && values->len < MOST_VALUES;) {
        Value value;
        size_t length = scan_value(prose, text, at, &value);
        if (length) {
            value.name = name_from(prose, pattern->str + named);
            g_array_append_val(values, value);
            named = g_string_append(pattern, "{}")->len;
        } else {
            length = MAX(word_length(at), (size_t)(g_utf8_next_char(at) - at));
            g_string_append_len(pattern, at, (gssize)length);
        }
        at += length;
    }
    return g_string_free(pattern, FALSE);
}
