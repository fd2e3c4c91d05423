/* Runs statements. We keep a deadline of our own, since statement_timeout cannot end a wait for a server that
 * no longer answers. */
#include <errno.h>
#include <math.h>
#include <poll.h>

#include "core/base/install.h"
#include "postgres/db/problem.h"

static gboolean time_is_up(Db *db)
{
    return problem_set(
        db, OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE,
        "the database is not answering: a statement is still open after its time limit of %g s", db->seconds);
}

gboolean db_await(Db *db)
{
    const Settings *settings = db->settings;
    double allowed = db->seconds + settings->database.lock_seconds + settings->database.connect_seconds;
    double left = allowed - (double)(g_get_monotonic_time() - db->sent_at) / G_USEC_PER_SEC;
    if (left <= 0)
        return time_is_up(db);
    int unsent = PQflush(db->connection);
    struct pollfd events[] = {{.fd = PQsocket(db->connection), .events = unsent ? POLLIN | POLLOUT : POLLIN},
                              {.fd = db->stop, .events = POLLIN}};
    if (unsent < 0 || events[0].fd < 0)
        return problem_from_connection(db);
    if (poll(events, G_N_ELEMENTS(events), (int)ceil(left * 1000)) < 0 && errno != EINTR)
        return problem_set(db, OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE, "cannot wait for the database: %s",
                           g_strerror(errno));
    if (events[1].revents)
        return problem_set(db, OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE, "the query was no longer needed");
    return PQconsumeInput(db->connection) || problem_from_connection(db);
}

static gboolean is_failure(const PGresult *result)
{
    return result && PQresultStatus(result) == PGRES_FATAL_ERROR;
}

PGresult *db_receive(Db *db)
{
    g_autoptr(PGresult) last = NULL;
    for (;;) {
        gboolean alive = TRUE;
        while (alive && PQisBusy(db->connection))
            alive = db_await(db);
        if (!alive && !is_failure(last))
            return NULL;
        g_autoptr(PGresult) next = alive ? PQgetResult(db->connection) : NULL;
        if (!next)
            break;
        if (PQresultStatus(next) == PGRES_COPY_OUT)
            return g_steal_pointer(&next);
        if (!is_failure(last)) {
            PQclear(last);
            last = g_steal_pointer(&next);
        }
    }
    if (last && !is_failure(last))
        return g_steal_pointer(&last);
    problem_from_result(db, last);
    return NULL;
}

static void start(Db *db, const char *before, const char *sql)
{
    g_free(db->sql);
    db->sql = g_strdup(sql);
    db->sql_character = g_utf8_strlen(before, -1);
    db->sent_at = g_get_monotonic_time();
}

static PGresult *finish(Db *db, gboolean sent)
{
    if (sent)
        return db_receive(db);
    problem_from_connection(db);
    return NULL;
}

PGresult *db_script(Db *db, const char *statements)
{
    start(db, "", NULL);
    return finish(db, PQsendQuery(db->connection, statements));
}

gboolean db_command(Db *db, const char *statements)
{
    g_autoptr(PGresult) result = db_script(db, statements);
    return result != NULL;
}

PGresult *db_query(Db *db, const char *statement, const char *const *parameters)
{
    int count = parameters ? (int)g_strv_length((char **)parameters) : 0;
    start(db, "", NULL);
    return finish(db, PQsendQueryParams(db->connection, statement, count, NULL, parameters, NULL, NULL, 0));
}

PGresult *db_query_file(Db *db, const char *file, const char *const *parameters)
{
    g_autofree char *path = install_data(file), *statement = NULL;
    g_autoptr(GError) error = NULL;
    if (g_file_get_contents(path, &statement, NULL, &error))
        return db_query(db, statement, parameters);
    problem_set(db, OUTCOME_FAULT, CODE_INSTALL_DAMAGED, "%s", error->message);
    return NULL;
}

gboolean db_send(Db *db, const char *before, const char *sql, const char *after)
{
    g_autofree char *statement = g_strconcat(before, sql, "\n", after, NULL);
    start(db, before, sql);
    /* Unlike PQsendQuery(), this takes one statement only. */
    return PQsendQueryParams(db->connection, statement, 0, NULL, NULL, NULL, NULL, 0) ||
           problem_from_connection(db);
}

PGresult *db_query_around(Db *db, const char *before, const char *sql, const char *after)
{
    return db_send(db, before, sql, after) ? db_receive(db) : NULL;
}

PGresult *db_describe(Db *db, const char *sql)
{
    start(db, "", sql);
    g_autoptr(PGresult) prepared = finish(db, PQsendPrepare(db->connection, "", sql, 0, NULL));
    return prepared ? finish(db, PQsendDescribePrepared(db->connection, "")) : NULL;
}

gboolean db_mark(Db *db)
{
    return db_command(db, "SAVEPOINT mark");
}

gboolean db_set_seconds(Db *db, double seconds)
{
    if (seconds == db->seconds)
        return TRUE;
    /* A rollback to an older savepoint would undo the new limit, so a new savepoint is set after it. */
    g_autofree char *script =
        g_strdup_printf("SET LOCAL statement_timeout = %.0f; SAVEPOINT mark", ceil(seconds * 1000));
    db->seconds = seconds;
    return db_command(db, script);
}

/* If the cancel does not reach the server, the rows are read and dropped until the time limit ends the
 * query. */
static gboolean stop_copy(Db *db)
{
    char *row, complaint[256];
    PGcancel *cancel = PQgetCancel(db->connection);
    PQcancel(cancel, complaint, sizeof complaint);
    PQfreeCancel(cancel);
    for (int size; (size = PQgetCopyData(db->connection, &row, TRUE)) >= 0; PQfreemem(row))
        if (size == 0 && !db_await(db))
            return FALSE;
    PQclear(db_receive(db));
    problem_clear(&db->problem);
    return TRUE;
}

gboolean db_abandon(Db *db)
{
    return (PQtransactionStatus(db->connection) != PQTRANS_ACTIVE || stop_copy(db)) && db_recover(db);
}

gboolean db_recover(Db *db)
{
    return db->problem.outcome <= OUTCOME_REJECT && db_command(db, "ROLLBACK TO mark");
}
