#include "postgres/db/problem.h"

#include <string.h>

#include "postgres/sql/tokens.h"

/* What each SQLSTATE prefix means. The first match wins, and any other state is the SQL's fault.
 *
 * PostgreSQL gives 08P01 for a $1 that has no value. PgBouncer gives it too, and is_about_session() tells the
 * two apart. */
static const struct {
    const char *prefix;
    Outcome outcome;
    Code code;
} STATES[] = {
    {"08P01", OUTCOME_REJECT, CODE_SQL_ERROR},           {"08", OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE},
    {"25006", OUTCOME_REJECT, CODE_SQL_NOT_READ_ONLY},   {"25P03", OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE},
    {"25P04", OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE}, {"28", OUTCOME_FAULT, CODE_DATABASE_SETTINGS},
    {"40", OUTCOME_RETRY, CODE_DATABASE_BUSY},           {"42501", OUTCOME_REJECT, CODE_PERMISSION_DENIED},
    {"42703", OUTCOME_REJECT, CODE_MISSING_COLUMN},      {"42P01", OUTCOME_REJECT, CODE_UNKNOWN_TABLE},
    {"53400", OUTCOME_REJECT, CODE_SQL_ERROR}, /* temp_file_limit */
    {"53", OUTCOME_RETRY, CODE_DATABASE_BUSY},           {"55P03", OUTCOME_RETRY, CODE_TABLE_LOCKED},
    {"57", OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE},    {"58", OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE},
    {"72", OUTCOME_RETRY, CODE_DATABASE_BUSY},           {"XX001", OUTCOME_FAULT, CODE_DATABASE_DAMAGED},
    {"XX002", OUTCOME_FAULT, CODE_DATABASE_DAMAGED},
};

void problem_clear(DbProblem *problem)
{
    g_free(problem->message);
    g_free(problem->hint);
    *problem = (DbProblem){0};
}

