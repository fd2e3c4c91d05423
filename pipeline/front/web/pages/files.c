/* Files sent whole: reports, a job's records, and the pages' own assets. */
#include <fcntl.h>
#include <sys/stat.h>

#include "core/base/install.h"
#include "core/spool/jobdir.h"
#include "core/spool/store.h"
#include "front/web/guard.h"
#include "front/web/offline.h"
#include "front/web/pages/pages.h"

/* `path` may be NULL. A script may have left a link or a FIFO where a file should be. */
static GString *read_plain_file(const char *path, const char *name, GError **error)
{
    g_auto(Fd) fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "%s is not here: it was never written, or `assay gc` has freed it.", name);
        return NULL;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    return file ? g_string_new_len(g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file))
                : NULL;
}

static gboolean send_file(Visit *visit, const char *path, const char *name, const char *type, GError **error)
{
    GString *contents = read_plain_file(path, name, error);
    if (contents)
        http_respond(visit->exchange, type, contents);
    return contents != NULL;
}

/* A report in a tab of its own could navigate that tab anywhere, with its data in the address. In a frame of
 * ours it can only go to another report. */
static gboolean send_in_frame(Visit *visit, const char *path, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *notice = g_build_filename(folder, STORE_STALE_NOTICE, NULL);
    g_autofree char *address = g_uri_escape_string(visit->exchange->path, "/", FALSE);
    g_autoptr(json_t) data = json_pack("{so ss}", "title", json_from_text(name), "address", address);
    json_put_text(data, "stale_analysis", file_exists(notice) ? visit->parts[0] : NULL);
    return visit_render(visit, "report.html", data);
}

static gboolean send_report(Visit *visit, const char *path, const char *name, GError **error)
{
    g_autoptr(GError) missing = NULL;
    g_autoptr(GString) report = read_plain_file(path, name, &missing);
    if (g_strcmp0(http_header(visit->exchange, "Sec-Fetch-Dest"), "document") == 0) {
        if (report)
            return send_in_frame(visit, path, name);
        g_propagate_error(error, g_steal_pointer(&missing));
        return FALSE;
    }
    guard_sandbox(visit->exchange);
    if (report) {
        http_respond(visit->exchange, "text/html",
                     offline_report(visit->spool->settings, report->str, report->len));
    } else {
        visit->exchange->status = HTTP_NOT_FOUND;
        http_respond(visit->exchange, "text/plain", g_string_new(missing->message));
    }
    return TRUE;
}

/* The folder of the finished job that the address names, or NULL. */
static char *find_finished_job(const Visit *visit)
{
    g_autofree char *place = spool_find_job(visit->spool, visit->parts[0]);
    g_autofree char *dir = place ? spool_path(visit->spool, place) : NULL;
    g_autofree char *sums = dir ? g_build_filename(dir, JOB_SUMS, NULL) : NULL;
    return sums && file_exists(sums) ? g_steal_pointer(&dir) : NULL;
}

gboolean page_latest_report(Visit *visit, GError **error)
{
    const char *id = visit->parts[0], *name = visit->parts[1];
    g_autofree char *latest = store_is_id(id) ? store_latest_path(visit->spool, id) : NULL;
    g_autofree char *path = latest ? g_build_filename(latest, name, NULL) : NULL;
    return send_report(visit, path, name, error);
}

gboolean page_trial_report(Visit *visit, GError **error)
{
    const char *trial = visit->parts[1], *name = visit->parts[2];
    g_autofree char *dir = find_finished_job(visit);
    g_autofree char *path = dir ? jobdir_trial_path(dir, trial, TRIAL_OUTPUTS, name) : NULL;
    return send_report(visit, path, name, error);
}

gboolean page_job_file(Visit *visit, GError **error)
{
    g_autofree char *dir = find_finished_job(visit);
    g_autofree char *path = dir ? g_build_filename(dir, visit->parts[1], NULL) : NULL;
    return send_file(visit, path, visit->parts[1], "text/plain", error);
}

gboolean page_trial_log(Visit *visit, GError **error)
{
    g_autofree char *dir = find_finished_job(visit);
    g_autofree char *path = dir ? jobdir_trial_path(dir, visit->parts[1], TRIAL_LOG, NULL) : NULL;
    return send_file(visit, path, TRIAL_LOG, "text/plain", error);
}

gboolean page_asset(Visit *visit, GError **error)
{
    const char *name = visit->parts[0];
    const char *type = g_str_has_suffix(name, ".css")  ? "text/css"
                       : g_str_has_suffix(name, ".js") ? "text/javascript"
                                                       : "image/svg+xml";
    g_autofree char *folder = install_data("pipeline/front/web/assets");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return send_file(visit, path, name, type, error);
}
