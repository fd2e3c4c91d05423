/* Files sent whole: reports, a job's records and inputs, and the pages' own assets. */
#include "core/base/install.h"
#include "front/web/guard.h"
#include "front/web/pages/pages.h"

/* Responds with the file, and returns the operation's result. */
static json_t *send_file(Visit *visit, const char *kind, const char *trial, const char *name,
                         const char *type, GError **error)
{
    g_autoptr(Call) call = visit_new_call(visit, "file");
    gboolean is_set = call_set_text(call, "id", visit->parts[0], error) &&
                      call_set_text(call, "kind", kind, error) &&
                      call_set_text(call, "trial", trial, error) && call_set_text(call, "name", name, error);
    json_t *result = is_set ? call_run(call, error) : NULL;
    if (result)
        http_respond(visit->exchange, type, g_steal_pointer(&call->file));
    return result;
}

static gboolean send_report(Visit *visit, const char *trial, const char *name, GError **error)
{
    g_autoptr(GError) missing = NULL;
    g_autoptr(json_t) report = send_file(visit, "report", trial, name, "text/html", &missing);
    if (g_strcmp0(http_header(visit->exchange, "Sec-Fetch-Dest"), "document") != 0) {
        guard_sandbox(visit->exchange);
        visit->exchange->status = report ? HTTP_OK : HTTP_NOT_FOUND;
        if (!report)
            http_respond(visit->exchange, "text/plain", g_string_new(missing->message));
        return TRUE;
    }
    if (!report) {
        g_propagate_error(error, g_steal_pointer(&missing));
        return FALSE;
    }
    /* A report in a tab of its own could navigate that tab anywhere, with its data in the address. So a tab
     * gets a page that frames it, and from there it can only go to another report. */
    g_autofree char *address = g_uri_escape_string(visit->exchange->path, "/", FALSE);
    g_autoptr(json_t) data = json_pack("{so ss}", "title", json_from_text(name), "address", address);
    json_put_text(data, "stale_analysis", json_flag(report, "stale") ? visit->parts[0] : NULL);
    return visit_render(visit, "report.html", data);
}

gboolean page_latest_report(Visit *visit, GError **error)
{
    return send_report(visit, NULL, visit->parts[1], error);
}

gboolean page_trial_report(Visit *visit, GError **error)
{
    return send_report(visit, visit->parts[1], visit->parts[2], error);
}

gboolean page_job_file(Visit *visit, GError **error)
{
    g_autoptr(json_t) sent = send_file(visit, "record", NULL, visit->parts[1], "text/plain", error);
    return sent != NULL;
}

gboolean page_trial_log(Visit *visit, GError **error)
{
    g_autoptr(json_t) sent = send_file(visit, "log", visit->parts[1], NULL, "text/plain", error);
    return sent != NULL;
}

gboolean page_trial_input(Visit *visit, GError **error)
{
    g_autoptr(json_t) sent =
        send_file(visit, "input", visit->parts[1], visit->parts[2], "application/vnd.apache.parquet", error);
    if (sent)
        http_set_header(visit->exchange, "Content-Disposition", "attachment");
    return sent != NULL;
}

gboolean page_asset(Visit *visit, GError **error)
{
    const char *name = visit->parts[0];
    const char *type = g_str_has_suffix(name, ".css")  ? "text/css"
                       : g_str_has_suffix(name, ".js") ? "text/javascript"
                                                       : "image/svg+xml";
    g_autofree char *folder = install_data("pipeline/front/web/assets");
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        http_respond(visit->exchange, type, g_string_new(text));
    else
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no file %s", name);
    return text != NULL;
}
