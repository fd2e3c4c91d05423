#include "service/audit/prune.h"

#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/spool/event.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/outputs.h"
#include "core/spool/reports.h"
#include "core/spool/store.h"
#include "service/audit/record.h"

enum {
    /* Facts up to this size are kept, so that `assay diff` can still say what an old report showed. */
    SMALL_FACTS_BYTES = 64 * 1000
};

typedef struct {
    const Spool *spool;
    gint64 before;   /* jobs that finished before this time, in Unix microseconds, are old */
    json_t *to_free; /* {path: SHA-256} */
    json_t *jobs;    /* [{job, files, bytes}] */
    json_t *problems;
    json_int_t bytes;
} Pruning;

static gboolean is_bulky(const char *dir, const char *name, struct stat *status)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return record_may_prune(name) && lstat(path, status) == 0 &&
           !(g_str_has_suffix(name, "/" TRIAL_FACTS) && status->st_size <= SMALL_FACTS_BYTES);
}

/* Whether the job has anything to free. An earlier gc has emptied most old jobs, and this saves hashing their
 * files again. */
static gboolean has_bulk(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, JOB_SUMS, NULL);
    json_auto_t *sums = record_read_sums(path);
    const char *name;
    json_t *digest;
    struct stat status;
    json_object_foreach (sums, name, digest)
        if (is_bulky(dir, name, &status))
            return TRUE;
    return FALSE;
}

/* Adds the job's bulky files to those that will be freed. Trials share files by hard links, so each inode's
 * size is counted once. */
static void choose_files(Pruning *pruning, const char *job, const JobRecord *record)
{
    g_autofree char *dir = spool_path(pruning->spool, record->place);
    json_auto_t *inodes = json_object();
    json_int_t files = 0, bytes = 0;
    const char *name;
    json_t *digest;
    json_object_foreach (record->sums, name, digest) {
        struct stat status;
        if (!is_bulky(dir, name, &status))
            continue;
        g_autofree char *path = g_build_filename(record->place, name, NULL);
        g_autofree char *inode = g_strdup_printf("%ju", (uintmax_t)status.st_ino);
        json_object_set(pruning->to_free, path, digest);
        files++;
        bytes += json_object_get(inodes, inode) ? 0 : status.st_size;
        json_object_set(inodes, inode, json_true());
    }
    json_array_append_new(pruning->jobs, json_pack("{ss sI sI}", "job", job, "files", files, "bytes", bytes));
    pruning->bytes += bytes;
}

static gboolean consider_job(json_t *json, gpointer data)
{
    Pruning *pruning = data;
    LedgerEntry entry = ledger_entry_read(json);
    gint64 time = text_parse_time(entry.time);
    if (!record_is_entry(&entry) || time < 0 || time >= pruning->before)
        return TRUE;
    const char *job = entry.job;
    g_autofree char *dir = spool_path(pruning->spool, entry.dir);
    g_autofree char *place = store_place(entry.analysis, entry.dataset),
                    *latest = store_latest_job(pruning->spool, place);
    if (g_strcmp0(latest, job) == 0 || !has_bulk(dir))
        return TRUE;
    progress_show("gc: checking job %s", job);
    g_autoptr(JobRecord) record = record_check(pruning->spool, &entry);
    json_array_extend(pruning->problems, record->problems);
    if (json_array_size(record->problems) == 0)
        choose_files(pruning, job, record);
    return TRUE;
}

static gboolean record_pruning(const Pruning *pruning, json_t *report, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    const char *path;
    json_t *digest;
    json_object_foreach (pruning->to_free, path, digest)
        g_string_append_printf(list, "%s  %s\n", json_string_value(digest), path);
    json_auto_t *asked = json_pack("{sO}", "keep_days", json_object_get(report, "keep_days"));
    json_auto_t *record = json_object();
    json_copy_keys(record, report, (const char *[]){"before", "freed", NULL});
    Event event = {
        JOB_KIND_GC, asked, {.reply.status = STATUS_PRUNED, .json = record}, JOB_PRUNED, list->str};
    g_autofree char *job = event_record(pruning->spool, &event, error);
    json_put_text(report, "job", job);
    return job != NULL;
}

