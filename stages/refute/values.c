/* The changes to single values: on and between the constants, past the ends, and spelled in other ways. They
 * stay plausible, since nobody gains from an assumption about the year 0. */
#include <math.h>

#include "stages/refute/mutation.h"

/* The ranges of columns that are named as pandas names the parts of a time. */
static const struct {
    const char *name;
    double least, most;
} CALENDAR[] = {{"year", 1970, 2100}, {"month", 1, 12}, {"day", 1, 28}, {"hour", 0, 23}, {"minute", 0, 59}};

gboolean is_calendar_part(const Attribute *attribute)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CALENDAR); i++)
        if (g_ascii_strcasecmp(attribute->name, CALENDAR[i].name) == 0)
            return TRUE;
    return FALSE;
}

gboolean value_is_plausible(const Attribute *attribute, double value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CALENDAR); i++)
        if (g_ascii_strcasecmp(attribute->name, CALENDAR[i].name) == 0)
            return value >= CALENDAR[i].least && value <= CALENDAR[i].most && value == floor(value);
    return isfinite(value);
}

const char *mutation_value(const Mutation *single)
{
    return json_text(json_array_get(single->rows, 0), single->attribute->name);
}

gboolean mutation_is_named(const Mutation *single)
{
    const char *value = mutation_value(single);
    if (!value || single->attribute->kind == KIND_TIME)
        return TRUE;
    EACH (char, constant, single->attribute->constants)
        if (single->attribute->kind == KIND_NUMBER
                ? g_ascii_strtod(constant, NULL) == g_ascii_strtod(value, NULL)
                : g_str_equal(constant, value))
            return TRUE;
    return FALSE;
}

const char *value_words(Subject *subject, const Attribute *attribute, const char *value)
{
    return SQL("%s is %s in a row of %s", attribute->sql,
               attribute->kind == KIND_NUMBER && value ? value : sql_text(subject, value),
               attribute->table->label);
}

Mutation *plan_value(Planner *planner, Attribute *attribute, const char *expression, const char *hint)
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
        mutation->words = value_words(subject, attribute, mutation_value(mutation));
        mutation->hint = hint;
        mutation->cause = attribute;
        mutation->suits_any_row = !attribute->checked;
        list_add(planner->mutations, mutation);
        return mutation;
    }
    return NULL;
}

void mark_optional(Planner *planner, guint first)
{
    EACH (Mutation, mutation, planner->mutations)
        mutation->optional |= mutation_index >= first;
}

void guard_never(Subject *subject, Mutation *mutation, const char *words, const char *condition)
{
    const char *column = mutation->attribute->sql;
    ADD_GUARD(mutation, SQL("%s is never %s", column, words), SQL("%s %s", column, condition));
}

void guard_equal(Subject *subject, Mutation *mutation, const char *constant)
{
    const char *value = sql_constant(subject, mutation->attribute, constant);
    guard_never(subject, mutation, value, SQL("= %s", value));
    mutation->is_kind = mutation->guards->len == 1;
}

static void guard_range(Subject *subject, Mutation *mutation)
{
    const char *column = mutation->attribute->sql;
    /* Rows of a single year say nothing of any other, be it earlier or later. */
    if (mutation->attribute == table_number(mutation->table, "year") &&
        g_str_equal(mutation->attribute->min, mutation->attribute->max))
        guard_one_of(subject, mutation, column, column);
    ADD_GUARD(mutation, SQL("%s is never over " GUARD_BLANK, column), SQL("%s > " GUARD_BLANK, column),
              .of = SQL("max(%s)", column), .lookup = "max(value)");
    ADD_GUARD(mutation, SQL("%s is never under " GUARD_BLANK, column), SQL("%s < " GUARD_BLANK, column),
              .of = SQL("min(%s)", column), .lookup = "min(value)");
}

static void add_number(GArray *numbers, double number)
{
    guint place = 0;
    while (place < numbers->len && g_array_index(numbers, double, place) < number)
        place++;
    if (place == numbers->len || g_array_index(numbers, double, place) != number)
        g_array_insert_val(numbers, place, number);
}

