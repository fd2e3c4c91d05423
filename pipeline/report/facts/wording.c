#include "report/facts/wording.h"

#include <math.h>
#include <string.h>

struct Wording {
    GString *text; /* in lower case */
    GHashTable *words, *numbers;
};

Wording *wording_new(void)
{
    Wording *wording = g_new(Wording, 1);
    *wording = (Wording){g_string_new(NULL), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL)};
    /* pandas and Plotly name columns and series by themselves. */
    wording_add(wording, "count size index value variable proportion");
    return wording;
}

void wording_free(Wording *wording)
{
    g_string_free(wording->text, TRUE);
    g_hash_table_unref(wording->words);
    g_hash_table_unref(wording->numbers);
    g_free(wording);
}

size_t word_length(const char *text)
{
    const char *at = text;
    for (;; at = g_utf8_next_char(at)) {
        if (g_ascii_isalnum(*at))
            continue;
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80 || !(g_unichar_isalnum(character) || g_unichar_ismark(character)))
            break;
        if (g_unichar_iswide(character))
            return (size_t)((at == text ? g_utf8_next_char(at) : at) - text);
    }
    return (size_t)(at - text);
}

GStrv words_of(const char *text)
{
    GPtrArray *words = g_ptr_array_new();
    for (const char *at = text; *at;) {
        size_t length = word_length(at);
        if (length)
            g_ptr_array_add(words, g_utf8_strdown(at, (gssize)length));
        at = length ? at + length : g_utf8_next_char(at);
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static gboolean joins_words(const char *character)
{
    gunichar c = g_utf8_get_char(character);
    return g_unichar_isalnum(c) && !g_unichar_iswide(c);
}

const char *words_find(const char *text, const char *word, gboolean any_case)
{
    size_t size = strlen(word);
    for (const char *at = text; size && (at = any_case ? strcasestr(at, word) : strstr(at, word)); at++)
        if (!(at > text && joins_words(g_utf8_prev_char(at)) && joins_words(at)) &&
            !(joins_words(at + size) && joins_words(g_utf8_prev_char(at + size))))
            return at;
    return NULL;
}

/* So that "\nTotal" holds the word "total", and "caf\u00e9" the word "café". */
static char *without_escapes(const char *source)
{
    GString *out = g_string_new(NULL);
    for (const char *at = source; *at; at++) {
        if (at[0] == '\\' && at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4) {
            char digits[] = {at[2], at[3], at[4], at[5], '\0'};
            gunichar code = (gunichar)g_ascii_strtoull(digits, NULL, 16);
            g_string_append_unichar(out, code && g_unichar_validate(code) ? code : ' ');
            at += 5;
        } else if (at[0] == '\\' && (at[1] == 'n' || at[1] == 't')) {
            g_string_append_c(out, ' ');
            at++;
        } else {
            g_string_append_c(out, *at);
        }
    }
    return g_string_free(out, FALSE);
}

static void add_numbers(Wording *wording, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isdigit(*at) || (at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '.')))
            continue;
        char *end;
        double number = g_ascii_strtod(at, &end);
        g_hash_table_add(wording->numbers, g_memdup2(&number, sizeof number));
        for (; (*end == ',' || *end == '_') && strspn(end + 1, "0123456789") == 3; at = end - 1) {
            number = number * 1000 + g_ascii_strtod(end + 1, &end);
            g_hash_table_add(wording->numbers, g_memdup2(&number, sizeof number));
        }
    }
}

void wording_add(Wording *wording, const char *source)
{
    g_autofree char *plain = without_escapes(source), *lower = g_utf8_strdown(plain, -1);
    g_string_append_printf(wording->text, "%s\n", lower);
    g_autofree GStrv words = words_of(lower);
    for (char **word = words; *word; word++)
        g_hash_table_add(wording->words, *word);
    add_numbers(wording, lower);
}

gboolean wording_has_number(const Wording *wording, double number)
{
    number = fabs(number);
    return wording && g_hash_table_contains(wording->numbers, &number);
}

gboolean wording_has_words(const Wording *wording, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    for (const char *at = text; wording && at < end;) {
        size_t size = word_length(at);
        g_autofree char *word = size ? g_utf8_strdown(at, (gssize)size) : NULL;
        if (word && !g_hash_table_contains(wording->words, word))
            return FALSE;
        at = size ? at + size : g_utf8_next_char(at);
    }
    return TRUE;
}

gboolean wording_matches(const Wording *wording, const char *pattern)
{
    return !wording || g_regex_match_simple(pattern, wording->text->str, 0, 0);
}
