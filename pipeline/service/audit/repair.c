#include "service/audit/repair.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "core/base/outcome.h"
#include "core/spool/access.h"
#include "core/spool/catalog.h"
#include "core/spool/event.h"
#include "core/spool/incoming.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/presence.h"
#include "core/spool/store.h"
#include "service/audit/mend.h"
#include "service/audit/record.h"
#include "service/audit/verify.h"

typedef struct {
    const Spool *spool;
    json_t *problems; /* what verify found before the repair began */
    json_t *entries;  /* the ledger's entries, by job */
    json_t *steps;    /* [{action, path}] */
    GArray *actions;  /* the MendAction of each */
} RepairRound;

static void round_clear(RepairRound *round)
{
    json_decref(round->entries);
    json_decref(round->steps);
    g_array_unref(round->actions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RepairRound, round_clear)

static void plan(RepairRound *round, MendAction action, const char *path)
{
    g_array_append_val(round->actions, action);
    json_array_append_new(round->steps, json_pack("{ss so}", "action", mend_action_name(action), "path",
                                                  json_from_text(spool_relative(round->spool, path))));
}

static gboolean is_in_history(const Spool *spool, const char *job)
{
    g_autofree char *done = spool_history_dir(job, FALSE), *failed = spool_history_dir(job, TRUE);
    return jobdir_has(spool->root, done) || jobdir_has(spool->root, failed);
}

static void plan_for_work(RepairRound *round, const char *job)
{
    const Spool *spool = round->spool;
    g_autofree char *dir = spool_work_path(spool, job), *seal = work_pending_reply_path(spool, job);
    gboolean sealed = file_exists(seal), finished = is_in_history(spool, job);
    const json_t *line = json_object_get(round->entries, job);
    json_auto_t *envelope = jobdir_read(dir, JOB_ENVELOPE);
    json_auto_t *entry = mend_entry_of(spool, spool_relative(spool, dir));
    gboolean whole = entry && (!line || g_strcmp0(json_text(line, "sums"), json_text(entry, "sums")) == 0);
    if (work_is_lent(spool, job))
        plan(round, MEND_RECALL, dir);
    if (finished || !envelope || (line && !whole)) {
        if (sealed && !finished)
            plan(round, MEND_SET_ASIDE, seal);
        if (file_exists(dir))
            plan(round, MEND_SET_ASIDE, dir);
    } else if (!(sealed && whole)) {
        plan(round, line ? MEND_MOVE_TO_HISTORY : MEND_RESTART, dir);
    }
}

/* A job in work/ may have been copied only in part. It may also have finished during the copy, and so be in
 * history as well. */
static void plan_work(RepairRound *round)
{
    g_autoptr(GPtrArray) jobs = work_list(round->spool, NULL);
    for (guint i = 0; jobs && i < jobs->len; i++)
        plan_for_work(round, jobs->pdata[i]);
}

/* Whether a complete ledger line has a problem. An incomplete last line is normal in a copy, and does not
 * count: its problem has no `line`. */
static gboolean is_chain_broken(const json_t *problems)
{
    size_t i;
    json_t *problem;
    json_array_foreach (problems, i, problem)
        if (json_object_get(problem, "line"))
            return TRUE;
    return FALSE;
}

static int compare_order(gconstpointer a, gconstpointer b)
{
    return work_compare_order(*(json_t *const *)a, *(json_t *const *)b);
}

/* Records the jobs that finished after the ledger was copied. Copying cannot break the chain, so a broken
 * chain means damage or tampering, and then nothing is recorded. */
static void plan_lines(RepairRound *round)
{
    g_autoptr(GPtrArray) places =
        is_chain_broken(round->problems) ? NULL : spool_list_history(round->spool, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (guint i = 0; places && i < places->len; i++) {
        const char *place = places->pdata[i];
        json_auto_t *entry = json_object_get(round->entries, strrchr(place, '/') + 1)
                                 ? NULL
                                 : mend_entry_of(round->spool, place);
        if (g_strcmp0(json_text(entry, "dir"), place) == 0)
            g_ptr_array_add(entries, json_incref(entry));
    }
    g_ptr_array_sort(entries, compare_order);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *dir = spool_path(round->spool, json_text(entries->pdata[i], "dir"));
        plan(round, MEND_RECORD, dir);
    }
}

/* Rebuilds each version that the ledger has and analyses/ lacks. */
static void plan_versions(RepairRound *round)
{
    const char *job;
    json_t *json;
    json_object_foreach (round->entries, job, json) {
        LedgerEntry entry = ledger_entry_read(json);
        g_autofree char *path = store_version_path(round->spool, entry.analysis, entry.version);
        g_autofree char *dir = spool_path(round->spool, entry.dir);
        if (entry.version_sha256 && !file_exists(path) && file_exists(dir))
            plan(round, MEND_REBUILD_VERSION, dir);
    }
}

/* Sets aside each request that was copied from incoming/ and then became a job during the copy, since it
 * would run twice. This can be known only for the names that Assay chooses, which are never used again. */
static void plan_requests(RepairRound *round)
{
    json_auto_t *taken = json_object();
    const char *job;
    json_t *entry;
    json_object_foreach (round->entries, job, entry)
        json_object_set(taken, json_text(entry, "name"), json_true());
    g_autoptr(GPtrArray) jobs = work_list(round->spool, NULL);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        g_autofree char *dir = spool_work_path(round->spool, jobs->pdata[i]);
        json_auto_t *envelope = jobdir_has(dir, JOB_REQUEST) ? jobdir_read(dir, JOB_ENVELOPE) : NULL;
        json_object_set(taken, json_text(envelope, "name"), json_true());
    }
    for (RequestKind kind = 0; kind < REQUEST_KINDS; kind++) {
        g_autoptr(GPtrArray) names = incoming_list(round->spool, kind, NULL);
        for (guint i = 0; names && i < names->len; i++) {
            const char *name = names->pdata[i];
            g_autofree char *path = spool_incoming_path(round->spool, kind, name);
            if (json_object_get(taken, name) && (g_str_has_prefix(name, INCOMING_OWN_PREFIX) ||
                                                 g_str_has_prefix(name, INCOMING_BATCH_PREFIX)))
                plan(round, MEND_SET_ASIDE, path);
        }
    }
}

