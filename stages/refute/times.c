/* The changes to dates and times: on the constants, off the hour, and in other years. */
#include "core/base/text.h"
#include "stages/refute/mutation.h"

enum {
    ROWS_SEEN = 50000 /* in looking for the hours and days that have no row */
};

#define YEAR_HINT                                                                                            \
    "keep the year wherever the current version does, and type in no range of dates. An ISO week goes with " \
    "ISOYEAR or IYYY."

static void plan_instant(Planner *planner, Attribute *attribute, const char *constant)
{
    Subject *subject = planner->subject;
    const char *text = sql_constant(subject, attribute, constant), *instant = SQL("%s::timestamp", text);
    Mutation *mutation = plan_value(planner, attribute, instant, EDGE_HINT);
    if (mutation)
        guard_equal(subject, mutation, constant);
    if ((mutation =
             plan_value(planner, attribute, SQL("%s + interval '12 hours'", instant),
                        "a date stands for its midnight. To take in a whole day, use < with the next one.")))
        guard_never(subject, mutation, SQL("in the day that follows %s", text),
                    SQL("> %s AND %s < %s + interval '1 day'", text, attribute->sql, instant));
}

/* The same day in the year after the last, the next day whose ISO week is another year's, the next year's
 * first day, and the next leap day. */
static void plan_years(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql, *last = SQL("%s::timestamp", sql_text(subject, attribute->max));
    const struct {
        const char *value, *words, *test; /* with no value, it is the next day that passes the test */
    } days[] = {
        {SQL("@ + (extract(year FROM %s) - extract(year FROM @) + 1) * interval '1 year'", last), NULL, NULL},
        {NULL, "in an ISO week of another year", "extract(isoyear FROM #) <> extract(year FROM #)"},
        {SQL("date_trunc('year', %s) + interval '1 year'", last), NULL, NULL},
        {NULL, "on 29 February", "to_char(#, 'MM-DD') = '02-29'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(days); i++) {
        const char *value = days[i].value
                                ? days[i].value
                                : SQL("(SELECT day FROM generate_series(%s, %s + interval '8 years', '1 "
                                      "day') AS day WHERE %s LIMIT 1)",
                                      last, last, arena_replace(subject->arena, days[i].test, "#", "day"));
        Mutation *mutation = plan_value(planner, attribute, value, YEAR_HINT);
        if (mutation && days[i].test)
            ADD_GUARD(mutation, SQL("%s is never %s", column, days[i].words),
                      arena_replace(subject->arena, days[i].test, "#", column));
        else if (mutation)
            ADD_GUARD(mutation, SQL("%s is never after the year " GUARD_BLANK, column),
                      SQL("extract(year FROM %s) > " GUARD_BLANK, column),
                      .of = SQL("extract(year FROM max(%s))", column), .lookup = "max(value)");
    }
}

/* Each hour, weekday or month that no row has yet. */
static void plan_unseen(Planner *planner, Attribute *attribute, const char *part, const char *unit, int least,
                        int most)
{
    Subject *subject = planner->subject;
    const char *expression = SQL("extract(%s FROM %s)::int", part, attribute->sql);
    g_autoptr(PGresult) unseen = subject_ask(
        subject, SQL("SELECT generate_series(%d, %d) EXCEPT (SELECT %s FROM %s LIMIT %d) ORDER BY 1", least,
                     most, expression, attribute->table->label, ROWS_SEEN));
    for (int i = 0; unseen && i < PQntuples(unseen); i++) {
        Mutation *mutation =
            plan_value(planner, attribute,
                       SQL("@ + (%s - extract(%s FROM @)) * interval '1 %s'%s", PQgetvalue(unseen, i, 0),
                           part, unit, least ? "" : " + interval '1 second'"),
                       "number and bound hours, weekdays and months as the current version does. DOW counts "
                       "from Sunday, and pandas from Monday.");
        if (mutation)
            guard_one_of(subject, mutation, SQL("the %s of %s", part, attribute->sql), expression);
    }
}

void plan_times(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql;
    EACH (char, constant, attribute->constants)
        if (constant_index < MOST_CONSTANTS)
            plan_instant(planner, attribute, constant);
    EACH (char, constant, attribute->loose)
        if (constant_index < MOST_LOOSE)
            plan_instant(planner, attribute, constant);
    Mutation *mutation = plan_value(planner, attribute, "@ + interval '37 minutes 11.5 seconds'",
                                    "cut the time down as the current version does, with date_trunc.");
    for (const char *const *unit = (const char *const[]){"day", "hour", "minute", "second", NULL};
         mutation && *unit; unit++)
        ADD_GUARD(mutation, SQL("%s is always a whole %s", column, *unit),
                  SQL("%s <> date_trunc('%s', %s)", column, *unit, column));
    plan_years(planner, attribute);
    guint first = planner->mutations->len;
    if (!g_str_equal(attribute->type, "date"))
        plan_unseen(planner, attribute, "hour", "hour", 0, 23);
    plan_unseen(planner, attribute, "isodow", "day", 1, 7);
    plan_unseen(planner, attribute, "month", "month", 1, 12);
    mark_optional(planner, first);
}

void mutation_move_to(Subject *subject, Mutation *mutation, const char *day)
{
    if (mutation->attribute->kind == KIND_TIME)
        mutation_set(subject, mutation, mutation->attribute, day);
    EACH (Attribute, part, mutation->table->used)
        if (mutation->attribute->kind == KIND_NUMBER && part->kind == KIND_NUMBER &&
            word_in(part->name, "year month day"))
            mutation_set(subject, mutation, part, SQL("extract(%s FROM %s)::int", part->name, day));
}

/* The row twice: on the eve of a day, and on it. */
static json_t *straddle(Subject *subject, Mutation mutation, const char *day)
{
    mutation.rows = arena_json(subject->arena, json_deep_copy(mutation.rows));
    mutation_move_to(subject, &mutation, SQL("%s - interval '1 day'", day));
    mutation_copy_row(subject, &mutation, NULL);
    mutation_move_to(subject, &mutation, day);
    return mutation.rows;
}

/* Shows a rewrite that looks for the day, week or month before only within one year. */
void plan_new_year(Planner *planner, Table *table)
{
    Subject *subject = planner->subject;
    EACH (Attribute, attribute, table->used) {
        gboolean is_time = attribute->kind == KIND_TIME;
        Mutation *mutation =
            attribute->max && (is_time || (attribute == table_number(table, "year") && table_month(table)))
                ? mutation_begin(planner, CHANGE_PAIR, table, attribute)
                : NULL;
        if (!mutation)
            continue;
        const char *year = is_time ? "extract(year FROM #)::int" : "#::int";
        const char *last = arena_replace(subject->arena, year, "#",
                                         SQL("%s::%s", sql_text(subject, attribute->max), attribute->type));
        mutation->control = straddle(subject, *mutation, SQL("make_date(%s, 12, 1)", last));
        mutation->rows = straddle(subject, *mutation, SQL("make_date(%s + 1, 1, 1)", last));
        mutation->words = SQL("two rows of %s lie on either side of a new year", table->label);
        mutation->hint = YEAR_HINT;
        guard_one_of(subject, mutation, is_time ? SQL("the year of %s", attribute->sql) : attribute->sql,
                     arena_replace(subject->arena, year, "#", attribute->sql));
        list_add(planner->mutations, mutation);
    }
}
