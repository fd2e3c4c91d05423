/* History: finished jobs, filtered and paged. */
#include "core/spool/catalog.h"
#include "core/spool/jobdir.h"
#include "front/web/pages/pages.h"
#include "front/web/pages/running.h"
#include "service/client/log.h"

enum {
    PAGE_SIZE = 50
};

static const char *const FILTERS[] = {"analysis", "kind", "status", "stage", "since", "until"};

static json_t *choice_new(const char *value, const char *label, const char *chosen)
{
    return json_pack("{ss ss sb}", "value", value, "label", label, "is_chosen",
                     g_strcmp0(value, chosen) == 0);
}

static json_t *choices_of(const char *const *values, const char *chosen)
{
    json_t *choices = json_array();
    for (; *values; values++)
        json_array_append_new(choices, choice_new(*values, *values, chosen));
    return choices;
}

/* Gives each job its analysis's title, and returns the choices of analysis. */
static json_t *name_analyses(const json_t *summaries, json_t *jobs, const char *chosen)
{
    g_autoptr(json_t) titles = json_object();
    json_t *choices = json_array(), *item;
    size_t i;
    json_array_foreach (summaries, i, item) {
        const char *id = json_text_or(item, "id", ""), *title = json_text_or(item, "title", id);
        json_put_text(titles, id, title);
        json_array_append_new(choices, choice_new(id, title, chosen));
    }
    json_array_foreach (jobs, i, item)
        json_put_text(item, "title", json_text(titles, json_text_or(item, "analysis", "")));
    return choices;
}

/* The filters in force, as [{name, value}], for the links to other pages to keep. */
static json_t *given_filters(const Exchange *exchange)
{
    json_t *given = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++) {
        const char *value = http_field(exchange, FILTERS[i]);
        if (value)
            json_array_append_new(given,
                                  json_pack("{ss so}", "name", FILTERS[i], "value", json_from_text(value)));
    }
    return given;
}

gboolean page_history(Visit *visit, GError **error)
{
    const Exchange *exchange = visit->exchange;
    LogFilter filter = {.analysis = http_field(exchange, "analysis"),
                        .kind = http_field(exchange, "kind"),
                        .status = http_field(exchange, "status"),
                        .stage = http_field(exchange, "stage"),
                        .since = http_field(exchange, "since"),
                        .until = http_field(exchange, "until"),
                        .limit = PAGE_SIZE};
    g_autoptr(json_t) data =
        visit_number(visit, "before", &filter.before, error) ? log_page(visit->spool, &filter, error) : NULL;
    g_autoptr(json_t) summaries = data ? catalog_list(visit->spool, error) : NULL;
    if (!summaries)
        return FALSE;
    json_t *choices = json_pack(
        "{so so so so}", "analysis", name_analyses(summaries, json_object_get(data, "jobs"), filter.analysis),
        "kind", choices_of(LOG_KINDS, filter.kind), "status", choices_of(LOG_STATUSES, filter.status),
        "stage", choices_of(JOB_STAGES, filter.stage));
    json_object_update_new(data, json_pack("{ss ss so so sb so}", "title", "History", "section", "history",
                                           "choices", choices, "filters", given_filters(exchange), "is_paged",
                                           filter.before > 0, "running",
                                           running_jobs(visit->spool, filter.analysis)));
    json_put_text(data, "since", filter.since);
    json_put_text(data, "until", filter.until);
    return visit_render(visit, "history.html", data);
}
