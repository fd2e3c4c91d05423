/* One read-only session with PostgreSQL 14 or later. Nothing here waits for ever, and nothing is committed:
 * freeing the Db rolls back. A call that fails returns NULL or FALSE and leaves the cause in `problem`, for
 * db_report() or db_fail(). One Db serves one thread. */
#pragma once

#include <libpq-fe.h>

#include "core/job/job.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    Outcome outcome; /* REJECT: the SQL is to blame. RETRY: down, locked or busy. FAULT: set up wrongly */
    Code code;
    char *message;    /* never holds a password */
    char *hint;       /* may be NULL */
    char sqlstate[6]; /* empty when the server gave none */
    int line, column; /* in the request's SQL; 0 when unknown */
} DbProblem;

typedef struct {
    PGconn *connection;
    const Settings *settings;
    DbProblem problem;
    char *snapshot_time; /* now(), as ISO 8601 text, once db_begin() has passed */
    double seconds;      /* the time limit on one statement; may be changed before db_begin() */
    /* For a session that helps another to fetch, both are set before db_begin(). `snapshot` is the one that
     * the other session exported, and `stop` is a descriptor that ends any wait by becoming readable. For
     * other sessions they are NULL and -1. */
    const char *snapshot;
    int stop;

    gint64 sent_at;     /* when the current statement was sent, on the monotonic clock */
    char *sql;          /* the request's SQL within that statement, or NULL */
    long sql_character; /* how many characters of the statement come before `sql` */
} Db;

/* Does not connect yet. `settings` must outlive it. */
Db *db_new(const Settings *settings);
void db_free(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_free)

/* Connects, begins a READ ONLY REPEATABLE READ transaction under Assay's fixed session settings, locks
 * `relations` (Plan.relations, or NULL) against TRUNCATE, and takes the snapshot. That usually takes one
 * round trip. It refuses a role with a superuser's powers. */
gboolean db_begin(Db *db, const json_t *relations);

/* db_new() and db_begin() for a caller with no job. The error is an ASSAY_ERROR that ends in the hint. */
Db *db_open(const Settings *settings, GError **error);

/* Runs Assay's own statements, which may be several, and returns the last one's result. */
PGresult *db_script(Db *db, const char *statements);
gboolean db_command(Db *db, const char *statements);

/* Runs one statement. `parameters` are text, end in NULL, and may be NULL. */
PGresult *db_query(Db *db, const char *statement, const char *const *parameters);

/* The same for a statement in a data file, named by its path in the source tree. */
PGresult *db_query_file(Db *db, const char *file, const char *const *parameters);

/* Runs a request's `sql` between two pieces of ours, as one statement. A newline goes before `after`. */
PGresult *db_query_around(Db *db, const char *before, const char *sql, const char *after);

/* The names and types of the columns of a request's `sql`, which is not run. Table rights are not checked. */
PGresult *db_describe(Db *db, const char *sql);

/* db_query_around() in steps, for COPY: db_send(), then db_receive() gives PGRES_COPY_OUT, then
 * PQgetCopyData(async) with db_await() whenever that gives 0, and db_receive() again once it gives -1 or -2.
 * db_await() reads more input, and fails when the statement's time is up or the connection is lost. */
gboolean db_send(Db *db, const char *before, const char *sql, const char *after);
PGresult *db_receive(Db *db);
gboolean db_await(Db *db);

/* A failed statement aborts the transaction. To go on after one, call db_mark() beforehand, which sets a
 * savepoint. db_recover() rolls back to that savepoint, and may do so any number of times.
 *
 * db_recover() changes `problem` only if the rollback fails. If the problem was the database's fault and not
 * the SQL's, it returns FALSE without trying. */
gboolean db_mark(Db *db);
gboolean db_recover(Db *db);

/* db_recover(), but it first stops a COPY that is under way. */
gboolean db_abandon(Db *db);

/* Changes the time limit on each statement from now on. If the limit differs, it also calls db_mark(). */
gboolean db_set_seconds(Db *db, double seconds);

/* Changes the time zone until the next db_recover(). NULL is UTC. A session starts in the settings' zone. */
gboolean db_set_timezone(Db *db, const char *timezone);

/* Notes the database and the snapshot's time for the manifest, as far as db_begin() got. */
void db_record(Job *job, const Db *db);

/* Notes `problem` by job_wait(), job_fault() or job_reject(), and returns the note. `filename` is the input
 * whose query failed and `data` what it ran on (Trial.data); either may be NULL. */
json_t *db_report(Job *job, const Db *db, const char *filename, const char *data);

/* Sets an ASSAY_ERROR from `problem`, and returns FALSE. */
gboolean db_fail(const Db *db, GError **error);
