#include "service/audit/replay.h"

#include <sys/file.h>

#include "core/base/progress.h"
#include "core/guards/assumption.h"
#include "core/job/tested.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/reports.h"
#include "sandbox/server.h"
#include "service/audit/replay_copy.h"
#include "service/audit/runs.h"
#include "service/watcher/stage.h"

enum {
    CHANGES_SHOWN = 10
};

G_GNUC_PRINTF(3, 4)
static json_t *report_new(const char *job, const char *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return json_pack("{ss sb ss so}", "job", job, "holds", g_str_equal(result, "holds"), "result", result,
                     "message", json_from_text(message));
}

/* The report for a job that has no verdict to replay. NULL for a job that has one. */
static json_t *refuse_by_stage(const LedgerEntry *entry)
{
    const char *job = entry->job, *stage = entry->stage;
    if (work_is_event(entry->json))
        return report_new(job, "not_replayable", "it is the record of a command (%s), and ran no script",
                          entry->kind);
    if (code_named(entry->code) == CODE_CANCELLED)
        return report_new(job, "not_replayable", "it was cancelled, and so has no verdict");
    /* A held run passed every stage, whichever stage its reply names. */
    if (!stage || g_str_equal(stage, JOB_LAST_STAGE) ||
        (request_kind_named(entry->kind) == REQUEST_RUN && code_holds_run(code_named(entry->code))))
        return NULL;
    if (!g_strv_contains(REPLAYED_STAGES, stage))
        return report_new(job, "not_replayable",
                          "it was stopped at %s, before it had inputs to run a script on", stage);
    if (entry->status == STATUS_ERROR)
        return report_new(job, "not_replayable", "it ended in an error at %s, and so has no verdict", stage);
    return NULL;
}

typedef struct {
    const Spool *spool;
    GPtrArray *absent;
} Absences;

static gboolean drop_pruned(json_t *json, gpointer data)
{
    Absences *absences = data;
    LedgerEntry entry = ledger_entry_read(json);
    g_autoptr(JobRecord) record = record_is_entry(&entry) ? record_check(absences->spool, &entry) : NULL;
    json_auto_t *pruned = record ? record_pruned(absences->spool, record) : NULL;
    for (guint i = absences->absent->len; i-- > 0;)
        if (json_object_get(pruned, absences->absent->pdata[i]))
            g_ptr_array_remove_index(absences->absent, i);
    return absences->absent->len > 0;
}

/* The report for a job whose files were changed or pruned. NULL when they are all as they were written. */
static json_t *refuse_by_record(const Spool *spool, const char *job, JobRecord *record)
{
    gboolean incomplete = record->absent->len > 0;
    if (incomplete)
        ledger_scan_back(spool, "\"kind\":\"" JOB_KIND_GC "\"", drop_pruned,
                         &(Absences){spool, record->absent}, NULL);
    for (guint i = 0; i < record->absent->len; i++)
        record_report_absent(record->problems, record->absent->pdata[i]);
    if (json_array_size(record->problems) == 0)
        return incomplete ? report_new(job, "pruned", "`assay gc` has freed its inputs") : NULL;
    json_t *report = report_new(job, "tampered", "its files are not as they were written");
    json_put(report, "problems", record->problems);
    return report;
}

/* Whether a replay runs this stage. The search is replayed only if the job has its JOB_SEARCH file. Without
 * that it would make new tables, which needs the database. */
static gboolean is_replayed(const char *dir, const char *stage)
{

    return !g_str_equal(stage, JOB_SEARCH_STAGE) || jobdir_has(dir, JOB_SEARCH);
}

static json_t *guards_in(const json_t *notes)
{
    json_t *guards = json_array(), *assumption;
    size_t i;
    json_array_foreach (json_object_get(json_object_get(notes, "reply"), "assumptions"), i, assumption)
        json_array_append_new(guards, json_string(assumption_read(assumption).guard));
    return guards;
}

