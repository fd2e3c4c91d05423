/* The page of any operation that the table offers here: a form of its arguments, and its result. */
#include "front/web/pages/pages.h"
#include "service/operations/sections.h"

enum {
    MAX_ROWS = 1000
};

static json_t *list_fields(const Visit *visit, const Operation *operation)
{
    json_t *fields = json_array();
    for (const Argument *argument = operation->arguments; argument->name; argument++) {
        json_t *field = json_pack("{ss ss ss* sb sb}", "name", argument->name, "help", argument->help,
                                  "placeholder", argument->placeholder, "is_required",
                                  argument->use == REQUIRED, "is_flag", argument->type == ARGUMENT_FLAG);
        json_put_text(field, "value", http_field(visit->exchange, argument->name));
        json_array_append_new(fields, field);
    }
    return fields;
}

static gboolean send_download(Visit *visit, const Operation *operation, GError **error)
{
    g_autoptr(json_t) result = visit_call_with_fields(visit, operation->name, error);
    if (!result)
        return FALSE;
    gboolean is_csv = operation->csv && g_str_equal(http_field(visit->exchange, "format"), "csv");
    g_autofree char *json = is_csv ? NULL : json_pretty(result);
    http_respond(visit->exchange, is_csv ? "text/csv" : "application/json",
                 is_csv ? sections_csv(json_object_get(result, operation->csv)) : g_string_new(json));
    http_set_header(visit->exchange, "Content-Disposition", "attachment; filename=%s.%s", operation->name,
                    is_csv ? "csv" : "json");
    return TRUE;
}

gboolean page_operation(Visit *visit, GError **error)
{
    const Operation *operation = operation_named(visit->parts[0]);
    /* Another site can make a browser follow a link, but not post a form here. */
    gboolean needs_post = operation->effect != READS_SPOOL;
    gboolean is_asked = g_str_equal(visit->exchange->method, "POST") || !needs_post;
    gboolean takes_input = FALSE;
    for (const Argument *argument = operation->arguments; argument->name; argument++) {
        takes_input |= argument->use == REQUIRED;
        is_asked &= argument->use != REQUIRED || http_field(visit->exchange, argument->name);
    }
    is_asked |= !takes_input && operation->effect != WRITES;
    if (is_asked && http_field(visit->exchange, "format"))
        return send_download(visit, operation, error);

    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) result = is_asked ? visit_call_with_fields(visit, operation->name, &problem) : NULL;
    g_autoptr(json_t) data =
        json_pack("{ss ss ss* sb sb so so*}", "title", operation->summary, "section", operation->name,
                  "details", operation->details, "needs_post", needs_post, "has_csv", operation->csv != NULL,
                  "fields", list_fields(visit, operation), "sections", result ? sections_of(result) : NULL);
    json_object_set_new(data, "writes", json_boolean(operation->effect == WRITES));
    size_t i;
    json_t *section;
    json_array_foreach (json_object_get(data, "sections"), i, section) {
        json_t *rows = json_object_get(section, "rows");
        if (json_array_size(rows) > MAX_ROWS)
            json_object_set_new(section, "total", json_integer((json_int_t)json_array_size(rows)));
        while (json_array_size(rows) > MAX_ROWS)
            json_array_remove(rows, json_array_size(rows) - 1);
    }
    if (problem) {
        json_put_text(data, "problem", problem->message);
        visit->exchange->status = visit_status_for(problem);
    }
    return visit_render(visit, "operation.html", data);
}
