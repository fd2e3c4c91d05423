/* The changes that leave a gap in a series of days, weeks, months or whole numbers. */
#include "stages/refute/mutation.h"

enum {
    ROWS_READ = 100000
};

#define GAP_HINT                                                                                             \
    "fill gaps as the current version does, with generate_series or in the script. A window over ROWS, and " \
    "LAG, take no notice of a gap."

typedef struct {
    const char *step; /* an expression that numbers the days, months or whole numbers */
    const char *day;  /* one that gives a date within the step; NULL for whole numbers */
    const char *unit, *name;
    Attribute *attribute; /* of a date in several columns, the finest */
} Series;

/* `key` may be NULL. */
static const char *select_gaps(Subject *subject, const Table *table, const Series *series, const char *key)
{
    const char *also = key ? SQL("%s, ", key) : "";
    return SQL(
        "SELECT * FROM (SELECT %sstep AS gap_after, lead(step) OVER (%s%s ORDER BY step) AS gap_before "
        "FROM (SELECT DISTINCT %s%s AS step FROM %s WHERE %s) AS steps) AS pairs WHERE gap_before > "
        "gap_after + 1",
        also, key ? "PARTITION BY " : "", key ? key : "", also, series->step, table->label,
        sql_filters(subject, table, TRUE));
}

static gboolean is_in_a_key(const Attribute *attribute)
{
    EACH (GPtrArray, key, attribute->table->keys)
        if (list_has(key, attribute))
            return TRUE;
    return FALSE;
}

static void guard_gaps(Subject *subject, Mutation *mutation, const Series *series, const Attribute *key)
{
    const Table *table = mutation->table;
    ADD_GUARD(mutation,
              SQL("%s%s has rows for every %s from its first %s to its last",
                  key ? SQL("each %s of ", key->sql) : "", table->label, series->unit, series->name),
              .whole = select_gaps(subject, table, series, key ? key->sql : NULL));
}

/* One group loses its first step, and another one in the middle. The first's guard covers both. */
static void plan_gaps_within(Planner *planner, Attribute *key, const Series *series, const char *middle,
                             const char *first)
{
    Subject *subject = planner->subject;
    Table *table = key->table;
    for (int at_start = 2; at_start-- > 0;) {
        Mutation *mutation = mutation_begin(planner, CHANGE_ABSENCE, table, key);
        if (!mutation)
            return;
        plan_removal(planner, mutation,
                     SQL("%s = %s AND %s = %s", key->sql, sql_text(subject, row_value(mutation->row, key)),
                         series->step, sql_text(subject, at_start ? first : middle)),
                     GAP_HINT);
        mutation->if_guarded = TRUE;
        if (at_start)
            ADD_GUARD(mutation,
                      SQL("each %s of %s has rows for every %s that another has", key->sql, table->label,
                          series->unit),
                      .whole = select_empty_cells(subject, table, key->sql, series->step));
        else
            guard_gaps(subject, mutation, series, key);
    }
}

/* Dates that span too little to lose a step in the middle get a row two steps past their end. One step past
 * it is the control. */
static void plan_gap_beyond(Planner *planner, const Series *series, const GPtrArray *keys,
                            const char *last_day)
{
    Subject *subject = planner->subject;
    Mutation *mutation = mutation_begin(planner, CHANGE_ABSENCE, series->attribute->table, series->attribute);
    if (!mutation)
        return;
    const char *later = SQL("%s::date + interval '# %s'", sql_text(subject, last_day), series->unit);
    mutation_move_to(subject, mutation, arena_replace(subject->arena, later, "#", "1"));
    mutation->control = arena_json(subject->arena, json_deep_copy(mutation->rows));
    mutation_move_to(subject, mutation, arena_replace(subject->arena, later, "#", "2"));
    mutation->words = SQL("a row of %s comes after a %s with no rows", mutation->table->label, series->unit);
    mutation->hint = GAP_HINT;
    EACH (Attribute, key, keys)
        guard_gaps(subject, mutation, series, key);
    guard_gaps(subject, mutation, series, NULL);
    list_add(planner->mutations, mutation);
}