/* Reads the verdict from the notes that the replayed stages left in `dir`. It is used on both the recorded
 * job and the replay, so that the two can be compared. */
static json_t *read_verdict(const char *dir)
{
    json_t *verdict = json_pack("{ss}", "verdict", "passed");
    for (const char *const *stage = REPLAYED_STAGES; *stage && !json_text(verdict, "stage"); stage++) {
        json_auto_t *notes = is_replayed(dir, *stage) ? jobdir_read_notes(dir, *stage) : NULL;
        json_auto_t *guards = guards_in(notes);
        json_put(verdict, "assumptions", guards);
        json_auto_t *codes = json_array();
        size_t i;
        json_t *reason;
        json_array_foreach (json_object_get(notes, "reasons"), i, reason)
            json_array_append(codes, json_object_get(reason, "code"));
        if (json_array_size(codes) > 0)
            json_object_update_new(
                verdict, json_pack("{ss ss sO}", "verdict", "rejected", "stage", *stage, "codes", codes));
        json_put(verdict, "comparison", json_object_get(json_object_get(notes, "reply"), "comparison"));
        json_put(verdict, "runtime", json_object_get(json_object_get(notes, "record"), "runtime"));
    }
    return verdict;
}

static gboolean same_verdict(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"verdict", "stage", "codes", "comparison", "assumptions"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const json_t *first = json_object_get(a, keys[i]), *second = json_object_get(b, keys[i]);
        if (first != second && !json_equal(first, second))
            return FALSE;
    }
    return TRUE;
}

/* Runs the stages, and returns the reasons for a rejection, or an empty array if they pass. A stage that
 * neither passes nor rejects is an error. */
static json_t *run_stages(const Spool *spool, const Work *work, GError **error)
{
    json_auto_t *timings = json_array();
    for (const char *const *stage = REPLAYED_STAGES; *stage && is_replayed(work->dir, *stage); stage++) {
        progress_show("replaying: %s", *stage);
        g_auto(StageEnding) ending =
            stage_run(work, spool->settings, *stage, sandbox_server_handed(), timings);
        if (ending.outcome == OUTCOME_REJECT)
            return json_incref(ending.reasons);
        if (ending.outcome != OUTCOME_OK) {
            g_set_error(error, ASSAY_ERROR, (int)ending.outcome, "the replay could not finish: %s",
                        json_text(json_array_get(ending.reasons, 0), "message"));
            return NULL;
        }
    }
    return json_array();
}

/* {filename: SHA-256} of a trial's outputs. */
static json_t *hash_outputs(const Spool *spool, const char *dir, const char *trial)
{
    g_autofree char *folder = jobdir_trial_path(dir, trial, TRIAL_OUTPUTS, NULL);
    return reports_digests(spool, folder, NULL);
}

/* Compares a trial's recorded reports with the replayed ones. NULL when it wrote no report either time. */
static json_t *compare_trial(const Spool *spool, const char *recorded, const char *replayed,
                             const char *trial)
{
    json_auto_t *before = hash_outputs(spool, recorded, trial);
    json_auto_t *after = hash_outputs(spool, replayed, trial);
    if (json_equal(before, after))
        return json_object_size(before) ? json_pack("{ss ss}", "name", trial, "reports", "identical") : NULL;
    g_autofree char *from = jobdir_trial_path(recorded, trial, TRIAL_FACTS, NULL);
    g_autofree char *to = jobdir_trial_path(replayed, trial, TRIAL_FACTS, NULL);
    json_auto_t *diff = runs_diff_files(from, to, spool->settings->compare.noise_floor, NULL);
    json_t *changes = json_object_get(diff, "changes");
    gboolean has_facts = json_integer_value(json_array_get(json_object_get(diff, "facts"), 0)) > 0;
    json_t *result = json_pack("{ss ss}", "name", trial, "reports",
                               has_facts && json_array_size(changes) == 0 ? "same_facts" : "different");
    while (json_array_size(changes) > CHANGES_SHOWN)
        json_array_remove(changes, json_array_size(changes) - 1);
    json_put(result, "changes", changes);
    return result;
}