static void guard_decimals(Subject *subject, Mutation *mutation)
{
    const char *column = mutation->attribute->sql;
    for (int places = 0; places < 3; places++)
        ADD_GUARD(mutation,
                  places ? SQL("%s never has more than %d decimal%s", column, places, places > 1 ? "s" : "")
                         : SQL("%s is always a whole number", column),
                  SQL("%s::numeric <> round(%s::numeric, %d)", column, column, places));
}

/* `edges` are the column's constants in order, and 0. */
static void plan_number(Planner *planner, Attribute *attribute, const GArray *edges, double value)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql, *text = sql_number_text(subject, value), *below = NULL,
               *above = NULL;
    gboolean on_edge = FALSE;
    for (guint i = 0; i < edges->len; i++) {
        double edge = g_array_index(edges, double, i);
        on_edge |= edge == value;
        const char *spelled = sql_constant(subject, attribute, sql_number_text(subject, edge));
        below = edge < value ? spelled : below;
        above = edge > value && !above ? spelled : above;
    }
    const char *hint = on_edge ? EDGE_HINT
                       : value < 0
                           ? "treat negative numbers as the current version does: SQL's integer division "
                             "rounds towards zero, and Python's // rounds down."
                           : "use the current version's own limits and rounding, not those that today's "
                             "values happen to allow.";
    Mutation *mutation =
        value_is_plausible(attribute, value) ? plan_value(planner, attribute, text, hint) : NULL;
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
    if (value != floor(value))
        guard_decimals(subject, mutation);
    guard_range(subject, mutation);
}

/* A multiple of a step is where FLOOR and CEIL part, and half way to the next is where Python rounds to the
 * even number and SQL away from zero. Both are taken near a real value, so that nothing else is special about
 * them. */
static void plan_step(Planner *planner, Attribute *attribute, const char *step)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql, *rest = SQL("abs(%s::numeric %% %s)", column, step);
    const char *hint =
        "round as the current version does. Python rounds a half to the even number, and SQL away from "
        "zero. CEIL(x) is FLOOR(x) + 1 only between whole numbers.";
    Mutation *mutation =
        plan_value(planner, attribute, SQL("(2 * floor(@::numeric / %s / 2) + 0.5) * %s", step, step), hint);
    if (mutation) {
        guard_decimals(subject, mutation);
        ADD_GUARD(mutation, SQL("%s is never half way between two multiples of %s", column, step),
                  SQL("2 * %s = %s", rest, step));
        ADD_GUARD(mutation, SQL("%s is never half way past an even multiple of %s", column, step),
                  SQL("2 * abs(%s::numeric %% (2 * %s)) = %s", column, step, step));
    }
    if ((mutation = plan_value(planner, attribute, SQL("ceil(@::numeric / %s) * %s", step, step), hint)))
        ADD_GUARD(mutation, SQL("%s is never a multiple of %s", column, step), SQL("%s = 0", rest));
}

static void plan_numbers(Planner *planner, Attribute *attribute)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(double)), values = g_array_copy(edges);
    double least = g_ascii_strtod(attribute->min, NULL), most = g_ascii_strtod(attribute->max, NULL);
    list_add_text_once(attribute->steps, "1");
    EACH (char, step, attribute->steps)
        if (step_index < MOST_LOOSE && !is_calendar_part(attribute))
            plan_step(planner, attribute, step);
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
    add_number(values, MIN(g_array_index(edges, double, 0), 0) - 2.5);
    add_number(values,
               MAX(most, last) + (value_is_plausible(attribute, -1) ? MAX(ceil(most - least), 1) : 1));
    if (is_calendar_part(attribute))
        add_number(values, most + 10); /* one more year seldom takes an age into another band */
    if (least > 1)
        add_number(values, floor(least) - 1);
    add_number(values, usual + 0.0625);
    /* The greatest come first, since later years and larger amounts are the likelier to arrive. */
    for (guint i = values->len; i-- > 0;)
        plan_number(planner, attribute, edges, g_array_index(values, double, i));
}

void guard_one_of(Subject *subject, Mutation *mutation, const char *words, const char *expression)
{
    ADD_GUARD(
        mutation, SQL("%s is always one of " GUARD_BLANK, words),
        SQL("%s NOT IN (" GUARD_BLANK ")", expression), .of = expression,
        .lookup =
            SQL("CASE WHEN count(value) <= %d THEN string_agg(quote_literal(value), ', ' ORDER BY value) END",
                MOST_CATEGORIES));
}

