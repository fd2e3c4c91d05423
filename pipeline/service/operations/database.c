/* Operations that read the database's catalog: tables and schema. */
#include "core/spool/store.h"
#include "postgres/db/compatible.h"
#include "postgres/db/db.h"
#include "service/operations/functions.h"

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
    if (!result) {
        db_fail(db, error);
        return NULL;
    }
    json_auto_t *tables = json_loads(PQgetvalue(result, 0, 0), 0, NULL);
    if (!table)
        return json_pack("{sO}", "tables", tables);
    return json_array_size(tables)
               ? json_incref(json_array_get(tables, 0))
               : refuse(error, OUTCOME_REJECT, "the database role may not read %s", table);
}