static gboolean remove_chosen(const Pruning *pruning, GError **error)
{
    const char *path;
    json_t *digest;
    json_object_foreach (pruning->to_free, path, digest) {
        g_autofree char *file = spool_path(pruning->spool, path), *folder = g_path_get_dirname(file);
        progress_show("gc: freeing %s", path);
        if (!tree_remove(file, error))
            return FALSE;
        rmdir(folder); /* which fails unless it is now empty */
    }
    for (size_t i = 0; i < json_array_size(pruning->jobs); i++) {
        g_autofree char *place = outputs_place(json_text(json_array_get(pruning->jobs, i), "job"), NULL);
        g_autofree char *copies = spool_path(pruning->spool, place);
        if (!tree_remove(copies, error))
            return FALSE;
    }
    return TRUE;
}

/* Removes from `unused` each library that a job in `folder` (done or failed) links to. Returns FALSE if the
 * folder cannot be listed. */
static gboolean drop_linked(const Spool *spool, const char *folder, json_t *unused)
{
    g_autofree char *root = spool_path(spool, folder);
    g_autoptr(GPtrArray) names = tree_list(root, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = strstr(names->pdata[i], "/" REPORTS_LINK_PREFIX)
                                    ? g_build_filename(root, names->pdata[i], NULL)
                                    : NULL;
        /* The library's name is taken from the link's own name, not its target. In a spool restored by a tool
         * that follows links, the link is a regular file. */
        if (path)
            json_object_del(unused, strrchr(path, '-') + 1);
    }
    return names != NULL;
}

static gboolean is_idle(const char *library)
{
    struct stat status;
    return lstat(library, &status) == 0 &&
           g_get_real_time() - status.st_mtime * G_USEC_PER_SEC > G_TIME_SPAN_DAY;
}

/* Removes the libraries that no job links to. A job touches a library just before it links to it, so one that
 * was touched in the last day is always kept. */
static void remove_unused_libraries(const Spool *spool)
{
    g_autofree char *folder = reports_library_path(spool, NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, NULL);
    json_auto_t *unused = json_object();
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (is_idle(path))
            json_put_text(unused, names->pdata[i], path);
    }
    /* Do nothing while any job is unfinished. It could move into history during the listing, and its links
     * would be missed. */
    g_autoptr(GPtrArray) unfinished = work_list(spool, NULL);
    if (json_object_size(unused) == 0 || !unfinished || unfinished->len > 0 ||
        !drop_linked(spool, "done", unused) || !drop_linked(spool, "failed", unused))
        return;
    const char *name;
    json_t *path;
    json_object_foreach (unused, name, path)
        if (is_idle(json_string_value(path)))
            unlink(json_string_value(path));
}

json_t *prune_history(const Spool *spool, gint64 keep_days, gboolean dry_run, GError **error)
{
    json_auto_t *to_free = json_object();
    json_auto_t *jobs = json_array();
    json_auto_t *problems = json_array();
    Pruning pruning = {
        spool, MAX(g_get_real_time() - keep_days * G_TIME_SPAN_DAY, 0), to_free, jobs, problems, 0};
    progress_show("gc: waiting for any other gc, verify or replay");
    g_auto(Fd) lock = dry_run || spool_prepare_writes(spool, error)
                          ? spool_lock_history(spool, dry_run ? LOCK_SH : LOCK_EX, error)
                          : -1;
    gint64 offset = 0;
    if (lock < 0 || (!dry_run && !event_finish_earlier(spool, error)) ||
        !ledger_scan_from(spool, &offset, consider_job, &pruning, error))
        return NULL;
    g_autofree char *before = text_time(pruning.before);
    json_auto_t *report = json_pack(
        "{sb sI ss s{sI sI sI} sO sO}", "dry_run", dry_run, "keep_days", (json_int_t)keep_days, "before",
        before, "freed", "jobs", (json_int_t)json_array_size(jobs), "files",
        (json_int_t)json_object_size(to_free), "bytes", pruning.bytes, "jobs", jobs, "problems", problems);
    if (dry_run)
        return json_incref(report);
    if (json_object_size(to_free) > 0 &&
        !(record_pruning(&pruning, report, error) && remove_chosen(&pruning, error)))
        return NULL;
    outputs_expire(spool);
    remove_unused_libraries(spool);
    return json_incref(report);
}
