#include "front/web/visit.h"

gboolean visit_render(Visit *visit, const char *template, json_t *data)
{
    gboolean has_agent = visit->spool && *visit->spool->settings->agent.command;
    json_object_set_new(data, "site",
                        json_pack("{sb ss* sb}", "read_only", visit->site->read_only, "pulse", visit->pulse,
                                  "has_agent", has_agent));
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
