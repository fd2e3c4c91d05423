#include "postgres/db/relations.h"

#include "postgres/sql/names.h"

/* The fields of relations.sql. */
enum {
    SCHEMA,
    NAME,
    KIND,
    HAS_CHILDREN,
    ROWS,
    ON_PATH,
    READABLE,
    COLUMN_NAME,
    COLUMN_TYPE,
    COLUMN_BASE_NAME,
    COLUMN_FAMILY,
    COLUMN_NULLABLE,
    COLUMN_READABLE,
};

static void column_free(gpointer data)
{
    Column *column = data;
    g_free(column->name);
    g_free(column->type);
    g_free(column->base_name);
    g_free(column->family);
    g_free(column);
}

static void relation_free(gpointer data)
{
    Relation *relation = data;
    g_free(relation->schema);
    g_free(relation->name);
    g_free(relation->qualified);
    g_free(relation->label);
    g_ptr_array_unref(relation->columns);
    g_ptr_array_unref(relation->column_names);
    g_free(relation);
}

static gboolean is_true(const PGresult *result, int row, int field)
{
    return *PQgetvalue(result, row, field) == 't';
}

static Relation *read_relation(const PGresult *result, int row)
{
    const char *schema = PQgetvalue(result, row, SCHEMA), *name = PQgetvalue(result, row, NAME);
    Relation *relation = g_new(Relation, 1);
    *relation = (Relation){.schema = g_strdup(schema),
                           .name = g_strdup(name),
                           .qualified = sql_qualified_name(schema, name),
                           .label = sql_qualified_name(is_true(result, row, ON_PATH) ? NULL : schema, name),
                           .kind = *PQgetvalue(result, row, KIND),
                           .on_path = is_true(result, row, ON_PATH),
                           .has_children = is_true(result, row, HAS_CHILDREN),
                           .readable = is_true(result, row, READABLE),
                           .rows = g_ascii_strtoll(PQgetvalue(result, row, ROWS), NULL, 10),
                           .columns = g_ptr_array_new_with_free_func(column_free),
                           .column_names = g_ptr_array_new()};
    return relation;
}

static void read_column(Relation *relation, const PGresult *result, int row)
{
    Column *column = g_new(Column, 1);
    *column = (Column){.name = g_strdup(PQgetvalue(result, row, COLUMN_NAME)),
                       .type = g_strdup(PQgetvalue(result, row, COLUMN_TYPE)),
                       .base_name = g_strdup(PQgetvalue(result, row, COLUMN_BASE_NAME)),
                       .family = g_strdup(PQgetvalue(result, row, COLUMN_FAMILY)),
                       .nullable = is_true(result, row, COLUMN_NULLABLE),
                       .readable = is_true(result, row, COLUMN_READABLE)};
    g_ptr_array_add(relation->columns, column);
    g_ptr_array_add(relation->column_names, column->name);
}

char *relations_array(const GPtrArray *names)
{
    GString *literal = g_string_new("{");
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GString) name = g_string_new(names->pdata[i]);
        g_string_replace(name, "\\", "\\\\", 0);
        g_string_replace(name, "\"", "\\\"", 0);
        g_string_append_printf(literal, "%s\"%s\"", i ? "," : "", name->str);
    }
    return g_string_free(g_string_append_c(literal, '}'), FALSE);
}

GPtrArray *relations_load(Db *db, const GPtrArray *names, gboolean all)
{
    g_autofree char *wanted = names ? relations_array(names) : g_strdup("{}");
    const char *parameters[] = {wanted, all ? "true" : "false", NULL};
    g_autoptr(PGresult) result = db_query_file(db, "pipeline/postgres/db/relations.sql", parameters);
    if (!result)
        return NULL;
    GPtrArray *relations = g_ptr_array_new_with_free_func(relation_free);
    Relation *relation = NULL;
    for (int row = 0; row < PQntuples(result); row++) {
        if (!relation || !g_str_equal(relation->name, PQgetvalue(result, row, NAME)) ||
            !g_str_equal(relation->schema, PQgetvalue(result, row, SCHEMA))) {
            relation = read_relation(result, row);
            g_ptr_array_add(relations, relation);
        }
        read_column(relation, result, row);
    }
    return relations;
}

static const Relation *find(const GPtrArray *relations, const char *schema, const char *name)
{
    for (guint i = 0; i < relations->len; i++) {
        const Relation *relation = relations->pdata[i];
        if (g_str_equal(relation->name, name) &&
            (schema ? g_str_equal(relation->schema, schema) : relation->on_path))
            return relation;
    }
    return NULL;
}

const Relation *relations_find(const GPtrArray *relations, const SqlTable *table)
{
    return find(relations, table->schema, table->name);
}

const Relation *relations_find_named(const GPtrArray *relations, const char *text)
{
    g_autoptr(GArray) readings = table_name_readings(text);
    const Relation *relation = NULL;
    for (guint i = 0; i < readings->len && !relation; i++) {
        const TableName *reading = &g_array_index(readings, TableName, i);
        relation = find(relations, reading->schema, reading->name);
    }
    return relation;
}

void relations_add_names(GPtrArray *names, const char *text)
{
    g_autoptr(GArray) readings = table_name_readings(text);
    for (guint i = 0; i < readings->len; i++)
        g_ptr_array_add(names, g_strdup(g_array_index(readings, TableName, i).name));
}

const Column *relation_column(const Relation *relation, const char *name)
{
    guint index;
    return g_ptr_array_find_with_equal_func(relation->column_names, name, g_str_equal, &index)
               ? relation->columns->pdata[index]
               : NULL;
}

const char *relation_kind_name(const Relation *relation)
{
    switch (relation->kind) {
    case 'v':
        return "view";
    case 'm':
        return "materialized view";
    case 'p':
        return "partitioned table";
    case 'f':
        return "foreign table";
    default:
        return "table";
    }
}
