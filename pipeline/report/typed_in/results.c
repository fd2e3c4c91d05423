#include "report/typed_in/results.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"

#include "report/typed_in/numerals.h"

enum {
    MAX_SHOWN_SERIES = 200,
    MAX_SHOWN_POINTS = 1000,
    MAX_SHARES = 100,
    MAX_RATIO_TERMS = 12,
    MAX_PAIRS = 40, /* of results with the same labels, in one input */
    MAX_PAIRED_LABELS = 40,
    MAX_ALIKE = 50, /* cells of one value that are looked at */
};

static void result_free(gpointer data)
{
    Result *result = data;
    g_free(result->name);
    g_array_unref(result->cells);
    g_free(result);
}

/* Takes `name`. */
static Result *add_result(GPtrArray *results, char *name)
{
    Result *result = g_new0(Result, 1);
    result->name = name;
    result->by = "";
    result->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_ptr_array_add(results, result);
    return result;
}

static void add_cell(Result *result, const char *label, double value, double altered)
{
    if (isfinite(value) && value != 0)
        g_array_append_vals(result->cells, &(Cell){fabs(value), fabs(altered), label}, 1);
}

typedef struct {
    double highest, lowest;
    guint seen;
} Ranking;

/* Updates the result's `top` and `bottom` with one more value. A tie leaves them NULL. */
static void rank(Result *result, Ranking *ranking, const char *label, double value)
{
    if (!ranking->seen || value >= ranking->highest) {
        result->top = ranking->seen && value == ranking->highest ? NULL : label;
        ranking->highest = value;
    }
    if (!ranking->seen++ || value <= ranking->lowest) {
        result->bottom = ranking->seen > 1 && value == ranking->lowest ? NULL : label;
        ranking->lowest = value;
    }
}

static void add_derived(GPtrArray *results, const Result *parts, double total, double altered_total)
{
    if (parts->cells->len < 2)
        return;
    Result *sum = add_result(results, g_strconcat("total of ", parts->name, NULL));
    Result *mean = add_result(results, g_strconcat("average of ", parts->name, NULL));
    Result *shares = add_result(results, g_strconcat("share of ", parts->name, NULL));
    sum->is_main = mean->is_main = shares->is_main = parts->is_main;
    add_cell(sum, "", total, altered_total);
    /* For a grouping that the report does not show, only the average per day is likely to be quoted. */
    if (parts->is_main || g_str_has_prefix(parts->by, "day of "))
        add_cell(mean, "", total / parts->cells->len, altered_total / parts->cells->len);
    shares->is_ratio = TRUE;
    for (guint i = parts->cells->len - MIN(parts->cells->len, MAX_SHARES); i < parts->cells->len; i++) {
        const Cell *cell = result_cell(parts, i);
        add_cell(shares, cell->label, cell->value / total, cell->altered / altered_total);
    }
}

/* `altered` is the same figure on altered inputs, or NULL. */
static Result *add_figure(GPtrArray *results, const ProfileFigure *figure, const ProfileFigure *altered)
{
    g_autofree char *name = profile_figure_name(figure);
    Result *result = add_result(results, g_strconcat(name, " in ", figure->input, NULL));
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; altered && i < altered->values->len; i++)
        g_hash_table_insert(by_label, (gpointer)g_array_index(altered->values, ProfileValue, i).label,
                            &g_array_index(altered->values, ProfileValue, i));
    Ranking ranking = {0};
    for (guint i = 0; i < figure->values->len; i++) {
        const ProfileValue *value = &g_array_index(figure->values, ProfileValue, i),
                           *other = g_hash_table_lookup(by_label, value->label);
        add_cell(result, value->label, value->number, other ? other->number : NAN);
        if (*value->label)
            rank(result, &ranking, value->label, value->number);
    }
    if (figure->partial)
        result->bottom = NULL;
    g_array_sort(result->cells, order_numbers);
    result->by = figure->by;
    result->is_sum = figure->statistic == SUM;
    result->is_main = figure->values->len == 1;
    result->is_total = result->is_main && result->cells->len == 1 &&
                       (result->is_sum || figure->statistic == ROWS || figure->statistic == MISSING ||
                        figure->statistic == DISTINCT);
    if (!isnan(figure->total))
        add_derived(results, result, figure->total, altered ? altered->total : NAN);
    return result;
}

/* Rates, such as cancelled flights among all. */
static void add_ratios(GPtrArray *results, const GPtrArray *totals)
{
    for (guint i = 0; i < totals->len; i++) {
        for (guint j = 0; j < totals->len; j++) {
            const Result *part = totals->pdata[i], *whole = totals->pdata[j];
            const Cell *above = result_cell(part, 0), *below = result_cell(whole, 0);
            if (above->value >= below->value)
                continue;
            Result *ratio = add_result(results, g_strconcat(part->name, " over ", whole->name, NULL));
            ratio->is_ratio = TRUE;
            add_cell(ratio, "", above->value / below->value, above->altered / below->altered);
        }
    }
}

static const Cell *find_cell(const Result *result, const char *label)
{
    for (guint i = 0; i < result->cells->len; i++)
        if (g_str_equal(result_cell(result, i)->label, label))
            return result_cell(result, i);
    return NULL;
}

