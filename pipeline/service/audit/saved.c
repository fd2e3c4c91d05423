#include "service/audit/saved.h"

#include "core/spool/jobdir.h"
#include "core/spool/manifest.h"
#include "core/spool/store.h"
#include "core/spool/work.h"
#include "service/audit/problem.h"

struct SavedCheck {
    const Spool *spool;
    GPtrArray *found; /* store_list_files() */
    /* a set of the verdict times of unfinished jobs. A version that one of them saves has that time as
     * `updated_at` */
    json_t *committing;
    json_t *versions; /* {path: SHA-256}, according to the ledger */
    json_t *latest; /* {place: {job, after_seq, version, outputs: {filename: SHA-256}}}: the last good run */
    json_t
        /* a set of the jobs whose reports may rightly be the latest, although the ledger does not show that
         * they are */
        *doubtful;
};

void saved_free(SavedCheck *saved)
{
    g_clear_pointer(&saved->found, g_ptr_array_unref);
    json_decref(saved->committing);
    json_decref(saved->versions);
    json_decref(saved->latest);
    json_decref(saved->doubtful);
    g_free(saved);
}

SavedCheck *saved_begin(const Spool *spool, GError **error)
{
    g_autoptr(SavedCheck) saved = g_new(SavedCheck, 1);
    *saved = (SavedCheck){
        spool, store_list_files(spool, error), json_object(), json_object(), json_object(), json_object()};
    g_autoptr(GPtrArray) jobs = saved->found ? work_list(spool, error) : NULL;
    for (guint i = 0; jobs && i < jobs->len; i++) {
        g_autofree char *dir = spool_work_path(spool, jobs->pdata[i]);
        json_auto_t *verdict = jobdir_read(dir, JOB_CHECKED);
        if (g_strcmp0(json_text(verdict, "status"), "passed") == 0)
            json_object_set(saved->committing, json_text(verdict, "time"), json_true());
    }
    return jobs ? g_steal_pointer(&saved) : NULL;
}

/* {filename: SHA-256} of the job's reports. NULL when its manifest cannot be trusted, which is reported
 * elsewhere. */
static json_t *output_digests(const LedgerEntry *entry, const JobRecord *record)
{
    Manifest manifest = manifest_read(record->manifest);
    if (manifest.reports)
        return json_incref(manifest.reports);
    /* A manifest of format 1 has no `reports`. Its reports were stored whole, so SHA256SUMS has their
     * hashes. */
    g_autofree char *prefix = g_strconcat(entry->dir, "/", NULL);
    json_t *digests = record->manifest ? json_object() : NULL, *output;
    size_t i;
    json_array_foreach (manifest.reply.outputs, i, output) {
        const char *path = json_string_value(output);
        if (!path || !g_str_has_prefix(path, prefix))
            continue;
        g_autofree char *filename = g_path_get_basename(path);
        json_put(digests, filename, json_object_get(record->sums, path + strlen(prefix)));
    }
    return digests;
}

/* Keeps track of which run's reports should be the latest, by the rule that the commit stage follows. On an
 * analysis's own tables the newest version wins, and among its runs the one that was taken last. On a dataset
 * the version does not matter. */
static void note_good_run(SavedCheck *saved, const LedgerEntry *entry, const JobRecord *record)
{
    g_autofree char *place = store_place(entry->analysis, entry->dataset);
    const json_t *known = json_object_get(saved->latest, place);
    const json_t *run = entry->accepted ? entry->accepted : entry->json;
    json_int_t version = entry->version, known_version = json_count(known, "version");
    /* `assay accept` writes its ledger line before it swaps the reports. While it is unfinished, the earlier
     * run's reports may still be there. */
    if (entry->accepted && work_is_sealed(saved->spool, entry->job))
        json_object_set(saved->doubtful, json_text(known, "job"), json_true());
    if (version != known_version && store_is_id(place) ? version > known_version
                                                       : work_compare_order(run, known) > 0)
        json_object_set_new(saved->latest, place,
                            json_pack("{ss sO* sI so*}", "job", json_text_or(run, "job", ""), "after_seq",
                                      json_object_get(run, "after_seq"), "version", version, "outputs",
                                      output_digests(entry, record)));
}

