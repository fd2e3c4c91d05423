#include "service/audit/record.h"

#include <string.h>
#include <sys/stat.h>

#include "core/base/digest.h"
#include "core/spool/jobdir.h"
#include "core/spool/manifest.h"
#include "core/spool/reports.h"
#include "core/spool/work.h"
#include "service/audit/problem.h"

gboolean record_is_entry(const LedgerEntry *entry)
{
    if (!spool_is_job_id(entry->job) || !entry->dir || !entry->sums || !entry->time ||
        !json_text(entry->json, "prev") || !json_text(entry->json, "status") ||
        json_count(entry->json, "seq") <= 0)
        return FALSE;
    g_autofree char *done = spool_history_dir(entry->job, FALSE),
                    *failed = spool_history_dir(entry->job, TRUE);
    return g_str_equal(entry->dir, done) || g_str_equal(entry->dir, failed);
}

json_t *record_read_sums(const char *path)
{
    json_t *sums = json_object();
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return sums;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (strlen(line) > DIGEST_LENGTH + 2)
            json_object_set_new(sums, line + DIGEST_LENGTH + 2, json_stringn(line, DIGEST_LENGTH));
    return sums;
}

gboolean record_may_prune(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (g_strv_length(parts) < 3 || !g_str_equal(parts[0], JOB_TRIALS))
        return g_str_equal(name, JOB_PREVIOUS_FACTS);
    return g_str_has_prefix(parts[2], REPORTS_LINK_PREFIX) ||
           g_strv_contains((const char *[]){TRIAL_INPUTS, TRIAL_OUTPUTS, TRIAL_PROFILE, TRIAL_FACTS, NULL},
                           parts[2]);
}

void record_free(JobRecord *record)
{
    g_free(record->place);
    json_decref(record->sums);
    json_decref(record->manifest);
    json_decref(record->problems);
    g_ptr_array_unref(record->absent);
    g_free(record);
}

void record_report_absent(json_t *problems, const char *path)
{
    problem_add(problems, "artifact_removed", path, "it is gone, and `assay gc` did not prune it");
}

/* For a job whose SHA256SUMS does not match the ledger. It may have been rewritten to hide a changed file, so
 * use the manifest's hashes instead, which may still show which file that is. */
static void use_manifest_hashes(JobRecord *record, const char *dir)
{
    g_autofree char *path = g_build_filename(dir, JOB_MANIFEST, NULL);
    json_auto_t *manifest = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_read(path, NULL) : NULL;
    const char *name;
    json_t *artifact;
    json_object_foreach (manifest_read(manifest).artifacts, name, artifact)
        json_put_text(record->sums, name, json_text(artifact, "sha256"));
}

/* Checks a shared library's hash. Nearly every job links to the same library, so the last one that passed is
 * remembered by its inode and ctime, and is not hashed again. */
static void check_library(const Spool *spool, const char *digest, json_t *problems)
{
    static _Thread_local char sound[200];
    g_autofree char *path = reports_library_path(spool, digest);
    struct stat status = {0};
    lstat(path, &status);
    g_autofree char *seen =
        g_strdup_printf("%s %lx %lx %lx.%lx", digest, (gulong)status.st_dev, (gulong)status.st_ino,
                        (gulong)status.st_ctim.tv_sec, (gulong)status.st_ctim.tv_nsec);
    if (!g_str_equal(seen, sound) &&
        problem_check_file(problems, "artifact", spool->root, spool_relative(spool, path), digest))
        g_strlcpy(sound, seen, sizeof sound);
}

/* Checks the files that the folder holds, which are `names`, and then reports the listed files that it lacks.
 * No name from SHA256SUMS is opened, so a forged list cannot make us read outside the folder. */
static void check_files(const Spool *spool, JobRecord *record, const GPtrArray *names, gboolean sums_match)
{
    json_auto_t *unseen = json_copy(record->sums);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i], *digest = json_text(record->sums, name);
        g_autofree char *path = g_build_filename(record->place, name, NULL);
        g_autofree char *absolute = spool_path(spool, path);
        gboolean is_manifest = g_str_equal(name, JOB_MANIFEST);
        json_object_del(unseen, name);
        if (g_str_equal(name, JOB_SUMS) || (is_manifest && !digest))
            continue;
        g_autofree char *library = reports_linked_library(absolute);
        if (!digest)
            problem_add(record->problems, "artifact_added", path, "the job did not leave this file");
        else if (g_strcmp0(library, digest) == 0)
            check_library(spool, digest, record->problems);
        else if (problem_check_file(record->problems, "artifact", spool->root, path, digest) && is_manifest &&
                 sums_match)
            record->manifest = json_read(absolute, NULL);
    }
    const char *name;
    json_t *digest;
    json_object_foreach (unseen, name, digest) {
        g_autofree char *path = g_build_filename(record->place, name, NULL);
        if (record_may_prune(name))
            g_ptr_array_add(record->absent, g_steal_pointer(&path));
        else
            record_report_absent(record->problems, path);
    }
}

static void check_folder(const Spool *spool, JobRecord *record, const char *sums_digest)
{
    g_autofree char *dir = spool_path(spool, record->place);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = tree_list(dir, &error);
    if (!names) {
        problem_add(record->problems, "unreadable", record->place, "%s", error->message);
        return;
    }
    if (!g_file_test(dir, G_FILE_TEST_IS_DIR) || g_file_test(dir, G_FILE_TEST_IS_SYMLINK)) {
        problem_add(record->problems, "job_removed", record->place,
                    "the ledger has this job, but its folder is gone. "
                    "Copy the folder back from the original spool or from another backup");
        return;
    }
    g_autofree char *sums = g_build_filename(record->place, JOB_SUMS, NULL), *path = spool_path(spool, sums);
    gboolean sums_match = problem_check_file(record->problems, "artifact", spool->root, sums, sums_digest);
    record->sums = record_read_sums(path);
    if (!sums_match)
        use_manifest_hashes(record, dir);
    check_files(spool, record, names, sums_match);
}

JobRecord *record_check_at(const Spool *spool, const char *job, const char *sums, const char *place)
{
    JobRecord *record = g_new(JobRecord, 1);
    *record = (JobRecord){
        .place = g_strdup(place), .problems = json_array(), .absent = g_ptr_array_new_with_free_func(g_free)};
    check_folder(spool, record, sums);
    size_t i;
    json_t *problem;
    json_array_foreach (record->problems, i, problem)
        json_put_text(problem, "job", job);
    return record;
}

JobRecord *record_check(const Spool *spool, const LedgerEntry *entry)
{
    /* A job gets its ledger line before it leaves work/, and a crash can keep it there for long. */
    g_autofree char *working = spool_work_path(spool, entry->job);
    if (file_exists(working) && work_is_sealed(spool, entry->job)) {
        g_autoptr(JobRecord) record =
            record_check_at(spool, entry->job, entry->sums, spool_relative(spool, working));
        if (file_exists(working))
            return g_steal_pointer(&record);
    }
    return record_check_at(spool, entry->job, entry->sums, entry->dir);
}

json_t *record_pruned(const Spool *spool, const JobRecord *record)
{
    if (!work_is_gc(record->manifest) || json_array_size(record->problems) > 0)
        return NULL;
    g_autofree char *path = g_build_filename(spool->root, record->place, JOB_PRUNED, NULL);
    return record_read_sums(path);
}
