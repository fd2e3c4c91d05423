#include "postgres/rows/shape.h"

/* AS_TEXT gives a value's text form. It uses concat(), since a cast to text may differ: it adds a mask to an
 * inet. It uses num_nulls(), since IS NULL is also true of a record whose fields are all NULL. */
static const char AS_TEXT[] = "CASE WHEN pg_catalog.num_nulls(@) = 0 THEN pg_catalog.concat(@) END";
static const char AS_TEXT_FORMS[] = "@::pg_catalog.text::pg_catalog.text[]";
static const char AS_TEXT_CASTS[] = "@::pg_catalog.text[]";

/* The types whose binary forms we read. Their OIDs are the same on every server. */
static const struct {
    Oid scalar, array;
    ColumnType type;
} BUILT_IN[] = {
    {16, 1000, TYPE_BOOLEAN},    {17, 1001, TYPE_BINARY},      {19, 1003, TYPE_TEXT}, /* name */
    {20, 1016, TYPE_INT64},      {21, 1005, TYPE_INT16},       {23, 1007, TYPE_INT32},
    {25, 1009, TYPE_TEXT},       {114, 199, TYPE_TEXT},                                 /* json */
    {700, 1021, TYPE_FLOAT},     {701, 1022, TYPE_DOUBLE},     {1042, 1014, TYPE_TEXT}, /* char(n) */
    {1043, 1015, TYPE_TEXT},                                                            /* varchar */
    {1082, 1182, TYPE_DATE},     {1114, 1115, TYPE_TIMESTAMP}, {1184, 1185, TYPE_TIMESTAMPTZ},
    {1186, 1187, TYPE_INTERVAL}, {1700, 1231, TYPE_NUMERIC},   {3802, 3807, TYPE_JSONB},
};

enum {
    IS_ENUM,
    BASE_TYPE,
    ELEMENT_TYPE,
    HAS_COMMAS
}; /* the columns of type.sql */

static gboolean find_built_in(Oid oid, Column *column)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++) {
        gboolean is_array = oid == BUILT_IN[i].array;
        if (oid == BUILT_IN[i].scalar || (is_array && !column->is_list)) {
            column->type = BUILT_IN[i].type;
            column->is_list |= is_array;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean flag_of(const PGresult *type, int field)
{
    return PQntuples(type) > 0 && *PQgetvalue(type, 0, field) == 't';
}

static Oid oid_of(const PGresult *type, int field)
{
    return PQntuples(type) > 0 ? (Oid)g_ascii_strtoull(PQgetvalue(type, 0, field), NULL, 10) : InvalidOid;
}

/* Finds out how to read a column's type, by looking through domains and through one level of array. If that
 * ends at a type whose binary form we cannot read, `cast` is set so that the server sends text. */
static gboolean resolve(Db *db, Oid oid, Column *column, const char **cast)
{
    const char *fallback = AS_TEXT;
    column->type = TYPE_TEXT;
    while (!find_built_in(oid, column)) {
        g_autofree char *number = g_strdup_printf("%u", oid);
        g_autoptr(PGresult) type =
            db_query_file(db, "pipeline/postgres/rows/type.sql", (const char *[]){number, NULL});
        if (!type)
            return FALSE;
        if (oid_of(type, BASE_TYPE)) {
            oid = oid_of(type, BASE_TYPE);
        } else if (oid_of(type, ELEMENT_TYPE) && !column->is_list) {
            oid = oid_of(type, ELEMENT_TYPE);
            column->is_list = TRUE;
            fallback = flag_of(type, HAS_COMMAS) ? AS_TEXT_FORMS : AS_TEXT_CASTS;
        } else {
            *cast = flag_of(type, IS_ENUM) ? NULL : fallback;
            break;
        }
    }
    return TRUE;
}

Shape *shape_of(Db *db, const char *sql)
{
    g_autoptr(PGresult) described = db_describe(db, sql);
    if (!described)
        return NULL;
    int count = PQnfields(described);
    g_autoptr(Shape) shape = g_new(Shape, 1);
    *shape = (Shape){.columns = {g_new0(Column, count), count}, .casts = g_new0(const char *, count)};
    for (int i = 0; i < count; i++) {
        Column *column = &shape->columns.items[i];
        column->name = g_strdup(PQfname(described, i));
        column->computed = PQftable(described, i) == InvalidOid;
        if (!resolve(db, PQftype(described, i), column, &shape->casts[i]))
            return NULL;
    }
    return g_steal_pointer(&shape);
}

void shape_free(Shape *shape)
{
    for (int i = 0; i < shape->columns.count; i++)
        g_free(shape->columns.items[i].name);
    g_free(shape->columns.items);
    g_free(shape->casts);
    g_free(shape);
}

void shape_use_text(Shape *shape, int column)
{
    shape->columns.items[column].type = TYPE_TEXT;
    shape->columns.items[column].is_list = FALSE;
    shape->casts[column] = AS_TEXT;
}

const char *shape_repeated_name(const Shape *shape)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < shape->columns.count; i++)
        if (!g_hash_table_add(seen, shape->columns.items[i].name))
            return shape->columns.items[i].name;
    return NULL;
}

static gboolean has_casts(const Shape *shape)
{
    for (int i = 0; i < shape->columns.count; i++)
        if (shape->casts[i])
            return TRUE;
    return FALSE;
}

gboolean shape_send_copy(const Shape *shape, Db *db, const char *sql)
{
    if (!has_casts(shape))
        return db_send(db, "COPY (", sql, ") TO STDOUT (FORMAT binary)");

    /* A bare projection over a subquery keeps the subquery's order. */
    g_autoptr(GString) before = g_string_new("COPY (SELECT ");
    g_autoptr(GString) after = g_string_new(") AS input (");
    for (int i = 0; i < shape->columns.count; i++) {
        g_autofree char *name = g_strdup_printf("c%d", i);
        g_autoptr(GString) expression = g_string_new(shape->casts[i] ? shape->casts[i] : "@");
        g_string_replace(expression, "@", name, 0);
        g_string_append_printf(before, "%s%s", i ? ", " : "", expression->str);
        g_string_append_printf(after, "%s%s", i ? ", " : "", name);
    }
    g_string_append(before, " FROM (");
    g_string_append(after, ")) TO STDOUT (FORMAT binary)");
    return db_send(db, before->str, sql, after->str);
}
