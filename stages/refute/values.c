/* The changes to single values: on and between the constants, past the ends, and spelled in other ways. They
 * stay plausible, since nobody gains from an assumption about the year 0. */
#include <math.h>

#include "stages/refute/mutation.h"

enum {
    MOST_CONSTANTS = 12, /* for one column */
    MOST_LOOSE = 6,
    MOST_CATEGORIES = 60, /* that a guard lists */
    MOST_COPIES = 2000,
    SOLVING_RANGE = 1500,
};

#define EDGE_HINT                                                                                            \
    "give each comparison and bin the edges that the current version has: < or <=, and right= in pd.cut."

/* The ranges of columns that are named as pandas names the parts of a time. */
static const struct {
    const char *name;
    double least, most;
} CALENDAR[] = {{"year", 1970, 2100}, {"month", 1, 12}, {"day", 1, 28}, {"hour", 0, 23}, {"minute", 0, 59}};

static gboolean is_plausible(const Attribute *attribute, double value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CALENDAR); i++)
        if (g_ascii_strcasecmp(attribute->name, CALENDAR[i].name) == 0)
            return value >= CALENDAR[i].least && value <= CALENDAR[i].most && value == floor(value);
    return isfinite(value);
}

static const char *new_value(const Mutation *mutation)
{
    return json_text(json_array_get(mutation->rows, 0), mutation->attribute->name);
}

/* In `expression`, "@" is a real value. NULL when the column cannot take the result. */
static Mutation *plan_value(Planner *planner, Attribute *attribute, const char *expression, const char *hint)
{
    Subject *subject = planner->subject;
    for (int tries = 0; tries < 2; tries++) {
        Mutation *mutation = mutation_begin(planner, CHANGE_VALUE, attribute->table, attribute);
        if (!mutation)
            return NULL;
        g_autoptr(GString) sql = g_string_new(expression);
        const char *own =
            SQL("%s::%s", sql_text(subject, row_value(mutation->row, attribute)), attribute->type);
        /* A text is made from another row's, so that it joins that row's group once it is cleaned. */
        const char *other = attribute->kind == KIND_TEXT ? mutation_other_value(subject, mutation) : NULL;
        if (*expression != '\'')
            g_string_replace(sql, "@",
                             attribute->kind == KIND_TEXT ? SQL("%s::text", other ? other : own) : own, 0);
        if (!mutation_set(subject, mutation, attribute, sql->str))
            continue;
        mutation->words =
            SQL("%s is %s in a row of %s", attribute->sql,
                attribute->kind == KIND_NUMBER ? new_value(mutation) : sql_text(subject, new_value(mutation)),
                attribute->table->label);
        mutation->hint = hint;
        list_add(planner->mutations, mutation);
        return mutation;
    }
    return NULL;
}

static void guard_never(Subject *subject, Mutation *mutation, const char *words, const char *condition)
{
    const char *column = mutation->attribute->sql;
    ADD_GUARD(mutation, SQL("%s is never %s", column, words), SQL("%s %s", column, condition));
}

static void guard_equal(Subject *subject, Mutation *mutation, const char *value)
{
    guard_never(subject, mutation, value, SQL("= %s", value));
    mutation->is_kind = mutation->guards->len == 1;
}

static void guard_range(Subject *subject, Mutation *mutation)
{
    const char *column = mutation->attribute->sql;
    const char *quote = mutation->attribute->kind == KIND_TIME ? "quote_literal" : "";
    ADD_GUARD(mutation, SQL("%s is never over " GUARD_BLANK, column), SQL("%s > " GUARD_BLANK, column),
              .lookup = SQL("%s(max(%s))", quote, column));
    ADD_GUARD(mutation, SQL("%s is never under " GUARD_BLANK, column), SQL("%s < " GUARD_BLANK, column),
              .lookup = SQL("%s(min(%s))", quote, column));
}

static const char *number_sql(Subject *subject, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return SQL("%s", g_ascii_formatd(text, sizeof text, "%.12g", number + 0.0));
}

static void add_number(GArray *numbers, double number)
{
    guint place = 0;
    while (place < numbers->len && g_array_index(numbers, double, place) < number)
        place++;
    if (place == numbers->len || g_array_index(numbers, double, place) != number)
        g_array_insert_val(numbers, place, number);
}

