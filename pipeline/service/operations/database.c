/* Operations that ask the database: tables, schema and query. */
#include <poll.h>
#include <string.h>

#include "core/spool/store.h"
#include "postgres/db/compatible.h"
#include "postgres/db/db.h"
#include "postgres/sql/query.h"
#include "service/operations/functions.h"

enum {
    DEFAULT_ROWS = 20,
    POLL_MS = 100,
};

json_t *op_tables(Call *call, GError **error)
{
    json_auto_t *stored = store_read_version(call->spool, call_text(call, "analysis"),
                                             (int)call_number(call, "version", 0), error);
    if (!stored)
        return NULL;
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_t *tables =
        compatible_tables(call->spool->settings, recipe, json_object_get(stored, "tables"), error);
    return tables ? json_pack("{so}", "tables", tables) : NULL;
}

static gpointer fail(const Db *db, GError **error)
{
    db_fail(db, error);
    return NULL;
}

json_t *op_schema(Call *call, GError **error)
{
    const char *table = call_text(call, "table");
    /* describe_table() reads a name as a table map does, and gives it back as SQL. */
    json_auto_t *named = table ? describe_table(call->spool->settings, table, error) : NULL;
    g_autoptr(Db) db = !table || named ? db_open(call->spool->settings, error) : NULL;
    if (!db)
        return NULL;
    g_autofree char *words = g_utf8_make_valid(table ? "" : json_text_or(call->arguments, "search", ""), -1);
    g_autoptr(PGresult) result =
        db_query_file(db, "pipeline/service/operations/schema.sql",
                      (const char *[]){words, json_text_or(named, "name", ""), NULL});
    if (!result)
        return fail(db, error);
    json_auto_t *tables = json_loads(PQgetvalue(result, 0, 0), 0, NULL);
    if (!table)
        return json_pack("{sO}", "tables", tables);
    return json_array_size(tables)
               ? json_incref(json_array_get(tables, 0))
               : refuse(error, OUTCOME_REJECT, "the database role may not read %s", table);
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

json_t *op_query(Call *call, GError **error)
{
    int limit = (int)call_number(call, "limit", DEFAULT_ROWS);
    g_autoptr(SqlQuery) query = check_query(call_text(call, "sql"), error);
    g_autoptr(Db) db = query ? db_open(call->spool->settings, error) : NULL;
    g_autoptr(PGresult) explained = db ? ask(call, db, "EXPLAIN ", query->text, "", error) : NULL;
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
