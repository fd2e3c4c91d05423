/* The Run, Revert and Optimize buttons, and where they lead. */
#include <string.h>

#include "front/web/pages/pages.h"

#define TABLE_FIELD "table:"
#define VALUE_FIELD "set:"

/* The picker's fields are "table:OLD=NEW", each name percent-encoded once more, since a browser would
 * otherwise change its line ends. An empty one leaves the version's own. */
static json_t *picked_tables(const Exchange *exchange, GError **error)
{
    g_autoptr(json_t) tables = json_object();
    GHashTableIter fields;
    gpointer field, value;
    for (g_hash_table_iter_init(&fields, exchange->fields);
         g_hash_table_iter_next(&fields, &field, &value);) {
        if (!g_str_has_prefix((char *)field, TABLE_FIELD) || !*(char *)value)
            continue;
        g_autofree char *old = g_uri_unescape_string((char *)field + strlen(TABLE_FIELD), NULL);
        g_autofree char *new = g_uri_unescape_string(value, NULL);
        if (json_object_set_new(tables, old, json_string(new)) != 0) {
            g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "a table's name is not percent-encoded UTF-8");
            return NULL;
        }
    }
    return g_steal_pointer(&tables);
}

/* The fields "set:NAME" that are not empty. */
static json_t *given_values(const Exchange *exchange)
{
    json_t *values = json_object();
    GHashTableIter fields;
    gpointer field, value;
    for (g_hash_table_iter_init(&fields, exchange->fields); g_hash_table_iter_next(&fields, &field, &value);)
        if (g_str_has_prefix((char *)field, VALUE_FIELD) && *(char *)value)
            json_put_text(values, (char *)field + strlen(VALUE_FIELD), value);
    return values;
}

/* Takes over `sent`, the result of an operation that sends a request, which is NULL when it failed. */
static gboolean go_to_request(Visit *visit, json_t *sent)
{
    g_autoptr(json_t) owned = sent;
    if (owned)
        http_redirect(visit->exchange, "/requests/%s", json_text(owned, "request"));
    return owned != NULL;
}

gboolean page_run(Visit *visit, GError **error)
{
    /* Look the analysis up first, so that an unknown one gives "not found" rather than a rejected job in
     * history. */
    g_autoptr(json_t) known = visit_call(visit, "recipe", error, "analysis", visit->parts[0], NULL);
    g_autoptr(json_t) tables = known ? picked_tables(visit->exchange, error) : NULL;
    g_autoptr(json_t) values = given_values(visit->exchange);
    g_autoptr(Call) call = visit_new_call(visit, "run");
    return tables && call_set_text(call, "analysis", visit->parts[0], error) &&
           call_set_text(call, "version", http_field(visit->exchange, "version"), error) &&
           call_set_text(call, "dataset", http_field(visit->exchange, "dataset"), error) &&
           call_set_json(call, "set", json_object_size(values) ? values : NULL, error) &&
           call_set_json(call, "table", json_object_size(tables) ? tables : NULL, error) &&
           go_to_request(visit, call_run(call, error));
}

gboolean page_revert(Visit *visit, GError **error)
{
    return go_to_request(visit, visit_call(visit, "revert", error, "analysis", visit->parts[0], "version",
                                           http_field(visit->exchange, "version"), "dry_run",
                                           http_field(visit->exchange, "dry_run"), NULL));
}

/* The page for a queued request. It redirects to the job once a watcher has taken the request. */
gboolean page_request(Visit *visit, GError **error)
{
    g_autoptr(json_t) found = visit_call(visit, "find-request", error, "name", visit->parts[0], NULL);
    if (json_text(found, "job")) {
        http_redirect(visit->exchange, "/jobs/%s", json_text(found, "job"));
        return TRUE;
    }
    g_autoptr(json_t) data = json_pack("{ss so}", "title", "Queued", "name", json_from_text(visit->parts[0]));
    return found && visit_render(visit, "request.html", data);
}

static json_t *call_on_finding(const Visit *visit, const char *operation, GError **error)
{
    return visit_call(visit, operation, error, "analysis", visit->parts[0], "finding",
                      http_field(visit->exchange, "finding"), NULL);
}

gboolean page_optimize(Visit *visit, GError **error)
{
    g_autoptr(json_t) started = call_on_finding(visit, "optimize", error);
    if (started)
        http_redirect(visit->exchange, "/analyses/%s", visit->parts[0]);
    return started != NULL;
}

gboolean page_brief(Visit *visit, GError **error)
{
    g_autoptr(json_t) brief = call_on_finding(visit, "brief", error);
    json_put_text(brief, "title", "Brief for a rewrite");
    return brief && visit_render(visit, "brief.html", brief);
}