/* `edges` are the column's constants in order, and 0. */
static void plan_number(Planner *planner, Attribute *attribute, const GArray *edges, double value)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql, *text = number_sql(subject, value), *below = NULL, *above = NULL;
    gboolean on_edge = FALSE;
    for (guint i = 0; i < edges->len; i++) {
        double edge = g_array_index(edges, double, i);
        on_edge |= edge == value;
        below = edge < value ? number_sql(subject, edge) : below;
        above = edge > value && !above ? number_sql(subject, edge) : above;
    }
    const char *hint = on_edge ? EDGE_HINT
                       : value < 0
                           ? "treat negative numbers as the current version does: SQL's integer division "
                             "rounds towards zero, and Python's // rounds down."
                           : "use the current version's own limits and rounding, not those that today's "
                             "values happen to allow.";
    Mutation *mutation = is_plausible(attribute, value) ? plan_value(planner, attribute, text, hint) : NULL;
    if (!mutation)
        return;
    if (on_edge)
        guard_equal(subject, mutation, text);
    else if (below && above)
        guard_never(subject, mutation, SQL("between %s and %s", below, above),
                    SQL("> %s AND %s < %s", below, column, above));
    else
        guard_never(subject, mutation, below ? SQL("over %s", below) : SQL("under %s", above),
                    below ? SQL("> %s", below) : SQL("< %s", above));
    for (int places = 0; places < 3 && value != floor(value); places++)
        ADD_GUARD(mutation,
                  places ? SQL("%s never has more than %d decimal%s", column, places, places > 1 ? "s" : "")
                         : SQL("%s is always a whole number", column),
                  SQL("%s::numeric <> round(%s::numeric, %d)", column, column, places));
    guard_range(subject, mutation);
}

static void plan_numbers(Planner *planner, Attribute *attribute)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(double)), values = g_array_copy(edges);
    double least = g_ascii_strtod(attribute->min, NULL), most = g_ascii_strtod(attribute->max, NULL);
    add_number(edges, 0);
    EACH (char, constant, attribute->constants)
        if (constant_index < MOST_CONSTANTS)
            add_number(edges, g_ascii_strtod(constant, NULL));
    guint aimed = edges->len;
    EACH (char, constant, attribute->loose) {
        double number = g_ascii_strtod(constant, NULL);
        if (edges->len < aimed + MOST_LOOSE && number >= least - (most - least) &&
            number <= most + (most - least))
            add_number(edges, number);
    }
    for (guint i = 0; i < edges->len; i++) {
        double edge = g_array_index(edges, double, i),
               middle = (edge + g_array_index(edges, double, i ? i - 1 : 0)) / 2;
        plan_number(planner, attribute, edges, edge);
        if (i)
            add_number(values, edge - middle >= 1 ? floor(middle) : middle);
    }
    double usual = 2 * floor((least + most) / 8), last = g_array_index(edges, double, edges->len - 1);
    add_number(values, MIN(g_array_index(edges, double, 0), 0) - 7);
    add_number(values, MAX(most, last) + (is_plausible(attribute, -1) ? MAX(ceil(most - least), 1) : 1));
    if (least > 1)
        add_number(values, floor(least) - 1);
    /* Python rounds a half to the even number, and SQL away from zero. */
    add_number(values, usual + 0.5);
    add_number(values, usual + 0.0625);
    for (guint i = 0; i < values->len; i++)
        plan_number(planner, attribute, edges, g_array_index(values, double, i));
}

static void guard_categories(Subject *subject, Mutation *mutation)
{
    const char *column = mutation->attribute->sql;
    ADD_GUARD(mutation, SQL("%s is always one of " GUARD_BLANK, column),
              SQL("%s::text NOT IN (" GUARD_BLANK ")", column),
              .lookup =
                  SQL("CASE WHEN count(%s) <= %d THEN string_agg(quote_literal(%s), ', ' ORDER BY %s) END",
                      column, MOST_CATEGORIES, column, column));
}

static void plan_constant_text(Planner *planner, Attribute *attribute, const char *text)
{
    Subject *subject = planner->subject;
    Mutation *mutation =
        plan_value(planner, attribute, sql_text(subject, text),
                   "treat this value as the current version does, though no row has it yet.");
    if (mutation)
        guard_equal(subject, mutation, sql_text(subject, text));
}