/* Jobs of format 1 were compared more leniently, and their recorded [compare] settings have another meaning
 * today. */
static gboolean had_earlier_rules(const JobRecord *record)
{
    return json_count(record->manifest, "format") == 1;
}

/* Removes the recorded [compare] settings from the replay's copy of the job, so that the spool's present ones
 * apply. */
static gboolean forget_compare_settings(const Work *work, GError **error)
{
    g_autofree char *path = work_path(work, JOB_RULES);
    json_auto_t *rules = json_read(path, error);
    json_object_del(rules, "compare");
    return rules && json_publish(path, rules, PUBLISH_PLAIN, error);
}

/* Marks the trials that were not run again, because history keeps their reports but not their inputs, and
 * names them in the report's message. */
static void note_kept(json_t *report, const char *dir, json_t *trials)
{
    json_auto_t *kept = jobdir_read(dir, JOB_KEPT);
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i;
    json_t *trial;
    json_array_foreach (trials, i, trial) {
        if (!json_object_get(json_object_get(kept, "trials"), json_text(trial, "name")))
            continue;
        json_put_text(trial, "reports", "kept");
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", json_text(trial, "name"));
    }
    g_autofree char *message = g_strdup_printf("%s, from the stored reports of %s, whose inputs are not kept",
                                               json_text(report, "message"), names->str);
    json_put_text(report, "message", names->len ? message : NULL);
}

static json_t *judge(const Spool *spool, const JobRecord *record, const Work *work, json_t *reasons)
{
    g_autofree char *dir = spool_path(spool, record->place);
    json_t *recorded = read_verdict(dir), *replayed = read_verdict(work->dir), *trials = json_array(), *trial;
    json_t *report =
        same_verdict(recorded, replayed)
            ? report_new(work->id, "holds", "the replay gave the recorded verdict")
            : report_new(work->id, "differs",
                         had_earlier_rules(record)
                             ? "today's rules judge it otherwise than the earlier release that ran it did"
                             : "the replay gave another verdict");
    if (had_earlier_rules(record))
        json_object_set_new(report, "earlier_rules", json_true());
    size_t i;
    json_array_foreach (json_object_get(record->manifest, "trials"), i, trial)
        json_array_append_new(trials, compare_trial(spool, dir, work->dir, json_text_or(trial, "name", "")));
    note_kept(report, dir, trials);
    json_object_update_new(
        report, json_pack("{so so so}", "recorded", recorded, "replayed", replayed, "trials", trials));
    json_put(report, "reasons", reasons);
    return report;
}

json_t *replay_job(const Spool *spool, const char *job, const char *scratch, GError **error)
{
    g_auto(Fd) lock = spool_lock_history(spool, LOCK_SH, error);
    json_auto_t *json = NULL;
    if (lock < 0 || !ledger_find_job(spool, job, &json, error))
        return NULL;
    LedgerEntry entry = ledger_entry_read(json);
    if (!record_is_entry(&entry)) {
        g_autofree char *dir = spool_find_job(spool, job);
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    dir ? "job %s has no ledger line: it has not finished, or `assay verify` will name it"
                        : "there is no job \"%s\"",
                    job);
        return NULL;
    }
    g_autoptr(JobRecord) record = record_check(spool, &entry);
    json_t *refusal = refuse_by_record(spool, job, record);
    refusal = refusal ? refusal : refuse_by_stage(&entry);
    if (refusal)
        return refusal;
    g_autoptr(Work) work = replay_copy_job(spool, job, record, scratch, error);
    if (!work || (had_earlier_rules(record) && !forget_compare_settings(work, error)))
        return NULL;
    json_auto_t *reasons = run_stages(spool, work, error);
    return reasons ? judge(spool, record, work, reasons) : NULL;
}
