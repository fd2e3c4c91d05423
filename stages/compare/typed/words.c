#include "stages/compare/typed/words.h"

#include <string.h>

enum {
    LONGEST_CODE = 3,
    FEW_WORDS_BYTES = 40
};

static gboolean joins_words(const char *character)
{
    gunichar c = g_utf8_get_char(character);
    return g_unichar_isalnum(c) && !g_unichar_iswide(c);
}

static const char *find(const char *text, const char *word, gboolean any_case)
{
    size_t size = strlen(word);
    if (size == 0)
        return NULL;
    for (const char *at = text; (at = any_case ? strcasestr(at, word) : strstr(at, word)); at++)
        if (!(at > text && joins_words(g_utf8_prev_char(at)) && joins_words(at)) &&
            !(joins_words(at + size) && joins_words(g_utf8_prev_char(at + size))))
            return at;
    return NULL;
}

const char *words_find(const char *text, const char *word)
{
    return find(text, word, FALSE);
}

const char *words_find_label(const char *text, const char *label)
{
    return find(text, label, strlen(label) > LONGEST_CODE);
}

gboolean words_match(const char *text, const char *pattern)
{
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (gpointer)pattern, g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
    return g_regex_match(g_hash_table_lookup(compiled, pattern), text, 0, NULL);
}

gboolean words_match_before(const char *text, const char *at, const char *pattern)
{
    const char *start = at;
    while (start > text && at - start < FEW_WORDS_BYTES)
        start = g_utf8_prev_char(start);
    g_autofree char *before = g_strndup(start, (gsize)(at - start));
    return words_match(before, pattern);
}
