/* Connecting, and beginning the transaction. */
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "core/job/resident.h"
#include "postgres/db/problem.h"

/* These are set with SET LOCAL because a pooler refuses connection options. Without synchronize_seqscans,
 * every scan starts at the table's first page, so that two queries see its rows in the same order. JIT is off
 * because compiling takes longer than most queries do. */
static const char BEGIN[] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
                            "SET LOCAL DateStyle = 'ISO, MDY';"
                            "SET LOCAL IntervalStyle = postgres;"
                            "SET LOCAL extra_float_digits = 1;"
                            "SET LOCAL standard_conforming_strings = on;"
                            "SET LOCAL client_min_messages = error;"
                            "SET LOCAL synchronize_seqscans = off;"
                            "SET LOCAL jit = off;";

/* Makes the server stop a query when the stage that sent it has died. A server on Windows refuses this
 * setting. */
static const char WATCH_CLIENT[] = "SET LOCAL client_connection_check_interval = 200;";

/* Lists the relations that we have locked and that were truncated or rewritten after the snapshot was taken.
 * The snapshot would show such a relation as empty. This works because pg_class is read as of the snapshot,
 * while pg_relation_filenode() reads the catalog as it is now. */
static const char REWRITTEN[] =
    "SELECT l.relation::pg_catalog.regclass FROM pg_catalog.pg_locks l"
    " LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation"
    " WHERE l.pid = pg_catalog.pg_backend_pid() AND l.locktype = 'relation'"
    " AND (c.oid IS NULL OR c.relfilenode NOT IN (0, COALESCE(pg_catalog.pg_relation_filenode(c.oid), 0)))";

/* Takes the snapshot. It selects now(), and any role with a superuser's powers that the login is or can
 * become. */
static const char SNAPSHOT[] =
    "SELECT pg_catalog.to_char(pg_catalog.now() AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"'),"
    " (SELECT rolname FROM pg_catalog.pg_roles WHERE pg_catalog.pg_has_role(session_user, oid, 'MEMBER')"
    "  AND (rolsuper OR rolname IN ('pg_execute_server_program', 'pg_read_server_files', "
    "'pg_write_server_files'))"
    "  ORDER BY rolname <> session_user LIMIT 1)";

Db *db_new(const Settings *settings)
{
    Db *db = g_new(Db, 1);
    *db = (Db){.settings = settings, .seconds = settings->database.query_seconds, .stop = -1};
    return db;
}

/* The connection that a resident stage keeps from one job to the next. */
static struct {
    PGconn *connection;
    char *conninfo;
} spare;

static void close_spare(void)
{
    g_clear_pointer(&spare.connection, PQfinish);
}

static void keep_spare(Db *db)
{
    PGTransactionStatusType state = PQtransactionStatus(db->connection);
    if (db->snapshot || (state != PQTRANS_INTRANS && state != PQTRANS_INERROR) ||
        db->problem.outcome > OUTCOME_REJECT || !db_command(db, "ROLLBACK") || !db_command(db, "DISCARD ALL"))
        return;
    if (!spare.conninfo)
        atexit(close_spare);
    close_spare();
    g_free(spare.conninfo);
    spare.conninfo = g_strdup(db->settings->database.conninfo);
    spare.connection = g_steal_pointer(&db->connection);
}

/* An idle connection with something to read has been closed by the server. */
static PGconn *take_spare(const char *conninfo)
{
    if (spare.connection &&
        (!g_str_equal(conninfo, spare.conninfo) ||
         poll(&(struct pollfd){.fd = PQsocket(spare.connection), .events = POLLIN}, 1, 0)))
        close_spare();
    return spare.connection ? g_steal_pointer(&spare.connection) : NULL;
}

void db_free(Db *db)
{
    if (resident_line() >= 0)
        keep_spare(db);
    PQfinish(db->connection);
    problem_clear(&db->problem);
    g_free(db->snapshot_time);
    g_free(db->sql);
    g_free(db);
}

/* The connection string is checked beforehand because libpq's own error would quote it, password included. */
static gboolean is_valid_conninfo(const char *conninfo)
{
    if (!strchr(conninfo, '=') && !strstr(conninfo, "://"))
        return TRUE; /* a database's name */
    PQconninfoOption *options = PQconninfoParse(conninfo, NULL);
    gboolean readable = options != NULL;
    PQconninfoFree(options);
    return readable;
}

static void ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *message)
{
}

