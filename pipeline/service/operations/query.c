/* The query operation: one SELECT, tried under the rules of a recipe's input, and recorded in history. */
#include <poll.h>
#include <string.h>

#include "core/job/reasons.h"
#include "core/spool/event.h"
#include "core/spool/jobdir.h"
#include "postgres/db/db.h"
#include "postgres/sql/query.h"
#include "service/operations/functions.h"

enum {
    DEFAULT_ROWS = 20,
    POLL_MS = 100,
};

static gpointer fail(const Db *db, GError **error)
{
    db_fail(db, error);
    return NULL;
}

/* The lint stage's checks of an input's SQL, with all their reasons in one error. */
static SqlQuery *check_query(const char *sql, GError **error)
{
    if (!g_utf8_validate(sql, -1, NULL))
        return refuse(error, OUTCOME_REJECT, "the query is not UTF-8 text");
    g_autoptr(SqlQuery) query = sql_parse(sql);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < query->problems->len; i++) {
        const SqlProblem *problem = &g_array_index(query->problems, SqlProblem, i);
        g_string_append(text, i ? "\n" : "");
        if (problem->line)
            g_string_append_printf(text, "line %d, column %d: ", problem->line, problem->column);
        g_string_append_printf(text, "%s (%s)", problem->message, code_name(problem->code));
        if (problem->hint)
            g_string_append_printf(text, "\nhint: %s", problem->hint);
    }
    return text->len ? refuse(error, OUTCOME_REJECT, "%s", text->str) : g_steal_pointer(&query);
}

/* db_query_around(), unless the call is cancelled first. The server then ends the statement as soon as the
 * connection closes. */
static PGresult *ask(Call *call, Db *db, const char *before, const char *sql, const char *after,
                     GError **error)
{
    if (!db_send(db, before, sql, after))
        return fail(db, error);
    struct pollfd answer = {.fd = PQsocket(db->connection), .events = POLLIN};
    for (int waited = POLL_MS; waited < db->seconds * 1000; waited += POLL_MS) {
        if (PQflush(db->connection) != 0 || poll(&answer, 1, POLL_MS) != 0)
            break;
        if (call->cancelled && g_atomic_int_get(call->cancelled))
            return refuse(error, OUTCOME_REJECT, "the query was cancelled");
        if (call->on_progress && waited % 1000 == 0)
            call->on_progress(call, "waiting for the database");
    }
    PGresult *result = db_receive(db);
    return result ? result : fail(db, error);
}

/* [{name, type}] */
static json_t *describe_columns(Db *db, const PGresult *rows, GError **error)
{
    g_autoptr(GString) oids = g_string_new("{");
    for (int i = 0; i < PQnfields(rows); i++)
        g_string_append_printf(oids, "%s%u", i ? "," : "", PQftype(rows, i));
    g_autoptr(PGresult) types =
        db_query(db, "SELECT pg_catalog.format_type(pg_catalog.unnest($1::oid[]), NULL)",
                 (const char *[]){g_string_append(oids, "}")->str, NULL});
    json_t *columns = types ? json_array() : fail(db, error);
    for (int i = 0; types && i < PQnfields(rows); i++)
        json_array_append_new(
            columns, json_pack("{ss ss}", "name", PQfname(rows, i), "type", PQgetvalue(types, i, 0)));
    return columns;
}

/* A number that JSON cannot hold, or would round, stays text. A float is approximate anyway. */
static json_t *cell_value(const char *text, const char *type)
{
    if (g_str_equal(type, "boolean"))
        return json_boolean(*text == 't');
    gboolean is_number =
        g_strv_contains((const char *[]){"smallint", "integer", "bigint", "real", "double precision", NULL},
                        type) ||
        (g_str_equal(type, "numeric") && (strlen(text) <= 15 || !strchr(text, '.')));
    json_t *number = is_number ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return number ? number : json_from_text(text);
}

static json_t *list_rows(const PGresult *result, const json_t *columns, int limit)
{
    json_t *rows = json_array();
    for (int i = 0; i < MIN(PQntuples(result), limit); i++) {
        json_t *row = json_array();
        for (int j = 0; j < PQnfields(result); j++)
            json_array_append_new(row,
                                  PQgetisnull(result, i, j)
                                      ? json_null()
                                      : cell_value(PQgetvalue(result, i, j),
                                                   json_text(json_array_get(columns, (size_t)j), "type")));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *run_query(Call *call, Db *db, const SqlQuery *query, GError **error)
{
    int limit = (int)call_number(call, "limit", DEFAULT_ROWS);
    g_autoptr(PGresult) explained = ask(call, db, "EXPLAIN ", query->text, "", error);
    /* One row more shows whether there are others. */
    g_autofree char *cut = g_strdup_printf(") AS query LIMIT %d", limit ? limit + 1 : 0);
    g_autoptr(PGresult) rows = explained ? ask(call, db, "SELECT * FROM (", query->text, cut, error) : NULL;
    json_auto_t *columns = rows ? describe_columns(db, rows, error) : NULL;
    if (!columns)
        return NULL;
    json_t *plan = json_array();
    for (int i = 0; i < PQntuples(explained); i++)
        json_array_append_new(plan, json_from_text(PQgetvalue(explained, i, 0)));
    return json_pack("{sO so so* so}", "columns", columns, "rows", list_rows(rows, columns, limit),
                     "more_rows", limit ? json_boolean(PQntuples(rows) > limit) : NULL, "plan", plan);
}

/* History keeps who asked what and how it ended, but none of the rows. Returns the job's id. */
static char *record_query(const Call *call, const Db *db, const GError *failure, GError **error)
{
    json_auto_t *asked = json_pack("{ss}", "sql", call_text(call, "sql"));
    Event event = {
        .kind = "query", .request = call->arguments, .manifest = {.json = asked, .reply.status = STATUS_RAN}};
    if (!failure)
        return event_record(call->spool, &event, error);
    json_auto_t *reasons =
        json_pack("[{ss so}]", "code", code_name(db->problem.code ? db->problem.code : CODE_CANCELLED),
                  "message", json_from_text(failure->message));
    g_autofree char *text = reasons_text(REQUEST_RUN, NULL, reasons);
    event.manifest.reply.status =
        outcome_of_error(failure) == OUTCOME_REJECT ? STATUS_REJECTED : STATUS_ERROR;
    event.manifest.reply.reasons = reasons;
    event.filename = JOB_REASONS_TEXT;
    event.text = text;
    return event_record(call->spool, &event, error);
}

/* No rows are given unless the query has been recorded. */
json_t *op_query(Call *call, GError **error)
{
    g_autoptr(SqlQuery) query = check_query(call_text(call, "sql"), error);
    g_autoptr(Db) db =
        query && spool_prepare_writes(call->spool, error) ? db_open(call->spool->settings, error) : NULL;
    if (!db)
        return NULL;
    /* Use the database's own time zone, as a recipe that is saved from this query will by default. */
    if (!db_command(db, "SET LOCAL TimeZone TO DEFAULT")) {
        db_fail(db, error);
        return NULL;
    }
    g_autoptr(GError) failure = NULL;
    json_auto_t *result = run_query(call, db, query, &failure);
    g_autofree char *job = record_query(call, db, failure, error);
    if (job && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    json_put_text(result, "job", job);
    return job ? json_incref(result) : NULL;
}