static gboolean could_be_counts(const Result *result)
{
    for (guint i = 0; i < result->cells->len; i++)
        if (result_cell(result, i)->value != trunc(result_cell(result, i)->value))
            return FALSE;
    return !result->is_sum;
}

/* Adds what can be worked out from grouped values and their counts: a rate for each label, and the weighted
 * mean over all labels. */
static void add_pair(GPtrArray *results, const Result *values, const Result *counts)
{
    Result *rates = add_result(results, g_strconcat(values->name, " over ", counts->name, NULL));
    Cell weighted = {0}, weight = {0};
    for (guint i = 0; i < values->cells->len; i++) {
        const Cell *cell = result_cell(values, i), *count = find_cell(counts, cell->label);
        if (!count)
            continue;
        add_cell(rates, cell->label, cell->value / count->value, cell->altered / count->altered);
        weighted.value += cell->value * count->value;
        weighted.altered += cell->altered * count->altered;
        weight.value += count->value;
        weight.altered += count->altered;
    }
    g_array_sort(rates->cells, order_numbers);
    if (!could_be_counts(values) && !values->is_sum)
        add_cell(
            add_result(results, g_strconcat("mean of ", values->name, ", weighted by ", counts->name, NULL)),
            "", weighted.value / weight.value, weighted.altered / weight.altered);
}

static void add_pairs(GPtrArray *results, const GPtrArray *grouped)
{
    guint pairs = 0;
    for (guint i = 0; i < grouped->len; i++) {
        const Result *counts = grouped->pdata[i];
        for (guint j = 0; could_be_counts(counts) && j < grouped->len; j++) {
            const Result *values = grouped->pdata[j];
            if (i != j && g_str_equal(values->by, counts->by) && pairs++ < MAX_PAIRS)
                add_pair(results, values, counts);
        }
    }
}

static void add_profile(GPtrArray *results, const GArray *profile, const GArray *altered)
{
    g_autoptr(GPtrArray) totals = g_ptr_array_new();
    g_autoptr(GPtrArray) grouped = g_ptr_array_new();
    for (guint i = 0; i < profile->len; i++) {
        const ProfileFigure *figure = &g_array_index(profile, ProfileFigure, i);
        Result *result = add_figure(results, figure, profile_find(altered, figure));
        if (result->is_total && totals->len < MAX_RATIO_TERMS)
            g_ptr_array_add(totals, result);
        if (!isnan(figure->total) && result->cells->len <= MAX_PAIRED_LABELS)
            g_ptr_array_add(grouped, result);
        if (i + 1 < profile->len && g_str_equal(figure[1].input, figure->input))
            continue;
        add_ratios(results, totals);
        add_pairs(results, grouped);
        g_ptr_array_set_size(totals, 0);
        g_ptr_array_set_size(grouped, 0);
    }
}

static double sum_of(const ShownSeries *series)
{
    double sum = 0;
    for (guint i = 0; i < series->points->len; i++)
        sum += shown_point(series, i)->fact->number;
    return sum;
}

static void add_series(GPtrArray *results, const ShownSeries *series)
{
    g_autofree char *place = shown_place(series);
    Result *result = add_result(results, g_strconcat("values in ", place, NULL));
    result->shown = result->is_main = TRUE;
    Ranking ranking = {0};
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = shown_point(series, i);
        const Point *other = g_hash_table_lookup(series->altered->by_label, point->label);
        rank(result, &ranking, point->label, point->fact->number);
        if (i + MAX_SHOWN_POINTS >= series->points->len)
            add_cell(result, point->label, point->value,
                     shown_holds(series->altered, point->value) ? point->value
                     : other                                    ? other->value
                                                                : NAN);
    }
    if (series->points->len <= MAX_SHOWN_POINTS)
        add_derived(results, result, sum_of(series), sum_of(series->altered));
}

GPtrArray *results_gather(const Job *job, const Plan *plan, const GPtrArray *series, GStringChunk *strings)
{
    GPtrArray *results = g_ptr_array_new_with_free_func(result_free);
    g_autoptr(GArray) profile = profile_load(job, plan_first_in_role(plan, ROLE_ORIGINAL), strings);
    g_autoptr(GArray) altered = profile_load(job, plan_first_in_role(plan, ROLE_ALTERED), strings);
    add_profile(results, profile, altered);
    for (guint i = 0; i < MIN(series->len, MAX_SHOWN_SERIES); i++) {
        const ShownSeries *one = series->pdata[i];
        if (one->altered && !one->still)
            add_series(results, one);
    }
    return results;
}

const Cell *result_match(const Result *result, double value, double unit, const char *label)
{
    const Cell *found = NULL;
    guint first = first_at_least(result->cells, value - unit * 0.500001);
    for (guint i = first; i < MIN(result->cells->len, first + MAX_ALIKE); i++) {
        const Cell *cell = result_cell(result, i);
        if (!rounds_to(cell->value, value, unit))
            break;
        if (!rounds_to(cell->altered, value, unit) && (!found || g_strcmp0(cell->label, label) == 0))
            found = cell;
    }
    return found;
}

char *result_describe(const Result *result, const Cell *cell)
{
    g_autofree char *name = text_one_line(result->name, 200);
    g_autofree char *label = text_one_line(cell ? cell->label : "", 60);
    return g_strconcat("today's ", name, *label ? ", for " : "", label, NULL);
}