gboolean problem_set(Db *db, Outcome outcome, Code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strchomp(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    problem_clear(&db->problem);
    db->problem = (DbProblem){.outcome = outcome, .code = code, .message = message};
    return FALSE;
}

/* Whether a login failed because of the settings, so that waiting cannot help. PostgreSQL translates its
 * messages, so we go by the SQLSTATE: a refused role or password, no such database, no right to connect, or a
 * bad option. In two cases we must go by the words. libpq gives no SQLSTATE, and PgBouncer gives 08P01 for
 * nearly everything, though always in English. */
static gboolean blames_settings(const char *state, const char *message)
{
    if (state && !g_str_equal(state, "08P01"))
        return g_regex_match_simple("^(28|3D|42|22)", state, 0, 0);
    return g_regex_match_simple(
        "auth(entication)? failed|login rejected|no such (database|user)|pg_hba\\.conf|"
        "does not exist|invalid .* value|unsupported startup parameter",
        message, G_REGEX_RAW, 0);
}

static gboolean problem_with_session(Db *db, const char *state, const char *words)
{
    /* Until the login is over, a server speaks in its own encoding. */
    g_autofree char *valid = g_utf8_make_valid(words, -1);
    g_autoptr(GString) message = g_string_new(valid);
    g_string_replace(message, "\n\t", "\n", 0);
    if (!PQconnectionNeedsPassword(db->connection) && !blames_settings(state, message->str))
        return problem_set(db, OUTCOME_RETRY, CODE_DATABASE_UNAVAILABLE, "the database is not answering: %s",
                           message->str);
    problem_set(db, OUTCOME_FAULT, CODE_DATABASE_SETTINGS, "cannot log in to the database: %s", message->str);
    db->problem.hint = g_strdup("check [database] conninfo in assay.conf. A password goes in ~/.pgpass.");
    return FALSE;
}

gboolean problem_from_connection(Db *db)
{
    return problem_with_session(db, NULL, PQerrorMessage(db->connection));
}

gboolean problem_from_login(Db *db, const char *message)
{
    g_autoptr(GRegex) pattern = g_regex_new(":  ([0-9][0-9A-Z]{4}): ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gboolean found = g_regex_match(pattern, PQerrorMessage(db->connection), 0, &match);
    g_autofree char *state = found ? g_match_info_fetch(match, 1) : NULL;
    return problem_with_session(db, state, message);
}

/* An error that ends the session is not the statement's fault. Nor is a pooler's 08P01, which unlike
 * PostgreSQL's names no source file. */
static gboolean is_about_session(const PGresult *result, const char *state)
{
    return g_strcmp0(PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED), "FATAL") == 0 ||
           (g_str_equal(state, "08P01") && !PQresultErrorField(result, PG_DIAG_SOURCE_FILE));
}

static gboolean problem_from_timeout(Db *db)
{
    problem_set(db, OUTCOME_REJECT, CODE_QUERY_TIMEOUT, "it ran past its time limit of %g s", db->seconds);
    const char *setting =
        db->seconds == db->settings->database.query_seconds ? "query_seconds" : "count_seconds";
    db->problem.hint = g_strdup_printf("make the query cheaper, or have [database] %s raised.", setting);
    return FALSE;
}

/* `position` counts characters of the whole statement, from 1. */
static void locate(Db *db, const char *position)
{
    gint64 before = position && db->sql ? g_ascii_strtoll(position, NULL, 10) - 1 - db->sql_character : -1;
    if (before >= 0 && before <= g_utf8_strlen(db->sql, -1))
        tokens_locate(db->sql, before, &db->problem.line, &db->problem.column);
}

gboolean problem_from_result(Db *db, const PGresult *result)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!state)
        return problem_from_connection(db);
    /* Our time limit and an operator's cancel have the same SQLSTATE, so the elapsed time tells them
     * apart. */
    if (g_str_equal(state, "57014") &&
        (double)(g_get_monotonic_time() - db->sent_at) >= (db->seconds - 0.001) * G_USEC_PER_SEC)
        return problem_from_timeout(db);

    size_t i = 0;
    while (i < G_N_ELEMENTS(STATES) && !g_str_has_prefix(state, STATES[i].prefix))
        i++;
    gboolean known = i < G_N_ELEMENTS(STATES);
    Outcome outcome = known ? STATES[i].outcome : OUTCOME_REJECT;
    if (outcome == OUTCOME_REJECT && is_about_session(result, state))
        return problem_with_session(db, state, PQresultErrorMessage(result));
    const char *lead = g_str_equal(state, "55P03") ? "waiting for a locked table: "
                       : outcome == OUTCOME_RETRY  ? "the database cannot answer now: "
                                                   : "";
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
    problem_set(db, outcome, known ? STATES[i].code : CODE_SQL_ERROR, "%s%.2000s\n%.2000s", lead,
                PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY), detail ? detail : "");
    db->problem.hint = g_strdup(PQresultErrorField(result, PG_DIAG_MESSAGE_HINT));
    g_strlcpy(db->problem.sqlstate, state, sizeof db->problem.sqlstate);
    locate(db, PQresultErrorField(result, PG_DIAG_STATEMENT_POSITION));
    return FALSE;
}

static json_t *reject(Job *job, const DbProblem *problem, const char *filename, const char *data)
{
    g_autoptr(GString) subject = g_string_new(filename ? "the query for " : "a query");
    g_string_append(subject, filename ? filename : "");
    g_string_append_printf(subject, " fails%s%s", data ? " on " : "", data ? data : "");
    if (problem->line)
        g_string_append_printf(subject, " at line %d, column %d", problem->line, problem->column);
    json_t *note = job_reject(job, problem->code, "%s: %s", subject->str, problem->message);
    return job_locate(note, filename, problem->line, problem->column);
}

json_t *db_report(Job *job, const Db *db, const char *filename, const char *data)
{
    const DbProblem *problem = &db->problem;
    json_t *note = problem->outcome == OUTCOME_REJECT ? reject(job, problem, filename, data)
                   : problem->outcome == OUTCOME_RETRY
                       ? job_wait(job, problem->code, "%s", problem->message)
                       : job_fault(job, problem->code, "%s", problem->message);
    json_put_text(note, "hint", problem->hint);
    json_put_text(note, "sqlstate", *problem->sqlstate ? problem->sqlstate : NULL);
    return note;
}

gboolean db_fail(const Db *db, GError **error)
{
    const DbProblem *problem = &db->problem;
    g_set_error(error, ASSAY_ERROR, (int)problem->outcome, "%s%s%s", problem->message,
                problem->hint ? "\nhint: " : "", problem->hint ? problem->hint : "");
    return FALSE;
}
