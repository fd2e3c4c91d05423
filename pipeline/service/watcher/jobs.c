#include "service/watcher/jobs.h"

#include "core/base/outcome.h"
#include "core/spool/cancel.h"
#include "core/spool/incoming.h"
#include "core/spool/jobdir.h"
#include "core/spool/manifest.h"
#include "service/watcher/attempts.h"
#include "service/watcher/runner.h"

enum {
    BUSY_INTERVAL = 20 * 1000
};

static json_t *describe_job(const Spool *spool, const char *id)
{
    g_autofree char *dir = spool_work_path(spool, id);
    json_auto_t *envelope = jobdir_read(dir, JOB_ENVELOPE);
    if (!envelope)
        return NULL;
    g_autofree char *cause = attempts_waiting_for(dir);
    json_t *job = json_object();
    json_copy_keys(job, envelope, (const char *[]){"job", "kind", "name", "user", "received_at", NULL});
    json_put_text(job, "state",
                  cancel_is_asked(dir, envelope) ? "cancelling"
                  : work_is_lent(spool, id)      ? "lent"
                  : cause                        ? "waiting"
                                                 : "started");
    json_put_text(job, "waits_for", cause);
    return job;
}

json_t *jobs_list(const Spool *spool, GError **error)
{
    /* incoming/ is read first, so that a request which is taken meanwhile is not missed. */
    json_auto_t *queued = json_array();
    for (RequestKind kind = 0; kind < REQUEST_KINDS; kind++) {
        g_autoptr(GPtrArray) names = incoming_list(spool, kind, error);
        if (!names)
            return NULL;
        for (guint i = 0; i < names->len; i++)
            json_array_append_new(queued, json_pack("{ss so ss}", "kind", request_kind_name(kind), "name",
                                                    json_from_text(names->pdata[i]), "state", "queued"));
    }
    g_autoptr(GPtrArray) ids = work_list(spool, error);
    json_t *jobs = ids ? json_array() : NULL;
    for (guint i = 0; ids && i < ids->len; i++)
        json_array_append_new(jobs, describe_job(spool, ids->pdata[i]));
    json_array_extend(jobs, queued);
    return jobs;
}

/* Marks the unfinished job that has this id or request name as cancelled, and returns its id. A request that
 * is still in incoming/ is first made into a job, so that it gets a recorded outcome. */
static char *mark_cancelled(const Spool *spool, const char *which, GError **error)
{
    json_auto_t *jobs = jobs_list(spool, error);
    if (!jobs)
        return NULL;
    json_t *found = NULL, *job;
    size_t i, count = 0;
    json_array_foreach (jobs, i, job) {
        if (work_is_event(job) ||
            (g_strcmp0(json_text(job, "job"), which) != 0 && g_strcmp0(json_text(job, "name"), which) != 0))
            continue;
        found = job;
        count++;
    }
    if (count != 1) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "there is %s unfinished job \"%s\"; `assay jobs` lists them",
                    count ? "more than one" : "no", which);
        return NULL;
    }
    RequestKind kind = request_kind_named(json_text(found, "kind"));
    g_autoptr(GError) problem = NULL;
    g_autoptr(Work) work = json_text(found, "job") ? NULL : work_claim(spool, kind, which, &problem);
    const char *id = work ? work->id : json_text(found, "job");
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    /* If there is no id, a watcher claimed the request just before we could. It is a job now, so look
     * again. */
    return !id                                  ? mark_cancelled(spool, which, error)
           : cancel_ask(spool, kind, id, error) ? g_strdup(id)
                                                : NULL;
}

/* Waits until the process that has the job notices the mark and ends it. If no process has the job, ends it
 * here. */
static gboolean await_outcome(const Spool *spool, const char *id, GError **error)
{
    g_autoptr(GError) problem = NULL;
    for (gboolean busy = TRUE; busy; g_usleep(busy ? BUSY_INTERVAL : 0)) {
        g_autoptr(Work) work = work_adopt(spool, id, &busy, &problem);
        json_auto_t *reply =
            work && runner_check(spool, work, -1, &problem) ? runner_conclude(spool, work, &problem) : NULL;
    }
    if (!problem)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

json_t *jobs_cancel(const Spool *spool, const char *which, GError **error)
{
    g_autofree char *id = spool_prepare_writes(spool, error) ? mark_cancelled(spool, which, error) : NULL;
    if (id && work_is_lent(spool, id)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY,
                    "job %s is lent to Slurm. It is marked, and its task or `assay run --all` will cancel it",
                    id);
        return NULL;
    }
    if (!id || !await_outcome(spool, id, error))
        return NULL;
    g_autofree char *place = spool_find_job(spool, id), *dir = place ? spool_path(spool, place) : NULL;
    json_auto_t *manifest = dir ? jobdir_read(dir, JOB_MANIFEST) : NULL;
    Reply reply = manifest_read(manifest).reply;
    cancel_forget(spool, manifest);
    if (code_named(reply.code) == CODE_CANCELLED)
        return json_incref((json_t *)reply.json);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                "it is too late to cancel job %s: its checks were over, and its status is %s", id,
                status_name(reply.status));
    return NULL;
}