void saved_add(SavedCheck *saved, const LedgerEntry *entry, const JobRecord *record)
{
    Status status = entry->status;
    if (!store_is_id(entry->analysis))
        return;
    g_autofree char *path = store_version_path(saved->spool, entry->analysis, entry->version);
    const char *version = spool_relative(saved->spool, path);
    json_put_text(saved->versions, version, entry->version_sha256);
    gboolean good = entry->default_tables &&
                    (status == STATUS_SAVED || status == STATUS_RAN || status == STATUS_ACCEPTED);
    /* The ledger leaves two cases open. A run may get its line before the job that saved its version does.
     * And a commit stage may have swapped the reports before it failed. */
    if (good && json_object_get(saved->versions, version))
        note_good_run(saved, entry, record);
    else if (good || (status == STATUS_ERROR && g_strcmp0(entry->stage, JOB_LAST_STAGE) == 0))
        json_object_set(saved->doubtful, entry->job, json_true());
}

static gboolean is_being_saved(const SavedCheck *saved, const char *path)
{
    json_auto_t *stored = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_read(path, NULL) : NULL;
    g_autofree char *own_path =
        store_version_path(saved->spool, json_text(stored, "id"), (int)json_count(stored, "version"));
    return g_str_equal(path, own_path) && json_object_get(saved->committing, json_text(stored, "updated_at"));
}

static void check_versions(const SavedCheck *saved, json_t *problems)
{
    const char *path;
    json_t *digest;
    json_object_foreach (saved->versions, path, digest)
        problem_check_file(problems, "version", saved->spool->root, path, json_string_value(digest));
    for (guint i = 0; i < saved->found->len; i++) {
        path = spool_relative(saved->spool, saved->found->pdata[i]);
        if (!json_object_get(saved->versions, path) && !is_being_saved(saved, saved->found->pdata[i]))
            problem_add(problems, "version_added", path, "no job in the ledger saved this");
    }
}

static void check_outputs(const Spool *spool, const char *folder, json_t *digests, json_t *problems)
{
    const char *filename;
    json_t *digest;
    json_object_foreach (digests, filename, digest) {
        g_autofree char *path = g_build_filename(spool_relative(spool, folder), filename, NULL);
        problem_check_file(problems, "latest", spool->root, path, json_string_value(digest));
    }
    g_autoptr(GPtrArray) names = digests ? dir_list(folder, NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        filename = names->pdata[i];
        g_autofree char *path = g_build_filename(spool_relative(spool, folder), filename, NULL);
        if (!json_object_get(digests, filename) && !g_str_equal(filename, STORE_STALE_NOTICE) &&
            !g_str_has_prefix(filename, FILE_DRAFT_PREFIX))
            problem_add(problems, "latest_added", path, "the last good run did not write this file");
    }
}

/* Whether latest/ may rightly lead to this job, although the ledger points to another. A job that is in the
 * spool but not in the ledger has run since the ledger was read. */
static gboolean may_have_swapped(const SavedCheck *saved, const Chain *chain, const char *job)
{
    g_autofree char *place = spool_find_job(saved->spool, job);
    return place && (!chain_has_job(chain, job) || json_object_get(saved->doubtful, job));
}

static void check_latest(const SavedCheck *saved, const Chain *chain, const char *place, json_t *problems)
{
    const Spool *spool = saved->spool;
    const json_t *run = json_object_get(saved->latest, place);
    const char *job = json_text(run, "job");
    g_autofree char *folder = store_latest_path(spool, place), *linked = store_latest_job(spool, place);
    json_auto_t *found = json_array();
    if (g_strcmp0(linked, job) == 0)
        check_outputs(spool, folder, json_object_get(run, "outputs"), found);
    else if (!may_have_swapped(saved, chain, linked))
        problem_add(found, file_exists(folder) ? "latest_edited" : "latest_removed",
                    spool_relative(spool, folder), "it should lead to the outputs of job %s", job);
    /* If a job swapped latest/ while it was being checked, what was found means nothing. */
    g_autofree char *linked_now = store_latest_job(spool, place);
    if (g_strcmp0(linked, linked_now) == 0)
        json_array_extend(problems, found);
}

size_t saved_check(const SavedCheck *saved, const Chain *chain, json_t *problems)
{
    check_versions(saved, problems);
    const char *place;
    json_t *run;
    json_object_foreach (saved->latest, place, run)
        check_latest(saved, chain, place, problems);
    return json_object_size(saved->versions);
}
