#include "stages/fetch/guards.h"

#include "core/base/text.h"
#include "core/guards/assumption.h"
#include "core/guards/guard.h"
#include "stages/fetch/mapping.h"

enum {
    ROWS_SHOWN = 5,
    COLUMNS_SHOWN = 30,
    VALUE_WIDTH = 200
};

struct Guards {
    Fetcher *fetcher;
    const Task *task;
    GArray *list;       /* of RecipeGuard */
    GPtrArray *mapped;  /* each guard's SELECT, and then each scan's */
    GPtrArray *scan_of; /* for each guard, the Query that says whether it may select a row; may be NULL */
};

static const RecipeGuard *guard_at(const Guards *guards, guint index)
{
    return &g_array_index(guards->list, RecipeGuard, index);
}

static gboolean share_a_scan(const RecipeGuard *one, const RecipeGuard *other)
{
    return one == other ||
           (one->table && one->condition && other->condition && g_strcmp0(one->table, other->table) == 0);
}

/* The same text for all guards that share a scan. It gives one row if any of them does. With no LIMIT, the
 * planner prices the whole scan, which is what a guard that holds takes. */
static char *scan_sql(const Guards *guards, const RecipeGuard *guard)
{
    if (!guard->table || !guard->condition)
        return g_strdup(guard->sql);
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "SELECT FROM %s WHERE false", guard->table);
    for (guint i = 0; i < guards->list->len; i++)
        if (share_a_scan(guard, guard_at(guards, i)))
            g_string_append_printf(sql, " OR (%s\n)", guard_at(guards, i)->condition);
    return g_string_free(sql, FALSE);
}

/* A screening pass publishes nothing. */
static GArray *list_guards(const Fetcher *fetcher, const Task *task)
{
    GArray *list = recipe_guards(task->recipe);
    return fetcher->plan->screening ? g_array_set_size(list, 0) : list;
}

Guards *guards_plan(Fetcher *fetcher, const Task *task)
{
    g_autoptr(Guards) guards = g_new(Guards, 1);
    *guards = (Guards){fetcher, task, list_guards(fetcher, task), .scan_of = g_ptr_array_new()};
    guint count = guards->list->len;
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < 2 * count; i++)
        g_ptr_array_add(statements, i < count ? g_strdup(guard_at(guards, i)->sql)
                                              : scan_sql(guards, guard_at(guards, i - count)));
    if (!count)
        return g_steal_pointer(&guards);
    if (!(guards->mapped = statements_map(fetcher->db, task, statements)))
        return NULL;
    for (guint i = count; i < 2 * count; i++) {
        g_autofree char *rows = guards->mapped->pdata[i];
        guards->mapped->pdata[i] =
            rows ? g_strdup_printf("SELECT 1 FROM (%s\n) AS guard HAVING pg_catalog.count(*) > 0", rows)
                 : NULL;
        g_ptr_array_add(guards->scan_of,
                        rows ? queries_add_unkept(fetcher->queries, fetcher->job,
                                                  plan_trial(fetcher->plan, fetcher->plan->result),
                                                  guards->mapped->pdata[i])
                             : NULL);
    }
    return g_steal_pointer(&guards);
}

void guards_free(Guards *guards)
{
    g_array_unref(guards->list);
    g_clear_pointer(&guards->mapped, g_ptr_array_unref);
    g_ptr_array_unref(guards->scan_of);
    g_free(guards);
}

static json_t *rows_of(const PGresult *result)
{
    json_t *rows = json_array();
    for (int i = 0; i < MIN(PQntuples(result), ROWS_SHOWN); i++) {
        json_t *row = json_object();
        for (int column = 0; column < MIN(PQnfields(result), COLUMNS_SHOWN); column++) {
            g_autofree char *value = text_one_line(PQgetvalue(result, i, column), VALUE_WIDTH);
            json_object_set_new(row, PQfname(result, column),
                                PQgetisnull(result, i, column) ? json_null() : json_from_text(value));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *note_guard(const Guards *guards, const RecipeGuard *guard, const char *what,
                          const char *detail)
{
    Job *job = guards->fetcher->job;
    const Plan *plan = guards->fetcher->plan;
    gboolean is_run = job->kind == REQUEST_RUN, is_check = guard->code == CODE_CHECK_FAILED;
    json_t *note = (is_run ? job_finding : job_reject)(
        job, guard->code, "%s %s on %s: %s\n%s", is_check ? "a check" : "an assumption", what,
        plan_trial(plan, plan->result)->data, guard->message, detail);
    json_put_text(note, "guard", guard->sql);
    if (!is_run)
        return job_hint(note, is_check ? "mend the rows or the check."
                                       : "mend the rows. If the recipe no longer needs the assumption, send "
                                         "it with \"assumptions\": [].");
    if (is_check)
        return job_hint(note, "mend the rows and run again, or publish this report with `assay accept %s`.",
                        job->id);
    return job_hint(note,
                    "the report may be wrong. Send a candidate that needs no assumption: %s `assay accept "
                    "%s` publishes this report as it is.",
                    guard->hint ? guard->hint : "", job->id);
}

/* FALSE when the session has failed. */
static gboolean show_rows(const Guards *guards, guint index)
{
    const RecipeGuard *guard = guard_at(guards, index);
    Db *db = guards->fetcher->db;
    const char *sql = guards->mapped->pdata[index];
    g_autofree char *after = g_strdup_printf(") AS guard LIMIT %d", ROWS_SHOWN + 1);
    const Plan *plan = guards->fetcher->plan;
    if (!db_set_timezone(db, plan_trial(plan, plan->result)->timezone))
        return FALSE;
    g_autoptr(PGresult) result = sql ? db_query_around(db, "SELECT * FROM (", sql, after) : NULL;
    if (!result) {
        if (sql && !db_recover(db))
            return FALSE;
        note_guard(guards, guard, "cannot be tested",
                   sql ? db->problem.message : "its SQL is not one read-only SELECT");
    } else if (PQntuples(result)) {
        json_auto_t *rows = rows_of(result);
        g_autofree char *lines = rows_describe(rows);
        g_autofree char *detail =
            g_strconcat("it selects:", lines, PQntuples(result) > ROWS_SHOWN ? "\n  and more" : "", NULL);
        json_put(note_guard(guards, guard, guard->code == CODE_CHECK_FAILED ? "fails" : "is broken", detail),
                 "rows", rows);
    }
    return TRUE;
}

/* A scan that finds a row, or fails, does not say for which guard. So each of those then runs alone. */
void guards_check(Guards *guards)
{
    Fetcher *fetcher = guards->fetcher;
    gboolean alive = TRUE;
    for (guint i = 0; i < guards->list->len && alive; i++) {
        Query *scan = guards->scan_of->pdata[i];
        if (scan && helpers_take(fetcher->helpers, scan)) {
            query_run(scan, fetcher->db);
            alive = scan->input->status == EXPORT_DONE || db_abandon(fetcher->db);
        }
        if (alive && (!scan || scan->input->status != EXPORT_DONE || scan->input->rows[ROWS_AS_SENT]))
            alive = show_rows(guards, i);
    }
    if (!alive)
        db_report(fetcher->job, fetcher->db, NULL, NULL);
}
