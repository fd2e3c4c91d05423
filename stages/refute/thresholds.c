/* The changes that put a computed value, or a group's aggregate, right on its threshold. */
#include "stages/refute/mutation.h"

enum {
    MOST_COPIES = 2000,
    SOLVING_RANGE = 1500,
};

/* Looks among the sampled rows for one that a single new value puts right on the threshold. */
static gboolean plan_solved(Planner *planner, const Threshold *threshold, Attribute *attribute)
{
    Subject *subject = planner->subject;
    for (guint tries = 0; tries < subject->slots && attribute->kind == KIND_NUMBER; tries++) {
        Mutation *mutation = mutation_begin(planner, CHANGE_VALUE, attribute->table, attribute);
        if (!mutation)
            return FALSE;
        GPtrArray *columns = arena_list(subject->arena);
        EACH (Attribute, other, threshold->attributes)
            list_add(columns,
                     SQL("%s::%s AS %s",
                         other == attribute ? "tried" : sql_text(subject, row_value(mutation->row, other)),
                         other->type, other->sql));
        const char *old =
            SQL("round(%s::numeric)::bigint", sql_text(subject, row_value(mutation->row, attribute)));
        g_autoptr(PGresult) solved = subject_ask(
            subject,
            SQL("SELECT %s FROM (SELECT %s FROM generate_series(%s - %d, %s + %d) AS tried WHERE tried <> 0 "
                "ORDER BY abs(tried - %s) OFFSET 0) AS rows WHERE %s = %s LIMIT 1",
                attribute->sql, arena_join(subject->arena, ", ", columns), old, SOLVING_RANGE, old,
                SOLVING_RANGE, old, threshold->expression, threshold->number));
        /* An aggregate is no value of one row, and fails for every row alike. */
        if (!solved && g_str_has_prefix(subject->db->problem.sqlstate, "42"))
            return FALSE;
        if (!solved || !PQntuples(solved) ||
            !mutation_set(subject, mutation, attribute, PQgetvalue(solved, 0, 0)))
            continue;
        mutation->words = SQL("%s is exactly %s in a row of %s", threshold->expression, threshold->number,
                              attribute->table->label);
        mutation->hint = EDGE_HINT;
        const char *condition = SQL("%s = %s", threshold->expression, threshold->number);
        ADD_GUARD(mutation, SQL("%s is never exactly %s", threshold->expression, threshold->number),
                  condition);
        list_add(planner->mutations, mutation);
        return TRUE;
    }
    return FALSE;
}

guint table_least_group(const Table *table)
{
    double least = 1;
    EACH (Threshold, threshold, table->thresholds)
        if (threshold->counts)
            least = MAX(least, g_ascii_strtod(threshold->number, NULL) + !threshold->inclusive);
    return (guint)MIN(least, G_MAXINT);
}

/* One row, repeated as often as a count must be, is a group whose mean, least and greatest are its own value.
 */
static void plan_group(Planner *planner, Table *table, const Threshold *threshold)
{
    Subject *subject = planner->subject;
    Attribute *attribute =
        !threshold->counts && threshold->attributes->len == 1 ? threshold->attributes->pdata[0] : NULL;
    Mutation *mutation =
        attribute || threshold->counts
            ? mutation_begin(planner, CHANGE_GROUP, attribute ? attribute->table : table, attribute)
            : NULL;
    if (!mutation || (attribute && !mutation_set(subject, mutation, attribute, threshold->number)))
        return;
    double copies = threshold->counts ? g_ascii_strtod(threshold->number, NULL) : table_least_group(table);
    if (copies > MOST_COPIES)
        return;
    while ((double)json_array_size(mutation->rows) < copies)
        mutation_copy_row(subject, mutation, NULL);
    mutation->words = SQL("%s is exactly %s in a group", threshold->expression, threshold->number);
    mutation->hint = EDGE_HINT;
    ADD_GUARD(mutation, SQL("%s is never exactly %s in a group", threshold->expression, threshold->number),
              .whole = SQL("%s %s = %s", threshold->groups, threshold->expression, threshold->number));
    list_add(planner->mutations, mutation);
}

void plan_thresholds(Planner *planner, Table *table)
{
    EACH (Threshold, threshold, table->thresholds) {
        gboolean planned = threshold->groups != NULL;
        if (planned)
            plan_group(planner, table, threshold);
        EACH (Attribute, attribute, threshold->attributes)
            planned = planned || plan_solved(planner, threshold, attribute);
    }
}
