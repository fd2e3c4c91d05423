#include "stages/fetch/helpers.h"

#include <sys/eventfd.h>

#include "postgres/db/measure.h"

/* The lowest planner cost at which a query gets a session of its own. It stands for some tens of
 * milliseconds, where logging in takes a few. */
static const double WORTH_A_SESSION = 5000;

typedef struct {
    Helpers *all;
    Db *db;
    GThread *thread;
} Helper;

struct Helpers {
    const json_t *relations;
    char *snapshot;
    Fd stop;
    GPtrArray *helpers;
    GMutex mutex; /* guards `offered`, `running` and Query.taken */
    GCond ended;
    GPtrArray *offered, *running; /* of Query */
};

/* Finds out whether the query might give other rows in a helper's session. Sessions that share a snapshot do
 * not share now(), nor a foreign server's snapshot.
 *
 * Both the plan and the SQL are searched. The plan shows what views and row policies call, but only the SQL
 * still has a string such as 'today'. Returns FALSE if the database could not be asked. */
static gboolean may_depend_on_session(Db *db, const char *sql, gboolean *depends)
{
    g_autofree char *plan = measure_plan_text(db, sql);
    g_autoptr(PGresult) answer =
        plan ? db_query_file(db, "stages/fetch/session_bound.sql", (const char *[]){plan, sql, NULL}) : NULL;
    *depends = !answer || *PQgetvalue(answer, 0, 0) == 't';
    return answer != NULL;
}

/* Lists the queries that helpers may take. The first costly one is left for the stage's own session. A query
 * that cannot be planned ends the list, and the stage reports the error when it runs that query. */
static void offer_queries(Helpers *all, Db *db, const GPtrArray *queries)
{
    gboolean first = TRUE, depends;
    for (guint i = 0; i < queries->len; i++) {
        Query *query = queries->pdata[i];
        Estimate estimate;
        if (!measure_estimate(db, query->spec.sql, &estimate))
            return;
        if (estimate.cost < WORTH_A_SESSION)
            continue;
        if (!first && !may_depend_on_session(db, query->spec.sql, &depends))
            return;
        if (!first && !depends)
            g_ptr_array_add(all->offered, query);
        first = FALSE;
    }
}

static Query *take_last(Helpers *all)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->mutex);
    if (!all->offered->len)
        return NULL;
    Query *query = g_ptr_array_steal_index(all->offered, all->offered->len - 1);
    query->taken = TRUE;
    g_ptr_array_add(all->running, query);
    return query;
}

static gpointer help(gpointer data)
{
    Helper *helper = data;
    Helpers *all = helper->all;
    gboolean usable = db_begin(helper->db, all->relations);
    for (Query *query; usable && (query = take_last(all));) {
        query_run(query, helper->db);
        usable = query->input->status == EXPORT_DONE;
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->mutex);
        g_ptr_array_remove(all->running, query);
        g_cond_broadcast(&all->ended);
    }
    return NULL;
}

static void helper_free(gpointer data)
{
    Helper *helper = data;
    db_free(helper->db);
    g_free(helper);
}

static void start_helper(Helpers *all, const Settings *settings)
{
    Helper *helper = g_new(Helper, 1);
    *helper = (Helper){.all = all, .db = db_new(settings)};
    helper->db->snapshot = all->snapshot;
    helper->db->stop = all->stop;
    helper->thread = g_thread_new("fetch", help, helper);
    g_ptr_array_add(all->helpers, helper);
}

/* Chooses the helpers' queries, and exports the snapshot if there are any. Choosing needs a savepoint, in
 * case a query cannot be planned. It is released again, since PostgreSQL exports no snapshot under a
 * savepoint. */
static gboolean export_snapshot(Helpers *all, Db *db, const GPtrArray *queries)
{
    if (!db_mark(db))
        return FALSE;
    offer_queries(all, db, queries);
    if (!db_recover(db) || !db_command(db, "RELEASE mark"))
        return FALSE;
    if (!all->offered->len)
        return TRUE;
    g_autoptr(PGresult) exported = db_script(db, "SELECT pg_catalog.pg_export_snapshot()");
    all->snapshot = exported ? g_strdup(PQgetvalue(exported, 0, 0)) : NULL;
    return exported != NULL;
}

Helpers *helpers_start(Db *db, const json_t *relations, const GPtrArray *queries, guint most)
{
    Helpers *all = g_new(Helpers, 1);
    *all = (Helpers){.relations = relations,
                     .stop = eventfd(0, EFD_CLOEXEC),
                     .helpers = g_ptr_array_new_with_free_func(helper_free),
                     .offered = g_ptr_array_new(),
                     .running = g_ptr_array_new()};
    g_mutex_init(&all->mutex);
    g_cond_init(&all->ended);
    if (most && queries->len > 1 && all->stop >= 0 && !export_snapshot(all, db, queries)) {
        helpers_free(all);
        return NULL;
    }
    for (guint count = MIN(most, all->offered->len); count > 0; count--)
        start_helper(all, db->settings);
    return all;
}

gboolean helpers_take(Helpers *all, Query *query)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->mutex);
    while (g_ptr_array_find(all->running, query, NULL))
        g_cond_wait(&all->ended, &all->mutex);
    g_ptr_array_remove(all->offered, query);
    gboolean was_free = !query->taken;
    query->taken = TRUE;
    return was_free;
}

void helpers_stop(Helpers *all)
{
    eventfd_write(all->stop, 1);
    for (guint i = 0; i < all->helpers->len; i++) {
        Helper *helper = all->helpers->pdata[i];
        g_clear_pointer(&helper->thread, g_thread_join);
    }
}

void helpers_free(Helpers *all)
{
    helpers_stop(all);
    g_ptr_array_unref(all->helpers);
    g_ptr_array_unref(all->offered);
    g_ptr_array_unref(all->running);
    g_mutex_clear(&all->mutex);
    g_cond_clear(&all->ended);
    fd_close(all->stop);
    g_free(all->snapshot);
    g_free(all);
}
