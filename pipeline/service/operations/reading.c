/* Operations that read analyses and jobs: list, show, log, diff and their kin. */
#include <stdint.h>
#include <sys/stat.h>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "core/spool/work.h"
#include "service/audit/runs.h"
#include "service/client/analysis.h"
#include "service/client/diff.h"
#include "service/client/log.h"
#include "service/client/search.h"
#include "service/client/story.h"
#include "service/operations/background.h"
#include "service/operations/functions.h"

enum {
    DEFAULT_JOBS = 50,
    MAX_RUNNING = 8,
};

/* The catalog's cache holds both forms as text, which for a large spool is much quicker than JSON values. So
 * the answer is Call.text in either format, and the result is null. */
json_t *op_list(Call *call, GError **error)
{
    CatalogFilter filter = {call_text(call, "tag"), call_flag(call, "archived")};
    call->text =
        (call->format == FORMAT_JSON ? catalog_list_text : catalog_list_rows)(call->spool, &filter, error);
    return call->text ? json_null() : NULL;
}

json_t *op_search(Call *call, GError **error)
{
    CatalogFilter filter = {call_text(call, "tag"), call_flag(call, "archived")};
    json_t *found = search_analyses(call->spool, call_text(call, "search"), &filter, error);
    return found ? json_pack("{so}", "analyses", found) : NULL;
}

json_t *op_analysis(Call *call, GError **error)
{
    return analysis_describe(call->spool, call_text(call, "analysis"), error);
}

json_t *op_job(Call *call, GError **error)
{
    return story_of_job(call->spool, call_text(call, "job"), error);
}

/* Call.text is how the job ended, which the command line prints under the rest of the story. */
static json_t *show_job(Call *call, const char *job, GError **error)
{
    json_t *story = story_of_job(call->spool, job, error);
    if (story && work_is_gc(story)) {
        const json_t *freed = json_object_get(story, "freed");
        g_autofree char *size = g_format_size((guint64)json_count(freed, "bytes"));
        g_autofree char *files = text_amount(json_count(freed, "files"), "file");
        g_autofree char *dir = spool_path(call->spool, json_text(story, "dir"));
        call_say(call, "freed: %s in %s\njob: %s\n", size, files, dir);
    } else if (json_text(story, "finished_at") &&
               (!work_is_event(story) || json_object_get(story, "reasons"))) {
        call->text = client_reply_text(call->spool, story);
    }
    return story;
}

json_t *op_show(Call *call, GError **error)
{
    const char *id = call_text(call, "id");
    int version = (int)call_number(call, "version", 0);
    if (spool_is_job_id(id))
        return version ? refuse(error, OUTCOME_USAGE, "%s is a job, and only an analysis has versions", id)
                       : show_job(call, id, error);
    if (!store_is_id(id))
        return refuse(error, OUTCOME_REJECT,
                      "\"%s\" is neither an analysis (see `assay list`) nor a job (see `assay log`)", id);
    return version ? store_read_version(call->spool, id, version, error)
                   : analysis_describe(call->spool, id, error);
}

json_t *op_recipe(Call *call, GError **error)
{
    const char *id = call_text(call, "analysis");
    json_auto_t *stored = store_read_version(call->spool, id, (int)call_number(call, "version", 0), error);
    json_t *summary = stored ? catalog_get(call->spool, id, error) : NULL;
    if (!summary)
        return NULL;
    g_autofree char *latest =
        json_object_get(summary, "last_good_run") ? store_latest_path(call->spool, id) : NULL;
    json_put_text(summary, "latest", latest);
    json_put(summary, "recipe", stored);
    return summary;
}

json_t *op_log(Call *call, GError **error)
{
    /* --json prints a bare array, whose reader could not tell that it was cut short. */
    gint64 limit = call_number(call, "limit", call->format == FORMAT_JSON ? 0 : DEFAULT_JOBS);
    LogFilter filter = {.analysis = call_text(call, "analysis"),
                        .dataset = call_text(call, "dataset"),
                        .status = call_text(call, "status"),
                        .stage = call_text(call, "stage"),
                        .kind = call_text(call, "kind"),
                        .since = call_text(call, "since"),
                        .until = call_text(call, "until"),
                        .before = call_number(call, "before", 0),
                        .limit = limit};
    json_auto_t *page = log_page(call->spool, &filter, error);
    if (page && json_array_size(json_object_get(page, "jobs")) == 0 && filter.analysis &&
        call->door != DOOR_PAGES && store_current_version(call->spool, filter.analysis) == 0)
        return refuse(error, OUTCOME_REJECT, "there is no analysis \"%s\"", filter.analysis);
    return json_incref(page);
}