/* Repeats a refused login to learn its SQLSTATE. libpq shows that only in verbose messages, which cannot be
 * turned on before the first try. */
static gboolean log_in_again(Db *db)
{
    g_autofree char *message = g_strdup(PQerrorMessage(db->connection));
    PQsetErrorVerbosity(db->connection, PQERRORS_VERBOSE);
    PQreset(db->connection);
    PQsetErrorVerbosity(db->connection, PQERRORS_DEFAULT);
    return PQstatus(db->connection) == CONNECTION_OK || problem_from_login(db, message);
}

static gboolean log_in(Db *db)
{
    const char *conninfo = db->settings->database.conninfo;
    if (!db->snapshot && (db->connection = take_spare(conninfo)))
        return TRUE;
    if (!is_valid_conninfo(conninfo))
        return problem_set(db, OUTCOME_FAULT, CODE_DATABASE_SETTINGS,
                           "[database] conninfo is not a libpq connection string, such as "
                           "\"host=db.example.com dbname=shop user=assay_reader\"");
    g_autofree char *timeout = g_strdup_printf("%.0f", ceil(db->settings->database.connect_seconds));
    /* The connection string overrides what comes before it. */
    const char *keys[] = {"connect_timeout", "fallback_application_name", "dbname", "client_encoding", NULL};
    const char *values[] = {timeout, "assay", conninfo, "UTF8", NULL};
    g_autoptr(GTimer) timer = g_timer_new();
    db->connection = PQconnectdbParams(keys, values, TRUE);
    gboolean timed_out = g_timer_elapsed(timer, NULL) >= db->settings->database.connect_seconds;
    if (PQstatus(db->connection) != CONNECTION_OK && !timed_out && !log_in_again(db))
        return FALSE;
    if (PQstatus(db->connection) != CONNECTION_OK || PQsetnonblocking(db->connection, TRUE) != 0)
        return problem_from_connection(db);
    PQsetNoticeProcessor(db->connection, ignore_notice, NULL);
    return TRUE;
}

static gboolean refuse_role(Db *db, const char *role)
{
    const char *user = PQuser(db->connection);
    if (g_str_equal(role, user))
        problem_set(db, OUTCOME_FAULT, CODE_SUPERUSER_REFUSED,
                    "the database role \"%s\" is a superuser, and requests' SQL must not run as one", user);
    else
        problem_set(
            db, OUTCOME_FAULT, CODE_SUPERUSER_REFUSED,
            "the database role \"%s\" can act as \"%s\", which has a superuser's powers, and requests' "
            "SQL must not run with them",
            user, role);
    db->problem.hint = g_strdup("make a role that can only read, and put user=assay_reader in [database] "
                                "conninfo:\n"
                                "  CREATE ROLE assay_reader LOGIN;\n"
                                "  GRANT USAGE ON SCHEMA public TO assay_reader;\n"
                                "  GRANT SELECT ON ALL TABLES IN SCHEMA public TO assay_reader;\n"
                                "Or accept the risk with allow_superuser = true under [database].");
    return FALSE;
}

static void append_search_path(Db *db, GString *script)
{
    const char *path = db->settings->database.search_path;
    char *literal = *path ? PQescapeLiteral(db->connection, path, strlen(path)) : NULL;
    if (literal)
        g_string_append_printf(script, ", pg_catalog.set_config('search_path', %s, true)", literal);
    PQfreemem(literal);
}

/* The optional steps in beginning a transaction. If the server refuses one, we begin again without it. */
typedef struct {
    gboolean watch_client;
    /* Whether to use LOCK TABLE, which is the only way to lock a table before the snapshot is taken. It works
     * only on tables and views, and needs the right to read all of each table, even one behind a view.
     * Without it, a SELECT takes the locks. */
    gboolean lock_first;
} BeginOptions;

/* A zone's name has been checked (see naming.h), and so has no quote. */
static char *zone_statement(const char *timezone)
{
    return g_strdup_printf("SET LOCAL TimeZone = '%s';", timezone ? timezone : "UTC");
}

gboolean db_set_timezone(Db *db, const char *timezone)
{
    g_autofree char *statement = zone_statement(timezone);
    return g_strcmp0(PQparameterStatus(db->connection, "TimeZone"), timezone ? timezone : "UTC") == 0 ||
           db_command(db, statement);
}

