#include "report/typed_in/words.h"

#include <string.h>

enum {
    LONGEST_CODE = 3,
    FEW_WORDS_BYTES = 40
};

const char *words_find_label(const char *text, const char *label)
{
    return words_find(text, label, strlen(label) > LONGEST_CODE);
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