/* runs_diff(), with a `note` when the recipe rather than the data may be what moved the values. */
static json_t *diff_runs(const Spool *spool, const char *from, const char *to, GError **error)
{
    json_t *diff = runs_diff(spool, from, to, error);
    json_auto_t *earlier = diff ? story_of_job(spool, from, NULL) : NULL;
    json_auto_t *later = diff ? story_of_job(spool, to, NULL) : NULL;
    json_t *before = json_object_get(earlier, "analysis"), *after = json_object_get(later, "analysis");
    if (!before || !after || json_equal(before, after))
        return diff;
    json_object_set_new(diff, "analyses", json_pack("[OO]", before, after));
    json_object_set_new(
        diff, "note",
        json_sprintf("These jobs ran different recipes: version %d of %s, then version %d of %s.",
                     (int)json_count(before, "version"), json_text_or(before, "id", "?"),
                     (int)json_count(after, "version"), json_text_or(after, "id", "?")));
    return diff;
}

json_t *op_diff_runs(Call *call, GError **error)
{
    return diff_runs(call->spool, call_text(call, "from"), call_text(call, "to"), error);
}

json_t *op_diff_versions(Call *call, GError **error)
{
    return diff_versions(call->spool, call_text(call, "analysis"), (int)call_number(call, "from", 0),
                         (int)call_number(call, "to", 0), error);
}

json_t *op_diff(Call *call, GError **error)
{
    const char *first = call_text(call, "first"), *second = call_text(call, "second");
    int from = 0, to = (int)call_number(call, "third", 0);
    if (!spool_is_job_id(first))
        return parse_version(second, &from, error) ? diff_versions(call->spool, first, from, to, error)
                                                   : NULL;
    if (!second || !spool_is_job_id(second) || to)
        return refuse(error, OUTCOME_USAGE, "a job is compared with one other job: assay diff JOB JOB");
    return diff_runs(call->spool, first, second, error);
}

/* `pulse` is a hash of the progress of all jobs. An open page polls it, and refreshes when it changes. */
json_t *op_status(Call *call, G_GNUC_UNUSED GError **error)
{
    const Spool *spool = call->spool;
    g_autoptr(GString) state = g_string_new(NULL);
    g_autoptr(GPtrArray) jobs = work_list(spool, NULL);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        g_autofree char *progress = client_describe_progress(spool, jobs->pdata[i]);
        g_string_append_printf(state, "%s %s\n", (const char *)jobs->pdata[i], progress);
    }
    g_autofree char *ledger = spool_ledger_path(spool);
    struct stat status;
    g_string_append_printf(state, "%jd %u", stat(ledger, &status) == 0 ? (intmax_t)status.st_size : 0,
                           background_progress());
    g_autofree char *pulse = digest_bytes(state->str, state->len);
    return json_pack("{so ss sb sI}", "root", json_string_nocheck(spool->root), "pulse", pulse, "has_agent",
                     *spool->settings->agent.command != '\0', "request_bytes",
                     (json_int_t)megabytes(spool->settings->limits.request_mb));
}

json_t *op_running(Call *call, G_GNUC_UNUSED GError **error)
{
    const char *id = call_text(call, "analysis");
    json_auto_t *all = story_list_running(call->spool, NULL);
    json_t *running = json_array(), *job;
    size_t i;
    json_array_foreach (all, i, job)
        if (json_array_size(running) < MAX_RUNNING &&
            (!id || g_strcmp0(id, json_text(json_object_get(job, "analysis"), "id")) == 0))
            json_array_append(running, job);
    return json_pack("{so so*}", "running", running, "optimization", id ? background_optimization(id) : NULL);
}
