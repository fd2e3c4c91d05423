#include "front/web/visit.h"

Call *visit_new_call(const Visit *visit, const char *operation)
{
    return call_new(operation_named(operation), DOOR_PAGES, visit->site->spool_root);
}

json_t *visit_call(const Visit *visit, const char *operation, GError **error, ...)
{
    g_autoptr(Call) call = visit_new_call(visit, operation);
    gboolean is_set = TRUE;
    va_list pairs;
    va_start(pairs, error);
    for (const char *name; is_set && (name = va_arg(pairs, const char *));)
        is_set = call_set_text(call, name, va_arg(pairs, const char *), error);
    va_end(pairs);
    return is_set ? call_run(call, error) : NULL;
}

json_t *visit_call_with_fields(const Visit *visit, const char *operation, GError **error)
{
    g_autoptr(Call) call = visit_new_call(visit, operation);
    for (const Argument *argument = call->operation->arguments; argument->name; argument++)
        if (!call_set_text(call, argument->name, http_field(visit->exchange, argument->name), error))
            return NULL;
    return call_run(call, error);
}

void visit_add_running(const Visit *visit, json_t *data, const char *analysis)
{
    json_object_update_new(data, visit_call(visit, "running", NULL, "analysis", analysis, NULL));
}

unsigned visit_status_for(const GError *error)
{
    Outcome outcome = outcome_of_error(error);
    return outcome == OUTCOME_REJECT  ? HTTP_NOT_FOUND
           : outcome == OUTCOME_USAGE ? HTTP_BAD_REQUEST
           : outcome == OUTCOME_RETRY ? HTTP_UNAVAILABLE
                                      : HTTP_FAULT;
}

gboolean visit_render(Visit *visit, const char *template, json_t *data)
{
    json_object_set_new(data, "site",
                        json_pack("{sb ss* sb}", "read_only", visit->site->read_only, "pulse",
                                  json_text(visit->status, "pulse"), "has_agent",
                                  json_flag(visit->status, "has_agent")));
    g_autofree char *html = templates_render(visit->site->templates, template, data);
    http_respond(visit->exchange, "text/html", g_string_new(html));
    return TRUE;
}

static const char *heading_for(unsigned status)
{
    switch (status) {
    case HTTP_UNAUTHORIZED:
        return "A token is needed";
    case HTTP_FORBIDDEN:
        return "Not allowed";
    case HTTP_NOT_FOUND:
        return "Not found";
    case HTTP_FAULT:
    case HTTP_UNAVAILABLE:
        return "Assay could not show this";
    default:
        return "That request is not valid";
    }
}

void visit_refuse(Visit *visit, unsigned status, const char *message)
{
    g_autoptr(json_t) data =
        json_pack("{ss so}", "title", heading_for(status), "message", json_from_text(message));
    visit->exchange->status = status;
    visit_render(visit, "refusal.html", data);
}

gboolean visit_number(const Visit *visit, const char *field, gint64 *number, GError **error)
{
    const char *text = http_field(visit->exchange, field);
    if (!text || g_ascii_string_to_signed(text, 10, 1, G_MAXINT, number, NULL))
        return TRUE;
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "`%s` must be a whole number from 1, not \"%s\"", field,
                text);
    return FALSE;
}

gboolean visit_is_refresh(const Visit *visit)
{
    return http_header(visit->exchange, "Assay-Refresh") != NULL;
}
