#include "service/watcher/runner.h"

#include <string.h>

#include "core/base/text.h"
#include "core/guards/hold.h"
#include "core/job/reasons.h"
#include "core/spool/cancel.h"
#include "core/spool/catalog.h"
#include "core/spool/event.h"
#include "core/spool/history.h"
#include "core/spool/jobdir.h"
#include "core/spool/outputs.h"
#include "core/spool/reports.h"
#include "core/spool/store.h"
#include "core/spool/trials.h"
#include "service/watcher/attempts.h"
#include "service/watcher/gather.h"
#include "service/watcher/notify.h"
#include "service/watcher/passes.h"
#include "service/watcher/stage.h"

enum {
    MAX_CRASHES = 3
};

#define WORKER_DIED "the process that worked on the job died"

void runner_note_crash(const Spool *spool, const Work *work)
{
    Attempts attempts = attempts_read(work->dir);
    attempts.crashes++;
    if (!work_is_sealed(spool, work->id))
        attempts_postpone(&attempts, work->dir, spool->settings, WORKER_DIED, NULL);
}

/* Decides whether a job whose stage ended this way is tried again. If so, it records the wait, sets `error`
 * to its cause and returns TRUE. With `no_limit`, the number of earlier tries does not matter. */
static gboolean tries_again(const Spool *spool, const Work *work, const StageEnding *ending,
                            gboolean no_limit, GError **error)
{
    if (ending->outcome != OUTCOME_RETRY && !ending->crashed)
        return FALSE;
    Attempts attempts = attempts_read(work->dir);
    gboolean spent = ending->crashed ? ++attempts.crashes >= MAX_CRASHES
                                     : ++attempts.waits >= spool->settings->retry.attempts;
    if (spent && !no_limit)
        return FALSE;
    const char *cause = json_text_or(json_array_get(ending->reasons, 0), "message", "");
    if (attempts_postpone(&attempts, work->dir, spool->settings, cause, error))
        g_set_error_literal(error, ASSAY_ERROR, OUTCOME_RETRY, cause);
    return TRUE;
}

static gboolean record_failure(const Work *work, json_t *verdict, const char *stage,
                               const StageEnding *ending, GError **error)
{
    gboolean rejected = ending->outcome == OUTCOME_REJECT;
    json_t *reason = json_array_get(ending->reasons, 0);
    if (!rejected) {
        g_autofree char *cure = g_strdup(json_text_or(reason, "hint", ""));
        cure[0] = g_ascii_toupper(cure[0]);
        g_autofree char *hint =
            g_strconcat("The request is not to blame: send it again once this is mended. ", cure, NULL);
        json_put_text(reason, "hint", g_strchomp(hint));
    }
    json_put_text(verdict, "status", rejected ? "rejected" : "error");
    json_put_text(verdict, "stage", stage);
    if (ending->outcome == OUTCOME_RETRY)
        json_object_set_new(verdict, "temporary", json_true());
    json_put(verdict, "reasons", ending->reasons);
    /* A rewrite may have fetched all the rows of its target, which history must not keep. The stages remove
     * them, unless they were cut short. */
    gboolean cut_short = !rejected || code_named(json_text(reason, "code")) == CODE_CANCELLED;
    return (!cut_short || work->kind == REQUEST_RUN || trials_remove_inputs(work->dir, error)) &&
           reasons_publish(work->dir, work->kind, stage, ending->reasons, error);
}

static gboolean record_cancellation(const Work *work, json_t *verdict, const char *stage, GError **error)
{
    g_auto(StageEnding) ending =
        stage_ending_new(OUTCOME_REJECT, CODE_CANCELLED, "the job was cancelled before its checks were over");
    return record_failure(work, verdict, stage, &ending, error);
}

/* Empties the job's folder of an earlier try's files, which were not synced and may be incomplete. Then
 * records the settings for this try. */
static gboolean start_afresh(const Spool *spool, const Work *work, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(work->dir, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = work_path(work, names->pdata[i]);
        if (!g_strv_contains((const char *[]){JOB_ENVELOPE, JOB_REQUEST, JOB_ATTEMPTS, NULL},
                             names->pdata[i]) &&
            !tree_remove(path, error))
            return FALSE;
    }
    g_autofree char *path = work_path(work, JOB_RULES);
    json_auto_t *rules = settings_rules(spool->settings);
    return names && json_publish(path, rules, PUBLISH_PLAIN, error) && passes_begin(work, error);
}

static gboolean run_checks(const Spool *spool, const Work *work, int sandbox_fd, json_t *verdict,
                           GError **error)
{
    if (attempts_read(work->dir).crashes >= MAX_CRASHES) {
        g_auto(StageEnding) ending =
            stage_ending_new(OUTCOME_FAULT, CODE_STAGE_CRASHED, WORKER_DIED " each time");
        return record_failure(work, verdict, JOB_FIRST_STAGE, &ending, error);
    }
    json_t *timings = json_object_get(verdict, "stages");
    const char *const *stages = JOB_STAGES;
    g_autoptr(StartedStage) ahead = NULL;
    for (const char *const *stage = stages; stage[1]; stage++) {
        if (!jobdir_has_stage(work->kind, spool->settings, *stage))
            continue;
        g_auto(StageEnding) ending =
            stage_run_in_chain(work, spool->settings, stage, sandbox_fd, timings, &ahead);
        passes_merge_timings(timings);
        if (cancel_is_asked(work->dir, work->envelope)) {
            g_clear_pointer(&ahead, stage_abandon);
            return record_cancellation(work, verdict, *stage, error);
        }
        if (passes_go_back(work, *stage, &ending)) {
            if (!passes_start_next(work, &ending, error))
                return FALSE;
            stage = stages; /* the loop's increment then skips lint, which is not repeated */
        } else if (ending.outcome != OUTCOME_OK) {
            return !tries_again(spool, work, &ending, FALSE, error) &&
                   record_failure(work, verdict, *stage, &ending, error);
        }
    }
    g_auto(StageEnding) held = {.outcome = OUTCOME_REJECT, .reasons = hold_reasons(work->dir)};
    return !json_array_size(held.reasons) || record_failure(work, verdict, HOLD_STAGE, &held, error);
}

