/* Turns a table's constraints into SELECTs of the rows that break them, which then judge each made-up table.
 */
#include "stages/refute/subject.h"

enum {
    KIND,
    COLUMNS,
    FIRST,
    SECOND
}; /* the columns of constraints.sql */

/* Leaves out those that the original table lacks. */
static GPtrArray *attributes_named(Subject *subject, const Table *table, const char *names)
{
    json_auto_t *list = json_loads(names, 0, NULL);
    GPtrArray *attributes = arena_list(subject->arena);
    for (size_t i = 0; i < json_array_size(list); i++)
        list_add(attributes, table_attribute(table, json_string_value(json_array_get(list, i))));
    return attributes;
}

/* A parent that neither version reads could gain any row, so it rules nothing out. */
static const char *add_foreign_key(Subject *subject, Table *child, GPtrArray *columns,
                                   const char *parent_name, const char *parent_columns)
{
    EACH (Table, parent, subject->tables) {
        GPtrArray *keys = attributes_named(subject, parent, parent_columns);
        if (!g_str_equal(parent->target->label, parent_name) || keys->len != columns->len)
            continue;
        subject_link(subject, columns, keys);
        EACH (Attribute, key, keys)
            key->checked = TRUE;
        return SQL("SELECT FROM %s WHERE (%s) IS NOT NULL AND NOT %s", child->label,
                   sql_columns(subject, columns, NULL),
                   link_has_partner(subject, &(Link){{child, parent}, {columns, keys}}, 0, NULL));
    }
    return NULL;
}

/* A constraint that cannot be put to the original table's columns is left out, so its own must not change. */
static gboolean add_breach(Subject *subject, Table *table, const char *sql)
{
    g_autoptr(PGresult) result = subject_ask(subject, SQL("%s LIMIT 0", sql));
    if (result)
        list_add(table->breaches, sql);
    return result != NULL;
}

void constraints_load(Subject *subject, Table *table)
{
    g_autoptr(PGresult) found = subject->lost
                                    ? NULL
                                    : db_query_file(subject->db, "stages/refute/constraints.sql",
                                                    (const char *[]){table->target->qualified, NULL});
    subject->lost = !found;
    for (int row = 0; found && row < PQntuples(found); row++) {
        const char *kind = PQgetvalue(found, row, KIND), *first = PQgetvalue(found, row, FIRST),
                   *second = PQgetvalue(found, row, SECOND), *breach = NULL;
        GPtrArray *columns = attributes_named(subject, table, PQgetvalue(found, row, COLUMNS));
        gboolean is_check = g_str_equal(kind, "check");
        if (is_check) {
            breach = SQL("SELECT FROM %s WHERE NOT (%s)", table->label, first);
            clues_from_check(subject, breach);
        } else if (g_str_equal(kind, "unique")) {
            breach = SQL("SELECT FROM %s WHERE (%s) IS NOT NULL AND %s GROUP BY %s HAVING count(*) > 1",
                         table->label, first, second, first);
            list_add(table->unique, columns);
        } else if (g_str_equal(kind, "foreign")) {
            breach = add_foreign_key(subject, table, columns, first, second);
        }
        gboolean untested = breach ? !add_breach(subject, table, breach) : g_str_equal(kind, "other");
        EACH (Attribute, attribute, table->attributes)
            attribute->checked |= !columns->len || list_has(columns, attribute);
        EACH (Attribute, attribute, columns) {
            attribute->frozen |= untested;
            attribute->constrained |= !is_check || columns->len > 1;
        }
    }
}
