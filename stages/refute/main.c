/* refute: looks for rows that the tables allow, and on which a candidate would differ from the current
 * version.
 *
 * Reads task.json, plan.json and fetched.json, and rows of the original tables; it reads the target only to
 * test a guard. Writes search.json, and a trial named search-N for each set of made-up inputs. Where
 * search.json is there already, as in a replay, it needs no database: it runs the scripts on the recorded
 * inputs, and keeps the verdict if they agree and differ as recorded. It does nothing for other requests.
 * Exits as job_main() says, with 1 for a counterexample. */
#include "core/base/text.h"
#include "core/guards/assumption.h"
#include "core/job/choice.h"
#include "core/job/plan.h"
#include "stages/refute/assumptions.h"

#define GRACE 0.1 /* of counterexamples.search_seconds */

static void refuse(Job *job, const json_t *found)
{
    Assumption assumption = assumption_read(found);
    g_autoptr(GString) text = g_string_new(NULL);
    if (assumption.guard)
        g_string_printf(text,
                        "the candidate is right only while %s\ncounterexamples.refuse_assumptions is set\n",
                        assumption.message);
    else
        g_string_printf(text, "the candidate is wrong on a kind of row that the tables already hold\n");
    g_string_append_printf(text, "the versions differ when %s, among %s", assumption.change,
                           assumption.among);
    const char *table;
    json_t *rows;
    json_object_foreach (assumption.rows, table, rows) {
        g_autofree char *lines = rows_describe(rows);
        g_string_append_printf(text, "\n%s:%s", table, *lines ? lines : " no row");
    }
    json_t *reason = job_reject(job, CODE_COUNTEREXAMPLE, "%s\n%s", text->str, assumption.result);
    json_copy_keys(reason, found,
                   (const char *[]){"hint", "guard", "rows", "output", "differences", "trials", NULL});
}

/* A candidate that is compared with a version that has assumptions needs them too. */
static void give_verdict(Job *job, const Task *task, const json_t *record)
{
    json_auto_t *assumptions =
        task->current->assumptions ? json_copy(task->current->assumptions) : json_array();
    size_t i;
    json_t *found;
    json_array_foreach (json_object_get(record, "found"), i, found) {
        if (!assumption_read(found).guard || job->settings->counterexamples.refuse_assumptions)
            refuse(job, found);
        else
            json_array_append(assumptions, found);
    }
    if (!job_failed(job))
        json_put(job->reply, "assumptions", assumptions);
    json_put(job->reply, "search", json_object_get(record, "search"));
    if (json_text(record, "doubt"))
        job_hint(
            job_warn(job, CODE_SEARCH_INCOMPLETE, "the search for counterexamples is incomplete: %s",
                     json_text(record, "doubt")),
            "the versions agree on today's rows. counterexamples.search_seconds and .tables are the budget.");
}

static json_t *record_of(const Search *search)
{
    Subject *subject = search->subject;
    json_t *tables = json_array();
    EACH (Pair, pair, search->tried)
        json_array_append_new(tables, json_pack("{ss* ss* sb ss}", "current", pair->trials[0], "candidate",
                                                pair->trials[1], "careful", pair->careful, "result",
                                                PAIR_RESULT_NAMES[pair->result]));
    const char *doubt =
        search->doubt || !search->left
            ? search->doubt
            : SQL("the budget ran out with %u of %u changes untried", search->left, search->changes);
    return json_pack("{s{si si si sI} ss* so si so}", "search", "tables", (int)search->tried->len, "changes",
                     (int)search->changes, "untried", (int)search->left, "seed",
                     (json_int_t)subject->settings->counterexamples.seed, "doubt", doubt, "tables", tables,
                     "first_found", (int)search->first_found, "found", assumptions_from(search));
}

static json_t *search_afresh(Job *job, const Task *task, Pairs *pairs)
{
    double seconds = job->settings->counterexamples.search_seconds;
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    g_autoptr(Plan) plan = plan_load(job);
    g_autoptr(Db) db = db_new(job->settings);
    /* What is under way at the deadline gets a little longer, and is then cut off. */
    gint64 cut_off = deadline + (gint64)(seconds * GRACE * G_USEC_PER_SEC);
    db->seconds = MIN(db->seconds, MAX(seconds / 3, 1));
    pairs_end_by(pairs, cut_off);
    g_autoptr(Subject) subject = subject_load(db, task, plan->relations, cut_off);
    pairs_keep_jails(pairs);
    Search search = {.misled = TRUE};
    while (subject && search.misled) {
        search = (Search){.job = job, .subject = subject, .pairs = pairs, .deadline = deadline};
        search_run(&search);
    }
    if (!subject || subject->lost)
        db_report(job, db, NULL, NULL);
    return !subject || job_failed(job) ? NULL : record_of(&search);
}

/* Only what both scripts showed can be shown again. */
static gboolean repeats(Pairs *pairs, const json_t *record)
{
    size_t i;
    json_t *table;
    json_array_foreach (json_object_get(record, "tables"), i, table) {
        Pair pair = {{json_text(table, "current"), json_text(table, "candidate")},
                     .careful = json_flag(table, "careful")};
        PairResult recorded = json_choice(table, "result", PAIR_RESULT_NAMES, PAIR_RESULTS);
        if (recorded == PAIR_UNUSABLE || !pair.trials[1])
            continue;
        pair_judge(pairs, &pair);
        if (pair.result != recorded)
            return FALSE;
    }
    return TRUE;
}

static void tidy(const Pairs *pairs, const json_t *record)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    size_t i;
    json_t *found;
    json_array_foreach (json_object_get(record, "found"), i, found) {
        list_add(kept, json_text(assumption_read(found).trials, "current"));
        list_add(kept, json_text(assumption_read(found).trials, "candidate"));
    }
    g_ptr_array_add(kept, NULL);
    pairs_tidy(pairs, (const char *const *)kept->pdata);
}

static void refute(Job *job)
{
    if (!jobdir_has_stage(job->kind, job->settings, JOB_SEARCH_STAGE))
        return;
    g_autoptr(Task) task = task_load(job);
    g_autofree char *path = job_path(job, JOB_SEARCH);
    g_autoptr(Pairs) pairs = pairs_new(job, task);
    gboolean is_replay = file_exists(path);
    json_auto_t *record = is_replay ? job_read(job, JOB_SEARCH) : search_afresh(job, task, pairs);
    if (is_replay && !repeats(pairs, record) && !job_failed(job))
        job_reject(job, CODE_NOT_COMPARED,
                   "the scripts do not agree and differ on the made-up tables as " JOB_SEARCH " records");
    tidy(pairs, record);
    if (job_failed(job))
        return;
    job_write(job, JOB_SEARCH, record);
    give_verdict(job, task, record);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "refute",
                    "Looks for rows on which a candidate would differ from the current version.", refute);
}