static void plan_spellings(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql;
    const char *hint = "clean the text as the current version does, with TRIM, UPPER or LOWER, before it is "
                       "grouped or compared.";
    Mutation *mutation =
        plan_value(planner, attribute, "CASE WHEN @ = upper(@) THEN lower(@) ELSE upper(@) END", hint);
    static const char *const CASES[][2] = {
        {"upper", "in upper case"}, {"lower", "in lower case"}, {"initcap", "capitalized"}};
    for (size_t i = 0; mutation && i < G_N_ELEMENTS(CASES); i++)
        ADD_GUARD(mutation, SQL("%s is always %s", column, CASES[i][1]),
                  SQL("%s <> %s(%s)", column, CASES[i][0], column));
    if (mutation) {
        guard_categories(subject, mutation);
        ADD_GUARD(mutation, SQL("no two values of %s differ only in case", column), NULL,
                  SQL("lower(%s)", column), SQL("GROUP BY 1 HAVING count(DISTINCT %s) > 1", column));
        ADD_GUARD(mutation, SQL("%s is never all in upper case", column),
                  SQL("%s = upper(%s) AND %s <> lower(%s)", column, column, column, column));
    }
    if ((mutation = plan_value(planner, attribute, "@ || ' '", hint)))
        ADD_GUARD(mutation, SQL("%s never has spaces around it", column),
                  SQL("%s <> btrim(%s)", column, column));
}

static void plan_texts(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql;
    const char *hint = "group by the column, or give other values a place, rather than list today's values.";
    /* The letter or digit that is added is of the sort that the text ends in. */
    const char *more = "CASE WHEN @ ~ '[0-9]$' THEN '7' WHEN @ = upper(@) THEN 'Q' ELSE 'q' END";
    Mutation *mutation = plan_value(planner, attribute, SQL("@ || %s", more), hint);
    mutation = mutation ? mutation : plan_value(planner, attribute, SQL("left(@, -1) || %s", more), hint);
    if (mutation) {
        guard_categories(subject, mutation);
        ADD_GUARD(mutation, SQL("%s never has more than " GUARD_BLANK " characters", column),
                  SQL("length(%s) > " GUARD_BLANK, column), .lookup = SQL("max(length(%s))", column));
        plan_spellings(planner, attribute);
        plan_constant_text(planner, attribute, "");
    }
    g_autoptr(PGresult) labels = subject_ask(subject, SQL("SELECT enumlabel FROM pg_catalog.pg_enum WHERE "
                                                          "enumtypid = to_regtype(%s) ORDER BY enumsortorder",
                                                          sql_text(subject, attribute->target_type)));
    for (int i = 0; labels && i < PQntuples(labels); i++)
        list_add_text_once(attribute->constants, SQL("%s", PQgetvalue(labels, i, 0)));
    EACH (char, constant, attribute->constants)
        if (*constant && constant_index < MOST_CONSTANTS)
            plan_constant_text(planner, attribute, constant);
}

static void plan_instant(Planner *planner, Attribute *attribute, const char *constant)
{
    Subject *subject = planner->subject;
    const char *text = sql_text(subject, constant), *instant = SQL("%s::timestamp", text);
    Mutation *mutation = plan_value(planner, attribute, instant, EDGE_HINT);
    if (mutation)
        guard_equal(subject, mutation, text);
    if ((mutation =
             plan_value(planner, attribute, SQL("%s + interval '12 hours'", instant),
                        "a date stands for its midnight. To take in a whole day, use < with the next one.")))
        guard_never(subject, mutation, SQL("in the day that follows %s", text),
                    SQL("> %s AND %s < %s + interval '1 day'", text, attribute->sql, instant));
}

static void plan_times(Planner *planner, Attribute *attribute)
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
    /* The same day in the year after the last, and that year's first day, which may be in the week before. */
    const char *last = SQL("%s::timestamp", sql_text(subject, attribute->max));
    const char *later[] = {
        SQL("@ + (extract(year FROM %s) - extract(year FROM @) + 1) * interval '1 year'", last),
        SQL("date_trunc('year', %s) + interval '1 year'", last)};
    for (size_t i = 0; i < G_N_ELEMENTS(later); i++)
        if ((mutation = plan_value(
                 planner, attribute, later[i],
                 "keep the year wherever the current version does, and type in no range of dates.")))
            ADD_GUARD(mutation, SQL("%s is never after the year " GUARD_BLANK, column),
                      SQL("extract(year FROM %s) > " GUARD_BLANK, column),
                      .lookup = SQL("extract(year FROM max(%s))", column));
}