/* A sample is full of gaps within its groups, so those are planned only for the whole tables. The step that
 * all groups lose is not the one that a single group loses, or it would hide it. */
static void plan_series(Planner *planner, Series series, gboolean whole)
{
    Subject *subject = planner->subject;
    Table *table = series.attribute->table;
    g_autoptr(PGresult) steps = subject_ask(
        subject, SQL("SELECT min(step) + (max(step) - min(step))::int / 2, min(step) + 1, min(step), "
                     "max(step) - min(step) > 1, max(day) FROM (SELECT %s AS step, %s AS day FROM %s WHERE "
                     "%s LIMIT %d) AS steps "
                     "HAVING count(DISTINCT step) > max(step) - min(step)",
                     series.step, series.day ? series.day : "NULL::date", table->label,
                     sql_filters(subject, table, TRUE), ROWS_READ));
    if (!steps || !PQntuples(steps))
        return;
    GPtrArray *keys = arena_list(subject->arena);
    EACH (Attribute, key, table->used)
        if (key != series.attribute && key->kind != KIND_TIME && !is_calendar_part(key) && is_in_a_key(key))
            list_add(keys, key);
    gboolean has_middle = *PQgetvalue(steps, 0, 3) == 't';
    if (!has_middle && series.day)
        plan_gap_beyond(planner, &series, keys, PQgetvalue(steps, 0, 4));
    Mutation *mutation = has_middle ? mutation_begin(planner, CHANGE_ABSENCE, table, NULL) : NULL;
    if (!mutation)
        return;
    plan_removal(planner, mutation, SQL("%s = %s", series.step, sql_text(subject, PQgetvalue(steps, 0, 0))),
                 GAP_HINT);
    guard_gaps(subject, mutation, &series, NULL);
    EACH (Attribute, key, keys)
        if (whole)
            plan_gaps_within(planner, key, &series, PQgetvalue(steps, 0, 1), PQgetvalue(steps, 0, 2));
}

Attribute *table_number(const Table *table, const char *name)
{
    Attribute *attribute = table_attribute(table, name);
    return attribute && attribute->used && attribute->kind == KIND_NUMBER ? attribute : NULL;
}

Attribute *table_month(const Table *table)
{
    Attribute *month = table_number(table, "month");
    return month && month->min && g_ascii_strtod(month->min, NULL) >= 1 &&
                   g_ascii_strtod(month->max, NULL) <= 12
               ? month
               : NULL;
}

void plan_gaps(Planner *planner, Table *table, gboolean whole)
{
    Subject *subject = planner->subject;
    Attribute *month = table_month(table), *day = table_number(table, "day");
    const char *year = table_number(table, "year") ? "year::int" : "2001"; /* any that is no leap year */
    const char *first = SQL("make_date(%s, month::int, 1)", year), *date = SQL("%s + (day::int - 1)", first);
    if (month)
        plan_series(planner, (Series){SQL("12 * %s + month::int", year), first, "month", "month", month},
                    whole);
    if (month && day)
        plan_series(planner, (Series){date, date, "day", "date", day}, whole);
    EACH (Attribute, attribute, table->used) {
        const char *column = attribute->sql;
        date = SQL("%s::date", column);
        if (attribute->kind == KIND_TIME) {
            plan_series(planner, (Series){date, date, "day", column, attribute}, whole);
            plan_series(planner,
                        (Series){SQL("(date_trunc('week', %s)::date - date '1900-01-01') / 7", column), date,
                                 "week", column, attribute},
                        whole);
            plan_series(
                planner,
                (Series){SQL("(12 * extract(year FROM %s) + extract(month FROM %s))::int", column, column),
                         date, "month", column, attribute},
                whole);
        } else if (attribute->kind == KIND_NUMBER && !attribute->constrained &&
                   strstr(attribute->type, "int") && !(month && (day || attribute == month))) {
            plan_series(planner, (Series){column, NULL, "whole number", column, attribute}, whole);
        }
    }
}
