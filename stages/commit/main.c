/* commit: saves the version and the latest report of a job that passed.
 *
 * Reads checked.json, task.json, plan.json and the earlier stages' notes. For a recipe or a candidate it
 * writes analyses/ID/vN.json, unless that is a dry run. It makes the job's reports the latest if the job ran
 * on its default tables, and after a failed run marks the latest as stale. Running it again writes the same
 * bytes. Exits as job_main() says, with 1 when another job took the version or the name first. */
#include "core/base/digest.h"
#include "core/guards/hold.h"
#include "core/job/plan.h"
#include "core/job/reasons.h"
#include "core/spool/store.h"
#include "stages/commit/note.h"

static json_t *read_version(const Job *job, const char *id, int version)
{
    g_autofree char *path = store_version_path(job->spool, id, version);
    return job_read(job, path);
}

static json_t *build_version(const Job *job, const Task *task, const Plan *plan, const char *id,
                             const char *time)
{
    json_auto_t *previous = task->version > 0 ? read_version(job, id, task->version) : NULL;
    json_auto_t *note = task->kind == REQUEST_CANDIDATE ? optimization_note(job, task, plan) : NULL;
    json_auto_t *assumptions = task->kind == REQUEST_CANDIDATE ? assumptions_needed(job, task) : NULL;
    Recipe recipe = *task->recipe;
    recipe.assumptions = assumptions ? assumptions : recipe.assumptions;
    return store_build_version(id, previous, time, &recipe, task->tables, note);
}

/* Of two jobs that replace one version, the first to get here wins. */
static gboolean save_version(Job *job, const Task *task, const Plan *plan, const char *id, const char *time)
{
    int version = task->version + 1;
    json_auto_t *stored = build_version(job, task, plan, id, time);
    g_autofree char *path = store_version_path(job->spool, id, version);
    g_autoptr(GError) error = NULL;
    g_autofree char *digest =
        store_add_version(job->spool, id, version, stored, &error) ? digest_file(path, &error) : NULL;
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_EXIST)) {
        job_hint(job_reject(job, CODE_STALE_VERSION,
                            "another request saved version %d of %s while this one was checked", version, id),
                 "Read the current version, and make the change on that.");
        return FALSE;
    }
    if (!digest)
        die_error(error);
    json_object_set_new(job->reply, "analysis", json_pack("{ss si}", "id", id, "version", version));
    json_put(job->reply, "optimization_note", json_object_get(stored, "optimization_note"));
    json_put(job->reply, "assumptions", json_object_get(stored, "assumptions"));
    json_put_text(job->record, "version_sha256", digest);
    return TRUE;
}

static Fd lock_analysis(const Job *job, const char *id)
{
    g_autoptr(GError) error = NULL;
    Fd lock = store_lock(job->spool, id, &error);
    if (lock < 0)
        die_error(error);
    return lock;
}

/* If the job gives its analysis a new name, locks the names and rejects the job if another analysis has that
 * one. Returns the lock, or -1 if none is needed. The lock is held until the version is saved, so two jobs
 * cannot both take one name. */
static Fd claim_name(Job *job, const Task *task, const char *id)
{
    const char *name = task->recipe->name;
    if (task->kind == REQUEST_RUN || !name || (task->current && g_strcmp0(name, task->current->name) == 0))
        return -1;
    g_autofree char *holder = NULL;
    g_autoptr(GError) error = NULL;
    Fd lock = store_lock_name(job->spool, name, &holder, &error);
    if (lock < 0)
        die_error(error);
    if (holder && !g_str_equal(holder, id))
        task_reject_name(job, name, holder);
    return lock;
}

/* Returns the place (see store.h) whose latest/ this job may update, or NULL if a newer version has been
 * saved meanwhile. A run on a dataset may always update it: saving a version does not run that version on the
 * datasets, so a run of the older version is still their newest report. */
static char *find_place(const Job *job, const Task *task, const char *id)
{
    gboolean saves = task->kind != REQUEST_RUN;
    const char *dataset = saves ? NULL : json_text(task->dataset, "name");
    return dataset || store_current_version(job->spool, id) == task->version + saves
               ? store_place(id, dataset)
               : NULL;
}

