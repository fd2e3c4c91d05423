#include "stages/compare/typed/results.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/job/plan.h"
#include "stages/compare/typed/numerals.h"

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
static Result *add_result(Results *results, char *name)
{
    Result *result = g_new0(Result, 1);
    result->name = name;
    result->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_ptr_array_add(results->all, result);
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

/* A tie has no winner. */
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

static void add_derived(Results *results, const Result *parts, double total, double altered_total)
{
    if (parts->cells->len < 2)
        return;
    Result *sum = add_result(results, g_strconcat("total of ", parts->name, NULL));
    Result *mean = add_result(results, g_strconcat("average of ", parts->name, NULL));
    Result *shares = add_result(results, g_strconcat("share of ", parts->name, NULL));
    sum->is_main = mean->is_main = shares->is_main = parts->is_main;
    add_cell(sum, "", total, altered_total);
    /* Of the averages over groups that the report does not show, only the daily one is ever quoted. */
    if (parts->is_main || strstr(parts->name, " by day of "))
        add_cell(mean, "", total / parts->cells->len, altered_total / parts->cells->len);
    shares->is_ratio = TRUE;
    for (guint i = parts->cells->len - MIN(parts->cells->len, MAX_SHARES); i < parts->cells->len; i++) {
        const Cell *cell = result_cell(parts, i);
        add_cell(shares, cell->label, cell->value / total, cell->altered / altered_total);
    }
}

static double number_or_nan(const json_t *object, const char *key)
{
    return json_is_number(json_object_get(object, key)) ? json_double(object, key) : NAN;
}

static const json_t *find_figure(const json_t *figures, const char *name)
{
    size_t i;
    json_t *figure;
    json_array_foreach (figures, i, figure)
        if (g_strcmp0(json_text(figure, "name"), name) == 0)
            return figure;
    return NULL;
}

static Result *add_figure(Results *results, const char *input, const json_t *figure, const json_t *altered)
{
    const char *name = json_text_or(figure, "name", ""), *label;
    Result *result = add_result(results, g_strconcat(name, " in ", input, NULL));
    json_t *values = json_object_get(figure, "values"), *value;
    Ranking ranking = {0};
    json_object_foreach (values, label, value) {
        add_cell(result, label, json_number_value(value),
                 number_or_nan(json_object_get(altered, "values"), label));
        if (*label)
            rank(result, &ranking, label, json_number_value(value));
    }
    if (json_flag(figure, "partial"))
        result->bottom = NULL;
    g_array_sort(result->cells, compare_values);
    result->is_main = json_object_size(values) == 1;
    result->is_total = result->is_main && result->cells->len == 1 &&
                       (g_str_has_prefix(name, "count of ") || g_str_has_prefix(name, "sum of "));
    if (json_object_get(figure, "total"))
        add_derived(results, result, json_double(figure, "total"), number_or_nan(altered, "total"));
    return result;
}

/* Rates, such as cancelled flights among all. */
static void add_ratios(Results *results, const GPtrArray *totals)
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
    return !g_str_has_prefix(result->name, "sum of ");
}

/* What grouped rows give together with their counts: a rate for each label, and a mean over all. */
static void add_pair(Results *results, const Result *values, const Result *counts)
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
    g_array_sort(rates->cells, compare_values);
    if (!could_be_counts(values) && !g_str_has_prefix(values->name, "sum of "))
        add_cell(
            add_result(results, g_strconcat("mean of ", values->name, ", weighted by ", counts->name, NULL)),
            "", weighted.value / weight.value, weighted.altered / weight.altered);
}

static void add_pairs(Results *results, const GPtrArray *grouped)
{
    guint pairs = 0;
    for (guint i = 0; i < grouped->len; i++) {
        const Result *counts = grouped->pdata[i];
        for (guint j = 0; could_be_counts(counts) && j < grouped->len; j++) {
            const Result *values = grouped->pdata[j];
            if (i != j && g_strcmp0(g_strrstr(values->name, " by "), g_strrstr(counts->name, " by ")) == 0 &&
                pairs++ < MAX_PAIRS)
                add_pair(results, values, counts);
        }
    }
}

static void add_profile(Results *results, const char *input, const json_t *figures, const json_t *altered)
{
    g_autoptr(GPtrArray) totals = g_ptr_array_new();
    g_autoptr(GPtrArray) grouped = g_ptr_array_new();
    size_t i;
    json_t *figure;
    json_array_foreach (figures, i, figure) {
        Result *result = add_figure(results, input, figure, find_figure(altered, json_text(figure, "name")));
        if (result->is_total && totals->len < MAX_RATIO_TERMS)
            g_ptr_array_add(totals, result);
        if (json_object_get(figure, "total") && result->cells->len <= MAX_PAIRED_LABELS)
            g_ptr_array_add(grouped, result);
    }
    add_ratios(results, totals);
    add_pairs(results, grouped);
}

static double sum_of(const ShownSeries *series)
{
    double sum = 0;
    for (guint i = 0; i < series->points->len; i++)
        sum += shown_point(series, i)->fact->number;
    return sum;
}

static void add_series(Results *results, const ShownSeries *series)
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

static json_t *read_profile(const Job *job, const char *trial)
{
    g_autofree char *path = jobdir_trial_path(job->dir, trial, TRIAL_PROFILE, NULL);
    return file_exists(path) ? job_read(job, path) : NULL;
}

Results *results_gather(const Job *job, const GPtrArray *series)
{
    Results *results = g_new(Results, 1);
    *results = (Results){g_ptr_array_new_with_free_func(result_free), read_profile(job, "original")};
    json_auto_t *altered = read_profile(job, "altered");
    const char *input;
    json_t *figures;
    json_object_foreach (results->profile, input, figures)
        add_profile(results, input, figures, json_object_get(altered, input));
    for (guint i = 0; i < MIN(series->len, MAX_SHOWN_SERIES); i++) {
        const ShownSeries *one = series->pdata[i];
        if (one->altered && !one->still)
            add_series(results, one);
    }
    return results;
}

void results_free(Results *results)
{
    g_ptr_array_unref(results->all);
    json_decref(results->profile);
    g_free(results);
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
