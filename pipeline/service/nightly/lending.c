#include "service/nightly/lending.h"

#include <string.h>

#include "core/base/progress.h"
#include "core/spool/work.h"
#include "service/nightly/report.h"
#include "service/nightly/slurm.h"
#include "service/watcher/notify.h"
#include "service/watcher/runner.h"

#define SHARES "shares.json"

enum {
    LOOK_INTERVAL = 200 * 1000,
    LONGEST_POLL = 15 * G_USEC_PER_SEC, /* Slurm's controller is not to be asked often */
    BUSY_INTERVAL = 20 * 1000,
};

/* The runs whose jobs are lent. */
static GPtrArray *list_lent(const Batch *batch)
{
    GPtrArray *lent = g_ptr_array_new();
    for (guint i = 0; i < batch->runs->len; i++) {
        Run *run = batch->runs->pdata[i];
        if (!run->reply && run->job && work_is_lent(batch->spool, run->job))
            g_ptr_array_add(lent, run);
    }
    return lent;
}

/* Takes the lock of a lent job. It simply waits if the job is busy, because the holder is about to let go. */
static Work *adopt_lent(const Spool *spool, const char *id, GError **error)
{
    for (gboolean busy;; g_usleep(BUSY_INTERVAL)) {
        Work *work = work_adopt(spool, id, &busy, error);
        if (!busy)
            return work;
    }
}

/* Commits and records a job that a task has checked. The job stops being lent even if that fails, so that a
 * watcher tries again. */
static gboolean conclude(Batch *batch, Run *run, GError **error)
{
    g_autoptr(Work) work = adopt_lent(batch->spool, run->job, NULL);
    if (!work_set_lent(batch->spool, run->job, FALSE, error))
        return FALSE;
    json_auto_t *reply = work ? runner_conclude(batch->spool, work, NULL) : NULL;
    if (reply)
        batch_note_reply(batch, run, reply);
    return TRUE;
}

/* Concludes each run in `lent` that Slurm has finished with, and removes it from the array. */
static gboolean conclude_checked(Batch *batch, GPtrArray *lent, GError **error)
{
    for (guint i = 0; i < lent->len;) {
        const Run *run = lent->pdata[i];
        if (work_awaits_slurm(batch->spool, run->job))
            i++;
        else if (!conclude(batch, g_ptr_array_remove_index(lent, i), error))
            return FALSE;
    }
    return TRUE;
}

/* Lists each job's folder. A network file system caches the absence of a file, and listing the folder clears
 * that, so that we see what the tasks wrote last. */
static void refresh_folders(const Batch *batch, const GPtrArray *lent)
{
    for (guint i = 0; i < lent->len; i++) {
        g_autofree char *dir = spool_work_path(batch->spool, ((const Run *)lent->pdata[i])->job);
        g_autoptr(GPtrArray) names = dir_list(dir, NULL);
    }
}

/* Sets `active` to whether any task is left. If Slurm's controller does not answer, the array counts as
 * active, until that has happened retry.attempts times in a row. */
