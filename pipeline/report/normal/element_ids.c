/* Random element ids: numbers each by where it is first declared.
 *
 * Sound because an id is never shown, and the same renaming in a declaration and in every reference leaves
 * each reference pointing where it did. It stops at ids of any other shape, and at text, data and other
 * attributes: an id that stands there stays as it is, and so must be equal. */
#include "report/normal/normal.h"

#include <string.h>

#include "report/document/markup.h"

/* No page has this character, or else nothing is renamed. */
#define FILLER '\x1a'

/* Plotly's divs, pandas' styled tables, matplotlib's markers and clip paths, and Altair's and folium's divs.
 * The part in brackets is the random one. */
#define RANDOM_ID                                                                                            \
    "(?<![\\w-])(?|([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|T_([0-9a-f]{5})|[mph]([0-9a-f]{10})|"       \
    "(?:altair-viz-|[a-z_]+_)([0-9a-f]{32}))(?![0-9a-zA-Z-])"

typedef struct {
    GRegex *pattern;
    GHashTable *numbers; /* from a declared id's random part to its number, from 1 */
} Renaming;

typedef enum {
    IN_DECLARATION,
    AFTER_HASH,  /* as in url(#id) and in a style sheet */
    AS_A_STRING, /* "id" or "#id" in a script */
} Use;

static gboolean is_use(Use use, const Token *text, int start, int end)
{
    char before = start > 0 ? text->text[start - 1] : '\0';
    if (use == IN_DECLARATION)
        return start == 0;
    return before == '#' ||
           (use == AS_A_STRING && (before == '"' || before == '\'') && text->text[end] == before);
}

static void rename_in(Renaming *renaming, const Token *text, Use use)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(renaming->pattern, text->text, text->length, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (!is_use(use, text, start, end))
            continue;
        g_autofree char *random = g_match_info_fetch(match, 1);
        if (use == IN_DECLARATION && !g_hash_table_contains(renaming->numbers, random))
            g_hash_table_insert(renaming->numbers, g_strdup(random),
                                GUINT_TO_POINTER(g_hash_table_size(renaming->numbers) + 1));
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(renaming->numbers, random));
        g_match_info_fetch_pos(match, 1, &start, &end);
        if (!number || number > 9999)
            continue;
        for (int i = end - 1; i >= start; i--, number /= 10)
            text->text[i] = number ? (char)('0' + number % 10) : FILLER;
    }
}

void normal_element_ids(Document *document)
{
    if (memchr(document->source, FILLER, document->size))
        return;
    g_autoptr(GRegex) pattern = g_regex_new(RANDOM_ID, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Renaming renaming = {pattern, numbers};
    Token id;
    for (guint i = 0; i < document->tokens->len; i++)
        if (document_token(document, i)->kind == TOKEN_START_TAG &&
            tag_attribute(document_token(document, i), "id", &id))
            rename_in(&renaming, &id, IN_DECLARATION);
    for (guint i = 0; i < document->tokens->len && g_hash_table_size(numbers); i++) {
        const Token *token = document_token(document, i);
        if (token->kind == TOKEN_SCRIPT)
            rename_in(&renaming, token, AS_A_STRING);
        else if ((token->kind == TOKEN_STYLE || token->kind == TOKEN_START_TAG) &&
                 memchr(token->text, '#', token->length))
            rename_in(&renaming, token, AFTER_HASH);
    }
}
