/* The Analyses page: every saved analysis, or those that a search finds. */
#include "front/web/pages/pages.h"

enum {
    PAGE_SIZE = 50
};

static json_t *listed(const json_t *summary)
{
    json_t *row = json_copy((json_t *)summary), *reports = json_array(), *filename;
    size_t i;
    json_array_foreach (json_object_get(summary, "outputs"), i, filename)
        json_array_append_new(reports,
                              json_pack("{sO sO}", "id", json_object_get(summary, "id"), "name", filename));
    json_object_set_new(row, "reports", reports);
    /* A kind of finding that is open on many datasets is shown once. */
    g_autoptr(json_t) seen = json_object();
    json_t *kinds = json_array(), *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding) {
        const char *kind = json_text_or(finding, "kind", "");
        if (json_object_get(finding, "acknowledged") || json_object_get(seen, kind))
            continue;
        json_object_set(seen, kind, finding);
        json_array_append(kinds, finding);
    }
    json_object_set_new(row, "findings", kinds);
    return row;
}

gboolean page_analyses(Visit *visit, GError **error)
{
    const char *words = http_field(visit->exchange, "q");
    const char *tag = http_field(visit->exchange, "tag"), *archived = http_field(visit->exchange, "archived");
    gint64 page = 1;
    g_autoptr(json_t) result =
        visit_number(visit, "page", &page, error)
            ? visit_call(visit, "search", error, "search", words, "tag", tag, "archived", archived, NULL)
            : NULL;
    const json_t *found = json_object_get(result, "analyses");
    if (!found)
        return FALSE;
    size_t total = json_array_size(found), end = (size_t)page * PAGE_SIZE;
    json_t *rows = json_array();
    for (size_t i = end - PAGE_SIZE; i < MIN(end, total); i++)
        json_array_append_new(rows, listed(json_array_get(found, i)));

    g_autoptr(json_t) data =
        json_pack("{ss ss so sI sI sI}", "title", "Analyses", "section", "analyses", "analyses", rows,
                  "total", (json_int_t)total, "previous", (json_int_t)page - 1, "next",
                  (json_int_t)(end < total ? page + 1 : 0));
    visit_add_running(visit, data, NULL);
    json_put_text(data, "words", words);
    json_put_text(data, "tag", tag);
    json_put_text(data, "archived", archived);
    return visit_render(visit, "analyses.html", data);
}