static void update_store(Job *job, const Task *task, const Plan *plan, const char *time)
{
    g_autofree char *id = task->analysis ? g_strdup(task->analysis) : store_id_for_job(job->id);
    g_auto(Fd) names = claim_name(job, task, id);
    if (job_failed(job))
        return;
    g_auto(Fd) lock = lock_analysis(job, id);
    gboolean saves = task->kind != REQUEST_RUN;
    if (saves && !save_version(job, task, plan, id, time))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *place = find_place(job, task, id);
    if (place &&
        !store_set_latest(job->spool, place, job->id, saves ? LATEST_ALWAYS : LATEST_IF_LATER, &error))
        die_error(error);
}

static void mark_stale(const Job *job, const Task *task, const json_t *verdict)
{
    g_autofree char *why =
        reasons_text(job->kind, json_text(verdict, "stage"), json_object_get(verdict, "reasons"));
    g_autofree char *notice = g_strdup_printf(STORE_STALE_START "%s, failed at %s.\n\n%s", job->id,
                                              json_text(verdict, "time"), why);
    g_auto(Fd) lock = lock_analysis(job, task->analysis);
    g_autoptr(GError) error = NULL;
    g_autofree char *place = find_place(job, task, task->analysis);
    if (place && !store_mark_stale(job->spool, place, job->id, notice, &error))
        die_error(error);
}

static void report_success(Job *job, const Task *task, const Plan *plan)
{
    json_put_text(job->reply, "status",
                  task->kind == REQUEST_RUN ? "ran"
                  : task->dry_run           ? "validated"
                                            : "saved");
    json_t *outputs = json_array();
    for (guint i = 0; i < task->recipe->outputs->len; i++) {
        g_autofree char *path =
            jobdir_trial_path("", plan->result, TRIAL_OUTPUTS, task->recipe->outputs->pdata[i]);
        json_array_append_new(outputs, json_string(path));
    }
    json_object_set_new(job->reply, "outputs", outputs);
}

/* Reads the watcher's verdict. When the stages are run by hand there is none, so this checks that every
 * stage's notes show a pass, and writes the verdict itself. */
static json_t *read_verdict(const Job *job)
{
    if (jobdir_has(job->dir, JOB_CHECKED))
        return job_read(job, JOB_CHECKED);
    for (const char *const *stage = JOB_STAGES; stage[1]; stage++) {
        if (!jobdir_has_stage(job->kind, job->settings, *stage))
            continue;
        g_autofree char *path = jobdir_notes_path(job->dir, *stage);
        json_auto_t *notes = job_read(job, path);
        if (json_array_size(json_object_get(notes, "reasons")) > 0)
            die(OUTCOME_USAGE, "the %s stage did not pass, so there is nothing to commit", *stage);
    }
    json_auto_t *held = hold_reasons(job->dir);
    if (json_array_size(held) > 0)
        die(OUTCOME_USAGE, "a check or a guard holds the run back, so there is nothing to commit");
    json_t *verdict = json_pack("{ss sO s[]}", "status", "passed", "time",
                                json_object_get(job->envelope, "received_at"), "stages");
    g_autofree char *path = job_path(job, JOB_CHECKED);
    g_autoptr(GError) error = NULL;
    if (!tree_sync(job->dir, &error) || !json_publish(path, verdict, PUBLISH_DURABLE, &error))
        die_error(error);
    return verdict;
}

static void commit(Job *job)
{
    json_auto_t *verdict = read_verdict(job);
    g_autoptr(Task) task = jobdir_has(job->dir, JOB_TASK) ? task_load(job) : NULL;
    if (!task || json_object_get(verdict, "reasons")) {
        if (task && task->kind == REQUEST_RUN && task->default_tables)
            mark_stale(job, task, verdict);
        return;
    }
    g_autoptr(Plan) plan = plan_load(job);
    if (plan->screening)
        die(OUTCOME_USAGE, "the job has only been screened, so there is nothing to commit");
    if (task->default_tables)
        update_store(job, task, plan, json_text(verdict, "time"));
    if (!job_failed(job))
        report_success(job, task, plan);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "commit", "Saves the version and the latest report of a job that passed.",
                    commit);
}
