/* The changes that take rows away from a group: all that pass a test, or all. */
#include "stages/refute/mutation.h"

enum {
    MOST_TESTS = 4, /* for one table */
    ROWS_READ = 100000
};

void plan_removal(Planner *planner, Mutation *mutation, const char *condition, const char *hint)
{
    Subject *subject = planner->subject;
    mutation->row = NULL;
    mutation->attribute = NULL;
    mutation->removed = condition;
    mutation->words = SQL("%s has no row with %s", mutation->table->label, condition);
    mutation->hint = hint;
    list_add(planner->mutations, mutation);
}

const char *select_empty_cells(Subject *subject, const Table *table, const char *one, const char *other)
{
    return SQL(
        "WITH cells AS (SELECT DISTINCT %s AS one, %s AS other FROM %s WHERE %s AND (%s, %s) IS NOT NULL) "
        "SELECT * FROM (SELECT DISTINCT one FROM cells) AS a, (SELECT DISTINCT other FROM cells) AS b EXCEPT "
        "SELECT * FROM cells",
        one, other, table->label, sql_filters(subject, table, TRUE), one, other);
}

/* The condition that a row is in the same group as the mutation's, by `key`. NULL if that is in none. */
static const char *same_group(Subject *subject, const Mutation *mutation, const char *key)
{
    GPtrArray *columns = arena_list(subject->arena);
    EACH (Attribute, attribute, mutation->table->used)
        list_add(columns, SQL("%s::%s AS %s", sql_text(subject, row_value(mutation->row, attribute)),
                              attribute->type, attribute->sql));
    const char *value = subject_value(
        subject, SQL("SELECT ROW(%s)::text FROM (SELECT %s OFFSET 0) AS one WHERE (%s) IS NOT NULL", key,
                     arena_join(subject->arena, ", ", columns), key));
    return value ? SQL("ROW(%s)::text = %s", key, sql_text(subject, value)) : NULL;
}

/* Prefers a group that no other change takes rows from, so that they can share a table. */
static Mutation *begin_in_group(Planner *planner, Table *table, const char *key)
{
    Mutation *mutation = NULL;
    gboolean taken = TRUE;
    for (int tries = 0; tries < MOST_TESTS && taken; tries++) {
        if (!(mutation = mutation_begin(planner, CHANGE_ABSENCE, table, NULL)))
            return NULL;
        mutation->group = same_group(planner->subject, mutation, key);
        taken = !mutation->group;
        EACH (Mutation, other, planner->mutations)
            taken |= g_strcmp0(other->group, mutation->group) == 0;
    }
    return mutation->group ? mutation : NULL;
}

void guard_some_pass(Subject *subject, Mutation *mutation, const char *key, const char *test, guint least)
{
    const Table *table = mutation->table;
    const char *groups = SQL("SELECT %s FROM %s WHERE %s AND (%s) IS NOT NULL GROUP BY %s HAVING", key,
                             table->label, sql_filters(subject, table, TRUE), key, key);
    if (least > 1)
        ADD_GUARD(mutation,
                  SQL("each %s of %s has %u rows with %s, or no other rows", key, table->label, least, test),
                  .whole = SQL("%s count(*) FILTER (WHERE %s) < least(%u, count(*))", groups, test, least));
    ADD_GUARD(mutation, SQL("each %s of %s has a row with %s", key, table->label, test),
              .whole = SQL("%s bool_or(%s) IS NOT TRUE", groups, test));
}

/* A group keeps only rows that fail the test. So that it keeps one, a row takes the values of a real one that
 * fails. */
static void plan_none_pass(Planner *planner, Table *table, const char *key, const Term *test,
                           gboolean by_null, guint least)
{
    Subject *subject = planner->subject;
    const char *columns = sql_columns(subject, test->attributes, NULL);
    g_autoptr(PGresult) failing =
        by_null
            ? NULL
            : subject_ask(subject,
                          SQL("SELECT * FROM (SELECT %s FROM %s LIMIT %d) AS first WHERE NOT (%s) LIMIT 1",
                              columns, table->label, ROWS_READ, test->sql));
    Mutation *mutation =
        by_null || (failing && PQntuples(failing)) ? begin_in_group(planner, table, key) : NULL;
    if (!mutation)
        return;
    EACH (Attribute, attribute, test->attributes)
        json_object_set_new(json_array_get(mutation->rows, 0), attribute->name,
                            by_null || PQgetisnull(failing, 0, (int)attribute_index)
                                ? json_null()
                                : json_from_text(PQgetvalue(failing, 0, (int)attribute_index)));
    mutation->removed = SQL("%s AND (%s)", mutation->group, test->sql);
    mutation->words = SQL("a group of %s by %s has no row with %s", table->label, key, test->sql);
    mutation->hint = EMPTY_HINT;
    guard_some_pass(subject, mutation, key, test->sql, least);
    list_add(planner->mutations, mutation);
}