static gboolean poll_array(const Batch *batch, gboolean *active, gint64 *failures, GError **error)
{
    g_autoptr(GError) problem = NULL;
    *failures = slurm_poll(batch->spool, batch->id, active, &problem) ? 0 : *failures + 1;
    *active |= problem != NULL;
    if (!problem ||
        (outcome_of_error(problem) == OUTCOME_RETRY && *failures < batch->spool->settings->retry.attempts))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

gboolean lending_collect(Batch *batch, GError **error)
{
    g_autofree char *shares = batch_path(batch->spool, batch->id, SHARES);
    g_autoptr(GPtrArray) lent = list_lent(batch);
    gboolean active = file_exists(shares);
    gint64 began = g_get_monotonic_time(), next_poll = began, failures = 0;
    batch_show_progress(batch);
    while (conclude_checked(batch, lent, error)) {
        if (lent->len == 0 || !active)
            return TRUE;
        g_usleep(LOOK_INTERVAL);
        gint64 now = g_get_monotonic_time();
        if (now < next_poll)
            continue;
        if (!poll_array(batch, &active, &failures, error))
            return FALSE;
        if (!active)
            refresh_folders(batch, lent);
        next_poll = now + MIN((now - began) / 4, LONGEST_POLL);
    }
    return FALSE;
}

/* Makes or claims the run's job, and marks it as lent. Does nothing if a watcher has already taken the
 * run. */
static gboolean lend_run(const Batch *batch, Run *run, GError **error)
{
    const Spool *spool = batch->spool;
    g_autofree char *text = run_request(run);
    g_autoptr(GError) problem = NULL;
    gboolean busy;
    g_autoptr(Work) work =
        run->queued ? work_claim(spool, REQUEST_RUN, run->ticket.name, &problem)
        : run->job  ? work_adopt(spool, run->job, &busy, &problem)
                    : work_create(spool, REQUEST_RUN, run->ticket.name, text, strlen(text), &problem);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    if (!work)
        return TRUE;
    g_free(run->job);
    run->job = g_strdup(work->id);
    return work_set_lent(spool, work->id, TRUE, error);
}

static gboolean publish_shares(const Batch *batch, const GPtrArray *lent, guint tasks, GError **error)
{
    json_auto_t *shares = json_array();
    for (guint i = 0; i < lent->len; i++) {
        if (i < tasks)
            json_array_append_new(shares, json_array());
        json_array_append_new(json_array_get(shares, i % tasks),
                              json_string(((const Run *)lent->pdata[i])->job));
    }
    g_autofree char *path = batch_path(batch->spool, batch->id, SHARES);
    return json_publish(path, shares, PUBLISH_DURABLE, error);
}

static json_t *describe_loss(const Batch *batch, const char *array, guint task)
{
    g_autofree char *state = slurm_task_state(batch->spool, batch->id, array, task),
                    *name = slurm_log_name(array, task);
    g_autofree char *log = batch_path(batch->spool, batch->id, name);
    g_autofree char *id = g_strdup_printf("%s_%u", array, task);
    return json_pack("{ss so ss ss ss*}", "code", code_name(CODE_TASK_LOST), "message",
                     json_sprintf("Slurm task %s ended%s%s before it had run this analysis", id,
                                  state ? " as " : "", state ? state : ""),
                     "hint", "`assay run --all`, with or without --slurm, resumes the batch.", "task", id,
                     "log", file_exists(log) ? log + strlen(batch->spool->root) + 1 : NULL);
}

static void note_losses(const Batch *batch, const GPtrArray *lent, const char *array, guint tasks)
{
    for (guint task = 0; task < tasks; task++) {
        json_auto_t *loss = NULL;
        for (guint i = task; i < lent->len; i += tasks) {
            Run *run = lent->pdata[i];
            if (!work_is_lent(batch->spool, run->job))
                continue;
            loss = loss ? loss : describe_loss(batch, array, task);
            run->loss = json_incref(loss);
            json_auto_t *entry = report_run(batch, run);
            notify_run(batch->spool, entry);
        }
    }
}

gboolean lending_run(Batch *batch, GError **error)
{
    for (guint i = 0; i < batch->runs->len; i++) {
        Run *run = batch->runs->pdata[i];
        progress_show("preparing run %u of %u", i + 1, batch->runs->len);
        if (!run->reply && !lend_run(batch, run, error))
            return FALSE;
    }
    g_autoptr(GPtrArray) lent = list_lent(batch);
    guint tasks = MIN(lent->len, (guint)batch->spool->settings->slurm.tasks);
    if (tasks == 0)
        return TRUE;
    g_autofree char *array = publish_shares(batch, lent, tasks, error)
                                 ? slurm_submit(batch->spool, batch->id, tasks, error)
                                 : NULL;
    if (!array) {
        /* With no Slurm on this host there is no array to ask about when the batch is resumed. */
        g_autofree char *shares = batch_path(batch->spool, batch->id, SHARES);
        if (g_error_matches(*error, ASSAY_ERROR, OUTCOME_USAGE))
            tree_remove(shares, NULL);
        return FALSE;
    }
    if (!lending_collect(batch, error))
        return FALSE;
    note_losses(batch, lent, array, tasks);
    return TRUE;
}

gboolean lending_recall(const Batch *batch, GError **error)
{
    g_autoptr(GPtrArray) lent = list_lent(batch);
    for (guint i = 0; i < lent->len; i++)
        if (!work_set_lent(batch->spool, ((const Run *)lent->pdata[i])->job, FALSE, error))
            return FALSE;
    return TRUE;
}

gboolean lending_give_up(const Batch *batch, GError **error)
{
    g_autoptr(GPtrArray) lent = list_lent(batch);
    for (guint i = 0; i < lent->len; i++) {
        g_autoptr(Work) work = adopt_lent(batch->spool, ((const Run *)lent->pdata[i])->job, NULL);
        if (work && !runner_give_up(batch->spool, work, CODE_TASK_LOST,
                                    "no Slurm task ran this analysis, and its batch was not resumed in time "
                                    "(batch.resume_hours)",
                                    error))
            return FALSE;
    }
    return lending_recall(batch, error);
}

char **lending_share(const Spool *spool, const char *batch, guint task, GError **error)
{
    g_autofree char *path = batch_path(spool, batch, SHARES);
    json_auto_t *shares = spool_is_job_id(batch) ? json_read(path, NULL) : NULL;
    if (task >= json_array_size(shares)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "%s has no batch \"%s\" with a task %u", spool->root,
                    batch, task);
        return NULL;
    }
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    size_t i;
    json_t *id;
    json_array_foreach (json_array_get(shares, task), i, id)
        if (spool_is_job_id(json_string_value(id)))
            g_strv_builder_add(ids, json_string_value(id));
    return g_strv_builder_end(ids);
}
