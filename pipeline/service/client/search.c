#include "service/client/search.h"

#include <string.h>

#include "core/spool/catalog.h"

static char *fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

static gboolean holds_all(const json_t *summary, char **words)
{
    if (!*words)
        return TRUE;
    g_autofree char *text =
        g_strjoin(" ", json_text_or(summary, "id", ""), json_text_or(summary, "name", ""),
                  json_text_or(summary, "title", ""), json_text_or(summary, "description", ""), NULL);
    g_autofree char *folded = fold(text);
    while (*words && strstr(folded, *words))
        words++;
    return !*words;
}

static int last_saved_first(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(json_text(*(json_t *const *)b, "updated_at"),
                     json_text(*(json_t *const *)a, "updated_at"));
}

json_t *search_analyses(const Spool *spool, const char *words, const CatalogFilter *filter, GError **error)
{
    g_autoptr(json_t) all = catalog_list_some(spool, filter, error);
    if (!all)
        return NULL;
    g_autofree char *folded = fold(words ? words : "");
    g_auto(GStrv) each_word = g_strsplit(folded, " ", -1);
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    size_t i;
    json_t *summary;
    json_array_foreach (all, i, summary)
        if (holds_all(summary, each_word))
            g_ptr_array_add(matches, summary);
    g_ptr_array_sort(matches, last_saved_first);

    json_t *found = json_array();
    for (i = 0; i < matches->len; i++)
        json_array_append(found, matches->pdata[i]);
    return found;
}
