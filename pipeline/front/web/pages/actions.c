/* The Run and Optimize buttons, and where they lead. */
#include <string.h>

#include "core/spool/incoming.h"
#include "core/spool/store.h"
#include "front/web/pages/pages.h"
#include "front/web/tasks.h"
#include "service/optimize/brief.h"

#define TABLE_FIELD "table:"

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

gboolean page_run(Visit *visit, GError **error)
{
    g_autoptr(json_t) stored = store_read_version(visit->spool, visit->parts[0], 0, error);
    g_autoptr(json_t) tables = stored ? picked_tables(visit->exchange, error) : NULL;
    gint64 version = 0;
    if (!tables || !visit_number(visit, "version", &version, error))
        return FALSE;
    g_autoptr(json_t) request =
        json_pack("{ss so* sO*}", "analysis", visit->parts[0], "version",
                  version ? json_integer(version) : NULL, "tables", json_object_size(tables) ? tables : NULL);
    g_autofree char *text = json_pretty(request);
    Ticket *ticket = client_send(visit->spool, REQUEST_RUN, NULL, text, strlen(text), error);
    if (!ticket)
        return FALSE;
    http_redirect(visit->exchange, "/requests/%s", ticket->name);
    tasks_await(visit->spool, ticket);
    return TRUE;
}

static char *job_of(const Spool *spool, const Ticket *ticket)
{
    char *job = client_find_job(spool, ticket);
    g_autoptr(json_t) reply = job ? NULL : client_reply(spool, ticket);
    return job ? job : g_strdup(json_text(reply, "job"));
}

/* Stands for a run until a watcher has taken it. */
gboolean page_request(Visit *visit, GError **error)
{
    Ticket ticket = {REQUEST_RUN, (char *)visit->parts[0]};
    g_autofree char *job = job_of(visit->spool, &ticket);
    if (job && spool_is_job_id(job)) {
        http_redirect(visit->exchange, "/jobs/%s", job);
        return TRUE;
    }
    /* Between incoming/ and work/ a request is briefly in neither, so only the name can be judged. */
    if (!g_str_has_prefix(ticket.name, INCOMING_OWN_PREFIX) || !incoming_is_request_name(ticket.name)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no run named %s", ticket.name);
        return FALSE;
    }
    g_autoptr(json_t) data = json_pack("{ss so}", "title", "Run", "name", json_from_text(ticket.name));
    return visit_render(visit, "request.html", data);
}

static json_t *asked_brief(const Visit *visit, GError **error)
{
    return brief_new(visit->spool, visit->parts[0], http_field(visit->exchange, "finding"), error);
}

gboolean page_optimize(Visit *visit, GError **error)
{
    if (!*visit->spool->settings->agent.command) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "no agent is set: give [agent] a command in assay.conf");
        return FALSE;
    }
    g_autoptr(json_t) brief = asked_brief(visit, error);
    if (!brief)
        return FALSE;
    tasks_optimize(visit->spool, brief);
    http_redirect(visit->exchange, "/analyses/%s", visit->parts[0]);
    return TRUE;
}

gboolean page_brief(Visit *visit, GError **error)
{
    g_autoptr(json_t) brief = asked_brief(visit, error);
    json_put_text(brief, "title", "Brief for a rewrite");
    return brief && visit_render(visit, "brief.html", brief);
}