/* Relinks a latest/ that does not lead to the last good run, or that lacks a report. A report whose bytes
 * were changed is left, as evidence. */
static void plan_place(RepairRound *round, const char *id, const char *dataset, const json_t *state)
{
    const Spool *spool = round->spool;
    const json_t *run = json_object_get(state, "last_good_run");
    const char *good = json_text(run, "job");
    g_autofree char *place = store_place(id, dataset);
    g_autofree char *latest = store_latest_path(spool, place), *linked = store_latest_job(spool, place);
    g_autofree char *folder = g_path_get_dirname(latest);
    json_auto_t *stored = store_read_version(spool, id, (int)json_count(run, "version"), NULL);
    gboolean right = g_strcmp0(linked, good) == 0 || (linked && work_is_sealed(spool, linked));
    size_t i;
    json_t *output;
    json_array_foreach (json_object_get(stored, "outputs"), i, output)
        right &= jobdir_has(latest, json_text(output, "filename"));
    if (good && !right && is_in_history(spool, good))
        plan(round, MEND_RELINK_LATEST, folder);
}

static void plan_latest(RepairRound *round)
{
    json_auto_t *summaries = catalog_list_some(round->spool, NULL, NULL);
    size_t i;
    json_t *summary, *state;
    json_array_foreach (summaries, i, summary) {
        const char *id = json_text(summary, "id"), *dataset;
        plan_place(round, id, NULL, summary);
        json_object_foreach (json_object_get(summary, "datasets"), dataset, state)
            plan_place(round, id, dataset, state);
    }
}

static gboolean keep_entry(json_t *json, gpointer entries)
{
    LedgerEntry entry = ledger_entry_read(json);
    if (record_is_entry(&entry))
        json_object_set(entries, entry.job, json);
    return TRUE;
}

static gboolean run_round(const Spool *spool, void (*make_plan)(RepairRound *), json_t *problems,
                          json_t *mended, GError **error)
{
    g_auto(RepairRound) round = {spool, problems, json_object(), json_array(),
                                 g_array_new(FALSE, FALSE, sizeof(MendAction))};
    g_autofree char *cache = spool_catalog_path(spool);
    gint64 offset = 0;
    if (!tree_remove(cache, error) || !ledger_scan_from(spool, &offset, keep_entry, round.entries, error))
        return FALSE;
    make_plan(&round);
    if (round.actions->len == 0)
        return TRUE;
    json_auto_t *request = json_object();
    json_auto_t *record = json_pack("{sO sO}", "found", problems, "steps", round.steps);
    g_autofree char *job =
        event_record(spool,
                     &(Event){.kind = JOB_KIND_REPAIR,
                              .request = request,
                              .manifest = {.reply.status = STATUS_REPAIRED, .json = record}},
                     error);
    for (guint i = 0; job && i < round.actions->len; i++) {
        json_t *step = json_array_get(round.steps, i);
        if (!mend(spool, g_array_index(round.actions, MendAction, i), json_text(step, "path"), error))
            return FALSE;
        json_put_text(step, "job", job);
        json_array_append(mended, step);
    }
    return job != NULL;
}

static gboolean check_idle(const Spool *spool, GError **error)
{
    g_autoptr(GPtrArray) jobs = work_list(spool, error);
    gboolean busy = presence_of_watcher(spool);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        g_autofree char *dir = spool_work_path(spool, jobs->pdata[i]);
        g_auto(Fd) fd = open(dir, O_RDONLY | O_CLOEXEC);
        busy |= fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0;
    }
    if (jobs && busy)
        g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY,
                    "a watcher or a job is running; stop it before a repair");
    return jobs && !busy;
}

static gboolean run_rounds(const Spool *spool, json_t *problems, json_t *mended, GError **error)
{
    /* The order matters: each round plans from the spool as the rounds before it have left it. */
    static void (*const PLANS[])(RepairRound *) = {plan_work, plan_lines, plan_versions, plan_requests,
                                                   plan_latest};
    g_auto(Fd) lock = spool_lock_history(spool, LOCK_EX, error);
    for (size_t i = 0; lock >= 0 && i < G_N_ELEMENTS(PLANS); i++)
        if (!run_round(spool, PLANS[i], problems, mended, error))
            return FALSE;
    return lock >= 0;
}

json_t *repair_spool(const Spool *spool, const char *kept_head, GError **error)
{
    json_auto_t *before =
        spool_prepare_writes(spool, error) && access_lay_out(spool, error) && check_idle(spool, error)
            ? verify_spool(spool, kept_head, error)
            : NULL;
    json_auto_t *mended = json_array();
    json_t *after = before && run_rounds(spool, json_object_get(before, "problems"), mended, error)
                        ? verify_spool(spool, kept_head, error)
                        : NULL;
    json_object_set(after, "mended", mended);
    return after;
}