static gboolean publish_verdict(const Work *work, json_t *verdict, GError **error)
{
    if (!tree_sync(work->dir, error))
        return FALSE;
    g_autofree char *checkpoint = work_path(work, JOB_CHECKED), *now = text_time_now();
    json_put_text(verdict, "time", now);
    return json_publish(checkpoint, verdict, PUBLISH_DURABLE, error);
}

gboolean runner_check(const Spool *spool, const Work *work, int sandbox_fd, GError **error)
{
    if (work_is_sealed(spool, work->id))
        return TRUE;
    if (jobdir_has(work->dir, JOB_CHECKED))
        return file_sync(work->dir, error);
    json_auto_t *verdict = json_pack("{ss s[]}", "status", "passed", "stages");
    return start_afresh(spool, work, error) && run_checks(spool, work, sandbox_fd, verdict, error) &&
           publish_verdict(work, verdict, error);
}

gboolean runner_give_up(const Spool *spool, const Work *work, Code code, const char *message, GError **error)
{
    json_auto_t *verdict = json_pack("{s[]}", "stages");
    if (!start_afresh(spool, work, error))
        return FALSE;
    /* Lint still runs, because it finds out which analysis the job is for. The commit stage needs that to
     * mark the latest report as stale. */
    g_auto(StageEnding) first =
        stage_run(work, spool->settings, JOB_FIRST_STAGE, -1, json_object_get(verdict, "stages"));
    g_auto(StageEnding) ending = stage_ending_new(OUTCOME_FAULT, code, message);
    return record_failure(work, verdict, JOB_FIRST_STAGE, first.outcome == OUTCOME_OK ? &ending : &first,
                          error) &&
           publish_verdict(work, verdict, error);
}

int runner_committed_version(const Spool *spool, const Work *work, char **analysis)
{
    json_auto_t *verdict = jobdir_read(work->dir, JOB_CHECKED);
    json_auto_t *notes = jobdir_read_notes(work->dir, JOB_FIRST_STAGE);
    Reply base = reply_read(json_object_get(notes, "reply"));
    *analysis = base.analysis ? g_strdup(base.analysis) : store_id_for_job(work->id);
    json_auto_t *stored = store_read_version(spool, *analysis, base.version + 1, NULL);
    /* The next version is this job's if its `updated_at` is the time of this job's verdict. Otherwise another
     * job saved it. */
    return stored && g_strcmp0(json_text(stored, "updated_at"), json_text(verdict, "time")) == 0
               ? base.version + 1
               : 0;
}

static gboolean run_commit(const Spool *spool, const Work *work, json_t *verdict, GError **error)
{
    /* The commit stage also runs for a failed run, to mark the latest report as stale. */
    gboolean failed = json_object_get(verdict, "reasons") != NULL;
    if (failed && (work->kind != REQUEST_RUN || code_named(reply_read(verdict).code) == CODE_CANCELLED))
        return TRUE;
    json_t *timings = json_object_get(verdict, "stages");
    json_auto_t *unrecorded = json_array();
    g_auto(StageEnding) ending =
        stage_run(work, spool->settings, JOB_LAST_STAGE, -1, failed ? unrecorded : timings);
    if (ending.outcome == OUTCOME_OK)
        return TRUE;
    /* If analyses/ may have changed, the job must not be recorded as if it had not. So it gives up only when
     * the stage keeps crashing without having written a version. */
    g_autofree char *analysis = NULL;
    gboolean no_limit = !ending.crashed || runner_committed_version(spool, work, &analysis);
    return !tries_again(spool, work, &ending, no_limit, error) &&
           (failed || record_failure(work, verdict, JOB_LAST_STAGE, &ending, error));
}

static gboolean commit_and_seal(const Spool *spool, const Work *work, GError **error)
{
    g_autofree char *checkpoint = work_path(work, JOB_CHECKED);
    json_auto_t *verdict = json_read(checkpoint, error);
    if (!verdict || !history_unseal(work, error) || !run_commit(spool, work, verdict, error) ||
        !history_unseal(work, error))
        return FALSE;
    json_auto_t *manifest = gather_manifest(spool, work, verdict, error);
    return manifest &&
           (!manifest_read(manifest).reply.outputs || outputs_make(spool, work->id, work->dir, error)) &&
           reports_share_library(spool, work->dir, error) && history_seal(spool, work, manifest, error);
}

json_t *runner_conclude(const Spool *spool, Work *work, GError **error)
{
    gboolean resumed = work_is_sealed(spool, work->id);
    if (work->kind == REQUEST_KINDS)
        return event_finish(spool, work, resumed, error);
    json_auto_t *reply =
        resumed || commit_and_seal(spool, work, error) ? history_record(spool, work, resumed, error) : NULL;
    if (!reply)
        return NULL;
    cancel_forget(spool, work->envelope);
    /* Notify before delivering the reply, which ends the job. A crash may then repeat a notification, but
     * cannot lose one. */
    if (work->kind == REQUEST_RUN && code_named(reply_read(reply).code) != CODE_CANCELLED)
        notify_run(spool, reply);
    if (!history_answer(spool, work, error))
        return NULL;
    catalog_refresh(spool, NULL);
    return json_incref(reply);
}
