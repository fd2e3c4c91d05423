/* History: finished jobs, filtered and paged. */
#include "front/web/pages/pages.h"

static const char *const FILTERS[] = {"analysis", "dataset", "kind", "status", "stage", "since", "until"};

static json_t *choice_new(const char *value, const char *label, const char *chosen)
{
    return json_pack("{ss ss sb}", "value", value, "label", label, "is_chosen",
                     g_strcmp0(value, chosen) == 0);
}

static json_t *choices_of(const Exchange *exchange, const char *filter)
{
    json_t *choices = json_array();
    for (const char *const *value = operation_argument(operation_named("log"), filter)->choices; *value;
         value++)
        json_array_append_new(choices, choice_new(*value, *value, http_field(exchange, filter)));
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
    const char *analysis = http_field(exchange, "analysis");
    g_autoptr(json_t) data = visit_call_with_fields(visit, "log", error);
    g_autoptr(json_t) found = data ? visit_call(visit, "search", error, NULL) : NULL;
    if (!found)
        return FALSE;
    json_t *analyses =
        name_analyses(json_object_get(found, "analyses"), json_object_get(data, "jobs"), analysis);
    json_t *choices =
        json_pack("{so so so so}", "analysis", analyses, "kind", choices_of(exchange, "kind"), "status",
                  choices_of(exchange, "status"), "stage", choices_of(exchange, "stage"));
    json_object_update_new(data, json_pack("{ss ss so so sb}", "title", "History", "section", "history",
                                           "choices", choices, "filters", given_filters(exchange), "is_paged",
                                           http_field(exchange, "before") != NULL));
    visit_add_running(visit, data, analysis);
    json_put_text(data, "since", http_field(exchange, "since"));
    json_put_text(data, "until", http_field(exchange, "until"));
    return visit_render(visit, "history.html", data);
}
