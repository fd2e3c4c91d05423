#include "service/audit/publish.h"

#include <sys/file.h>

#include "core/base/code.h"
#include "core/base/outcome.h"
#include "core/spool/catalog.h"
#include "core/spool/event.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/outputs.h"
#include "core/spool/reports.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"
#include "core/spool/trials.h"
#include "service/audit/record.h"

static gpointer refuse(GError **error, const char *job, const char *why)
{
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "job %s %s", job, why);
    return NULL;
}

/* The record of a job whose files are all there and as they were written. */
static JobRecord *check_job(const Spool *spool, const char *job, GError **error)
{
    json_auto_t *json = NULL;
    if (!ledger_find_job(spool, job, &json, error))
        return NULL;
    LedgerEntry entry = ledger_entry_read(json);
    if (!record_is_entry(&entry))
        return refuse(error, job, "is not in the ledger: there is no such job, or it has not finished");
    g_autoptr(JobRecord) record = record_check(spool, &entry);
    if (json_array_size(record->problems) > 0 || !record->manifest)
        return refuse(error, job, "is not as it was written: `assay verify` says how");
    if (record->absent->len > 0)
        return refuse(error, job, "has lost its reports: `assay gc` has freed them, or they were removed");
    return g_steal_pointer(&record);
}

/* {filename: SHA-256} of the reports that are the job's result. */
static json_t *hash_result(const Spool *spool, const char *job, const JobRecord *record, GError **error)
{
    g_autofree char *dir = spool_path(spool, record->place), *name = trials_result_path(dir, TRIAL_OUTPUTS);
    g_autofree char *folder = g_build_filename(dir, name, NULL);
    json_auto_t *digests = reports_digests(spool, folder, error);
    return digests && json_object_size(digests) == 0 ? refuse(error, job, "wrote no report")
                                                     : json_incref(digests);
}

/* Why the job cannot be accepted, worded to follow "job ID". NULL when it can be accepted. */
static const char *why_not_acceptable(const Spool *spool, const Manifest *held)
{
    if (request_kind_named(held->kind) != REQUEST_RUN || !code_holds_run(code_named(held->reply.code)))
        return "is not a run that was held for an empty report, a check or an assumption";
    if (!json_is_true(held->default_tables))
        return "did not run the current version on its own tables or a dataset, so it cannot be the latest "
               "report";
    json_auto_t *summary = catalog_get(spool, held->reply.analysis, NULL);
    const json_t *state = summary_state(summary, held->reply.dataset);
    if (g_strcmp0(json_text(json_object_get(state, "last_good_run"), "job"), held->job) == 0)
        return "has been accepted already";
    if (g_strcmp0(json_text(json_object_get(state, "last_run"), "job"), held->job) != 0)
        return "is not its analysis's last run. Accept that one, or run the analysis again";
    return NULL;
}

json_t *publish_held_run(const Spool *spool, const char *job, const char *author, const char *reason,
                         GError **error)
{
    g_auto(Fd) lock = spool_prepare_writes(spool, error) ? spool_lock_history(spool, LOCK_EX, error) : -1;
    g_autoptr(JobRecord) record =
        lock >= 0 && event_finish_earlier(spool, error) ? check_job(spool, job, error) : NULL;
    if (!record)
        return NULL;
    Manifest held = manifest_read(record->manifest);
    const char *obstacle = why_not_acceptable(spool, &held);
    json_auto_t *reports = obstacle ? refuse(error, job, obstacle) : hash_result(spool, job, record, error);
    if (!reports)
        return NULL;
    json_auto_t *accepted = json_pack("{ss sO*}", "job", job, "after_seq", held.after_seq);
    json_auto_t *asked = json_pack("{ss}", "job", job);
    json_auto_t *request = request_write(&(Request){.author = author, .reason = reason, .json = asked});
    Event event = {.kind = JOB_KIND_ACCEPT,
                   .request = request,
                   .manifest = {.accepted = accepted,
                                .reports = reports,
                                .default_tables = json_true(),
                                .reply = {.status = STATUS_ACCEPTED,
                                          .analysis = held.reply.analysis,
                                          .version = held.reply.version,
                                          .dataset = held.reply.dataset,
                                          .tables = held.reply.tables}}};
    g_autofree char *id = event_record(spool, &event, error),
                    *place = store_place(held.reply.analysis, held.reply.dataset);
    g_autofree char *latest = store_latest_path(spool, place);
    return id ? json_pack("{ss ss s{ss si} ss}", "job", id, "accepted", job, "analysis", "id",
                          held.reply.analysis, "version", held.reply.version, "latest",
                          spool_relative(spool, latest))
              : NULL;
}

json_t *publish_outputs(const Spool *spool, const char *job, GError **error)
{
    g_auto(Fd) lock = spool_prepare_writes(spool, error) ? spool_lock_history(spool, LOCK_SH, error) : -1;
    g_autoptr(JobRecord) record = lock >= 0 ? check_job(spool, job, error) : NULL;
    json_auto_t *reports = record ? hash_result(spool, job, record, error) : NULL;
    g_autofree char *dir = reports ? spool_path(spool, record->place) : NULL;
    if (!dir || !outputs_make(spool, job, dir, error))
        return NULL;
    g_autofree char *name = trials_result_path(dir, TRIAL_OUTPUTS), *folder = outputs_place(job, name);
    json_t *outputs = json_array(), *digest;
    const char *filename;
    json_object_foreach (reports, filename, digest)
        json_array_append_new(outputs, json_sprintf("%s/%s", folder, filename));
    return json_pack("{ss so}", "job", job, "outputs", outputs);
}