void plan_values(Planner *planner, Attribute *attribute)
{
    if (attribute->kind == KIND_NUMBER && attribute->min)
        plan_numbers(planner, attribute);
    else if (attribute->kind == KIND_TEXT)
        plan_texts(planner, attribute);
    else if (attribute->kind == KIND_TIME && attribute->min)
        plan_times(planner, attribute);
}

/* Removes all rows of one step in a series: the one in the middle. `step` is an expression that numbers them.
 */
static void plan_gap(Planner *planner, Table *table, const char *step, const char *unit, const char *name)
{
    Subject *subject = planner->subject;
    Mutation *mutation = mutation_begin(planner, CHANGE_ABSENCE, table, NULL);
    const char *middle = subject_value(
        subject, SQL("SELECT min(step) + (max(step) - min(step))::int / 2 FROM (SELECT %s AS step FROM %s "
                     "LIMIT 100000) AS steps "
                     "HAVING max(step) - min(step) > 1 AND count(DISTINCT step) > max(step) - min(step)",
                     step, table->label));
    if (!mutation || !middle)
        return;
    mutation->row = NULL;
    mutation->removed = SQL("%s = %s", step, sql_text(subject, middle));
    mutation->words = SQL("%s has no row with %s", table->label, mutation->removed);
    mutation->hint =
        "fill gaps as the current version does, with generate_series or in the script. A window over "
        "ROWS, and LAG, take no notice of a gap.";
    ADD_GUARD(
        mutation, SQL("%s has rows for every %s from its first %s to its last", table->label, unit, name),
        .whole = SQL("SELECT step AS gap_after, next AS gap_before FROM (SELECT step, lead(step) OVER (ORDER "
                     "BY step) AS next "
                     "FROM (SELECT DISTINCT %s AS step FROM %s) AS steps) AS pairs WHERE next > step + 1",
                     step, table->label));
    list_add(planner->mutations, mutation);
}

static const Attribute *used_number(const Table *table, const char *name)
{
    const Attribute *attribute = table_attribute(table, name);
    return attribute && attribute->used && attribute->kind == KIND_NUMBER ? attribute : NULL;
}

void plan_dates(Planner *planner, Table *table)
{
    Subject *subject = planner->subject;
    gboolean in_parts =
        used_number(table, "year") && used_number(table, "month") && used_number(table, "day");
    if (in_parts)
        plan_gap(planner, table, "make_date(year::int, month::int, 1) + (day::int - 1)", "day", "date");
    EACH (Attribute, attribute, table->used) {
        const char *column = attribute->sql;
        if (attribute->kind == KIND_TIME) {
            plan_gap(planner, table, SQL("%s::date", column), "day", column);
            plan_gap(planner, table,
                     SQL("(12 * extract(year FROM %s) + extract(month FROM %s))::int", column, column),
                     "month", column);
        } else if (attribute->kind == KIND_NUMBER && !attribute->constrained &&
                   strstr(attribute->type, "int") && !in_parts) {
            plan_gap(planner, table, column, "whole number", column);
        }
    }
}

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
        const char *value = subject_value(
            subject,
            SQL("SELECT %s FROM (SELECT %s FROM generate_series(%s - %d, %s + %d) AS tried WHERE tried <> 0 "
                "ORDER BY abs(tried - %s) OFFSET 0) AS rows WHERE %s = %s LIMIT 1",
                attribute->sql, arena_join(subject->arena, ", ", columns), old, SOLVING_RANGE, old,
                SOLVING_RANGE, old, threshold->expression, threshold->number));
        if (!value || !mutation_set(subject, mutation, attribute, value))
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
    double copies = threshold->counts ? g_ascii_strtod(threshold->number, NULL) : 1;
    EACH (Threshold, other, table->thresholds)
        if (other->counts && attribute)
            copies = MAX(copies, g_ascii_strtod(other->number, NULL) + 1);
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