static void guard_categories(Subject *subject, Mutation *mutation)
{
    guard_one_of(subject, mutation, mutation->attribute->sql, SQL("%s::text", mutation->attribute->sql));
}

static void plan_constant_text(Planner *planner, Attribute *attribute, const char *text)
{
    Subject *subject = planner->subject;
    Mutation *mutation =
        plan_value(planner, attribute, sql_text(subject, text),
                   "treat this value as the current version does, though no row has it yet.");
    if (mutation)
        guard_equal(subject, mutation, text);
}

/* `text` is SQL, or "@" for a real value. */
static void plan_spellings(Planner *planner, Attribute *attribute, const char *text)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql;
    const char *hint = "clean the text as the current version does, with TRIM, UPPER or LOWER, before it is "
                       "grouped or compared.";
    Mutation *mutation = plan_value(
        planner, attribute,
        SQL("CASE WHEN %s = upper(%s) THEN lower(%s) ELSE upper(%s) END", text, text, text, text), hint);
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
    if ((mutation = plan_value(planner, attribute, SQL("%s || ' '", text), hint)))
        ADD_GUARD(mutation, SQL("%s never has spaces around it", column),
                  SQL("%s <> btrim(%s)", column, column));
}

/* A text that holds a constant without being it shows a test for a part, a prefix or a suffix. */
static void plan_longer(Planner *planner, Attribute *attribute, const char *constant)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql, *text = sql_text(subject, constant);
    for (int in_front = 0; in_front < 2; in_front++) {
        Mutation *mutation =
            plan_value(planner, attribute, sql_text(subject, SQL(in_front ? "7%s" : "%s7", constant)),
                       "match the text as the current version does: whole, at its start, or anywhere in it.");
        if (!mutation)
            continue;
        guard_categories(subject, mutation);
        ADD_GUARD(mutation, SQL("%s never has anything %s %s", column, in_front ? "before" : "after", text),
                  SQL("strpos(%s(%s, %d), %s) > 0", in_front ? "right" : "left", column, -1, text));
    }
}

static void plan_texts(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    const char *column = attribute->sql;
    const char *hint = "group by the column, or give other values a place, rather than list today's values.";
    /* The letter or digit that is added is of the sort that the text ends in. */
    const char *more = "CASE WHEN @ ~ '[0-9]$' THEN '7' WHEN @ = upper(@) THEN 'Q' ELSE 'q' END";
    /* The first is new and nothing else. If that matters, no spelling is to blame. */
    Mutation *unseen = plan_value(planner, attribute, SQL("left(@, -1) || %s", more), hint),
             *longer = plan_value(planner, attribute, SQL("@ || %s", more), hint);
    if (unseen) {
        unseen->is_ordinary = TRUE;
        guard_categories(subject, unseen);
    }
    if (longer) {
        guard_categories(subject, longer);
        ADD_GUARD(longer, SQL("%s never has more than " GUARD_BLANK " characters", column),
                  SQL("length(%s) > " GUARD_BLANK, column), .of = SQL("max(length(%s))", column),
                  .lookup = "max(value)");
    }
    if (unseen || longer) {
        plan_spellings(planner, attribute, "@");
        plan_constant_text(planner, attribute, "");
    }
    EACH (char, constant, attribute->constants) {
        guint first = planner->mutations->len;
        if (!*constant || constant_index >= MOST_LOOSE || strchr(constant, '@'))
            continue;
        plan_spellings(planner, attribute, sql_text(subject, constant));
        plan_longer(planner, attribute, constant);
        mark_optional(planner, constant_index ? first : planner->mutations->len);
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

void plan_values(Planner *planner, Attribute *attribute)
{
    plan_rivals(planner, attribute);
    if (attribute->kind == KIND_NUMBER && attribute->min)
        plan_numbers(planner, attribute);
    else if (attribute->kind == KIND_TEXT)
        plan_texts(planner, attribute);
    else if (attribute->kind == KIND_TIME && attribute->min)
        plan_times(planner, attribute);
}