static PGresult *try_begin(Db *db, const json_t *relations, BeginOptions options)
{
    g_autofree char *zone = zone_statement(db->settings->database.timezone);
    g_autoptr(GString) script = g_string_append(g_string_new(BEGIN), zone);
    if (db->snapshot)
        g_string_append_printf(script, "SET TRANSACTION SNAPSHOT '%s';", db->snapshot);
    g_string_append_printf(script, "%sSET LOCAL lock_timeout = %.0f;",
                           options.watch_client ? WATCH_CLIENT : "",
                           ceil(db->settings->database.lock_seconds * 1000));
    /* The locks are taken before the statement time limit is set, so that waiting for a lock does not count
     * against it. */
    size_t i;
    json_t *relation;
    json_array_foreach (relations, i, relation)
        g_string_append_printf(
            script, options.lock_first ? "LOCK TABLE %s IN ACCESS SHARE MODE;" : "SELECT FROM %s LIMIT 0;",
            json_string_value(relation));
    g_string_append_printf(script, "%s, pg_catalog.set_config('statement_timeout', '%.0f', true)", SNAPSHOT,
                           ceil(db->seconds * 1000));
    append_search_path(db, script);
    return db_script(db, script->str);
}

/* Turns off the option that the last error's SQLSTATE points to. Returns FALSE if there is none to turn
 * off. */
static gboolean drop_refused_part(const Db *db, BeginOptions *options)
{
    static const char *const BAD_SETTING[] = {"22023", "42704", NULL}, *const CANNOT_LOCK[] = {"42501",
                                                                                               "42809", NULL};
    gboolean *part = g_strv_contains(BAD_SETTING, db->problem.sqlstate)   ? &options->watch_client
                     : g_strv_contains(CANNOT_LOCK, db->problem.sqlstate) ? &options->lock_first
                                                                          : NULL;
    if (!part || !*part)
        return FALSE;
    *part = FALSE;
    return TRUE;
}

static gboolean check_not_rewritten(Db *db)
{
    g_autoptr(PGresult) result = db_script(db, REWRITTEN);
    return result &&
           (PQntuples(result) == 0 ||
            problem_set(db, OUTCOME_RETRY, CODE_TABLE_LOCKED,
                        "%s was truncated or rewritten as the transaction began", PQgetvalue(result, 0, 0)));
}

/* Returns the row of SNAPSHOT. */
static PGresult *open_transaction(Db *db, const json_t *relations)
{
    BeginOptions options = {.watch_client = TRUE, .lock_first = TRUE};
    g_autoptr(PGresult) result = NULL;
    while (!(result = try_begin(db, relations, options))) {
        if (!drop_refused_part(db, &options) || !db_command(db, "ROLLBACK"))
            return NULL;
        problem_clear(&db->problem);
    }
    return options.lock_first || check_not_rewritten(db) ? g_steal_pointer(&result) : NULL;
}

gboolean db_begin(Db *db, const json_t *relations)
{
    if (!log_in(db))
        return FALSE;
    g_autoptr(PGresult) result = open_transaction(db, relations);
    if (!result) {
        /* None of the request's SQL has run yet, so the request is to blame only if a table that it reads is
         * gone. */
        if (db->problem.outcome == OUTCOME_REJECT && !g_str_has_prefix(db->problem.sqlstate, "42P"))
            db->problem.outcome = OUTCOME_FAULT;
        return FALSE;
    }
    if (!PQgetisnull(result, 0, 1) && !db->settings->database.allow_superuser)
        return refuse_role(db, PQgetvalue(result, 0, 1));
    db->snapshot_time = g_strdup(PQgetvalue(result, 0, 0));
    return TRUE;
}

Db *db_open(const Settings *settings, GError **error)
{
    g_autoptr(Db) db = db_new(settings);
    if (db_begin(db, NULL))
        return g_steal_pointer(&db);
    db_fail(db, error);
    return NULL;
}

void db_record(Job *job, const Db *db)
{
    const PGconn *connection = db->connection;
    if (!connection)
        return;
    json_t *database = json_object();
    json_put_text(database, "name", PQdb(connection));
    json_put_text(database, "host", PQhost(connection));
    json_put_text(database, "port", PQport(connection));
    json_put_text(database, "user", PQuser(connection));
    json_put_text(database, "server_version", PQparameterStatus(connection, "server_version"));
    json_object_set_new(job->record, "database", database);
    json_put_text(job->record, "snapshot_time", db->snapshot_time);
}
