/* A job writes its version, then its ledger line, and then moves into history. So the folders are listed
 * first, and the ledger is read afterwards. Even while a watcher works, everything that was listed then has a
 * ledger line or an unfinished job to explain it. */
#include "service/audit/verify.h"

#include <sys/file.h>

#include "core/base/progress.h"
#include "core/spool/history.h"
#include "core/spool/ledger.h"
#include "service/audit/problem.h"
#include "service/audit/saved.h"

typedef struct {
    const Spool *spool;
    GPtrArray *history; /* spool_list_history() */
    SavedCheck *saved;
    Chain *chain;
    json_t *places; /* a set of the folders that the ledger names */
    json_t *absent; /* a set of the missing files that no gc job has listed so far */
    json_t *problems, *repairs;
    json_int_t files, pruned;
} Audit;

static void audit_clear(Audit *audit)
{
    g_clear_pointer(&audit->history, g_ptr_array_unref);
    g_clear_pointer(&audit->saved, saved_free);
    chain_free(audit->chain);
    json_decref(audit->places);
    json_decref(audit->absent);
    json_decref(audit->problems);
    json_decref(audit->repairs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

/* Compares a ledger entry with its job's manifest, `json`. This catches an edit of the last line, whose hash
 * no later line holds. Returns the entry that the manifest implies. */
static json_t *check_entry(Audit *audit, const LedgerEntry *entry, const json_t *json)
{
    Manifest manifest = manifest_read(json);
    json_t *expected = manifest_entry(&manifest, entry->sums), *value;
    json_auto_t *both = json_copy((json_t *)entry->json);
    json_object_update(both, expected);
    g_autoptr(GString) keys = g_string_new(NULL);
    const char *key;
    json_object_foreach (both, key, value)
        if (!g_strv_contains((const char *[]){"seq", "time", "prev", NULL}, key) &&
            !json_equal(json_object_get(entry->json, key), json_object_get(expected, key)))
            g_string_append_printf(keys, "%s%s", keys->len ? ", " : "", key);
    if (keys->len > 0)
        chain_contradict(audit->chain, keys->str);
    return expected;
}

static void account_for_absences(Audit *audit, const JobRecord *record)
{
    for (guint i = 0; i < record->absent->len; i++)
        json_object_set(audit->absent, record->absent->pdata[i], json_true());
    json_auto_t *pruned = record_pruned(audit->spool, record);
    const char *path;
    json_t *digest;
    json_object_foreach (pruned, path, digest)
        audit->pruned += json_object_del(audit->absent, path) == 0;
}

static gboolean check_line(const char *line, size_t size, gpointer data)
{
    Audit *audit = data;
    json_auto_t *json = chain_add(audit->chain, line, size);
    if (!json)
        return TRUE;
    LedgerEntry entry = ledger_entry_read(json);
    if (chain_length(audit->chain) % 50 == 0)
        progress_show("verifying: job %u of %u", chain_length(audit->chain), audit->history->len);
    g_autoptr(JobRecord) record = record_check(audit->spool, &entry);
    json_array_extend(audit->problems, record->problems);
    json_object_set(audit->places, entry.dir, json_true());
    audit->files += (json_int_t)(json_object_size(record->sums) - record->absent->len);
    account_for_absences(audit, record);
    if (entry.status == STATUS_REPAIRED)
        json_array_append_new(audit->repairs, json_string(entry.job));
    json_auto_t *expected = record->manifest ? check_entry(audit, &entry, record->manifest) : NULL;
    LedgerEntry trusted = expected ? ledger_entry_read(expected) : entry;
    saved_add(audit->saved, &trusted, record);
    return TRUE;
}

static gboolean has_work(const Spool *spool)
{
    g_autoptr(GPtrArray) jobs = work_list(spool, NULL);
    return jobs && jobs->len > 0;
}

static gboolean check_ledger(Audit *audit, const char *path, GError **error)
{
    /* A crash can leave an incomplete last line, but then its job is still in work/, and will replace the
     * line when it is taken up. */
    gboolean may_be_torn = has_work(audit->spool);
    size_t torn = 0;
    g_autoptr(GError) problem = NULL;
    ledger_read_lines(audit->spool, check_line, audit, &torn, &problem);
    if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        problem_add(audit->problems, "ledger_line_removed", path, "the whole ledger is gone");
    } else if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    chain_check(audit->chain, path, audit->problems);
    if (torn > 0 && !may_be_torn && !has_work(audit->spool))
        problem_add(audit->problems, "ledger_line_edited", path,
                    "line %u has no end, and no unfinished job explains that",
                    chain_length(audit->chain) + 1);
    return TRUE;
}

static void check_leftovers(Audit *audit)
{
    const char *path;
    json_t *unused;
    json_object_foreach (audit->absent, path, unused)
        record_report_absent(audit->problems, path);
    for (guint i = 0; i < audit->history->len; i++)
        if (!json_object_get(audit->places, audit->history->pdata[i]))
            problem_add(audit->problems, "job_added", audit->history->pdata[i],
                        "no ledger line names this: it was added or moved here, or its line was removed");
}

json_t *verify_spool(const Spool *spool, const char *kept_head, GError **error)
{
    g_auto(Audit) audit = {.spool = spool,
                           .chain = chain_new(),
                           .places = json_object(),
                           .absent = json_object(),
                           .problems = json_array(),
                           .repairs = json_array()};
    g_autofree char *ledger = spool_ledger_path(spool);
    const char *path = spool_relative(spool, ledger);
    g_auto(Fd) lock = spool_lock_history(spool, LOCK_SH, error);
    if (lock < 0 || !(audit.history = spool_list_history(spool, error)) ||
        !(audit.saved = saved_begin(spool, error)) || !check_ledger(&audit, path, error))
        return NULL;
    check_leftovers(&audit);
    size_t versions = saved_check(audit.saved, audit.chain, audit.problems);
    gint64 kept_seq = kept_head ? chain_find_head(audit.chain, kept_head) : -1;
    if (kept_head && kept_seq < 0)
        problem_add(audit.problems, "head_not_found", path,
                    "no line has the SHA-256 %s: the ledger was cut or rewritten since that was its head",
                    kept_head);
    return json_pack("{sb ss sI sI sI sI so* sO* sO}", "ok", json_array_size(audit.problems) == 0, "head",
                     chain_head(audit.chain), "jobs", (json_int_t)chain_length(audit.chain), "versions",
                     (json_int_t)versions, "files", audit.files, "pruned", audit.pruned, "kept_head_seq",
                     kept_seq < 0 ? NULL : json_integer(kept_seq), "repairs",
                     json_array_size(audit.repairs) ? audit.repairs : NULL, "problems", audit.problems);
}