/* A group goes altogether, where the current version may show it with a zero. Today's groups make no guard
 * where they are dates, which plan_gaps() sees to. */
static void plan_lost_group(Planner *planner, Table *table, const char *key, gboolean has_dates)
{
    Subject *subject = planner->subject;
    const char *present =
        SQL("SELECT DISTINCT concat_ws(', ', %s) AS value FROM %s WHERE %s AND (%s) IS NOT NULL", key,
            table->label, sql_filters(subject, table, TRUE), key);
    const char *listed =
        has_dates ? NULL
                  : subject_value(subject, SQL("SELECT string_agg(quote_literal(value), ', ' ORDER BY value) "
                                               "FROM (%s) AS groups HAVING count(*) <= %d",
                                               present, MOST_CATEGORIES));
    Mutation *mutation = listed || table->groups->len == 2 ? begin_in_group(planner, table, key) : NULL;
    if (!mutation)
        return;
    plan_removal(planner, mutation, mutation->group, EMPTY_HINT);
    mutation->words = SQL("a group of %s by %s has no row", table->label, key);
    if (table->groups->len == 2)
        ADD_GUARD(mutation, SQL("%s has a row for every pair of %s", table->label, key),
                  .whole = select_empty_cells(subject, table, ((Term *)table->groups->pdata[0])->sql,
                                              ((Term *)table->groups->pdata[1])->sql));
    if (listed)
        ADD_GUARD(mutation, SQL("%s has a row for each of %s", table->label, listed),
                  .whole = SQL("SELECT unnest(ARRAY[%s]) AS missing EXCEPT %s", listed, present));
}

static gboolean overlap(const GPtrArray *one, const GPtrArray *other)
{
    EACH (void, member, one)
        if (list_has(other, member))
            return TRUE;
    return FALSE;
}

void plan_failing_groups(Planner *planner, Table *table, const char *key, const GPtrArray *grouped,
                         guint least)
{
    Subject *subject = planner->subject;
    GPtrArray *tests = arena_list(subject->arena);
    EACH (Term, filter, table->filters)
        if (filter->mentions < table->mentions)
            list_add(tests, filter);
    g_ptr_array_extend(tests, table->tests, NULL, NULL);
    guint planned = planner->mutations->len;
    EACH (Term, test, tests)
        if (planner->mutations->len < planned + MOST_TESTS && !overlap(test->attributes, grouped))
            plan_none_pass(planner, table, key, test, FALSE, least);
    EACH (Attribute, attribute, table->used) {
        Term known = {SQL("%s IS NOT NULL", attribute->sql), arena_list(subject->arena), 0};
        list_add(known.attributes, attribute);
        if (attribute->nullable && !attribute->frozen && !list_has(grouped, attribute))
            plan_none_pass(planner, table, key, &known, TRUE, least);
    }
}

void plan_empty_groups(Planner *planner, Table *table)
{
    Subject *subject = planner->subject;
    GPtrArray *keys = arena_list(subject->arena), *grouped = arena_list(subject->arena);
    gboolean has_dates = FALSE;
    EACH (Term, group, table->groups) {
        list_add(keys, group->sql);
        g_ptr_array_extend(grouped, group->attributes, NULL, NULL);
    }
    EACH (Attribute, attribute, grouped)
        has_dates |= g_str_equal(attribute->name, "year");
    if (keys->len)
        plan_lost_group(planner, table, arena_join(subject->arena, ", ", keys), has_dates);
    /* A table that is grouped only by its partners' columns is grouped by what it joins on. */
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++)
            if (!keys->len && link->tables[side] == table && link->tables[!side]->groups->len) {
                list_add(keys, sql_columns(subject, link->columns[side], NULL));
                grouped = link->columns[side];
            }
    if (keys->len)
        plan_failing_groups(planner, table, arena_join(subject->arena, ", ", keys), grouped,
                            table_least_group(table));
}
