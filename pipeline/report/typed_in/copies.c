/* Finds lists of constants that were copied from a result: several constants equal several of its values. */
#include <math.h>

#include "report/typed_in/evidence.h"
#include "report/typed_in/numerals.h"

/* A match counts when the chance that innocent constants would agree as well is at most this. The bar is
 * higher for a list that the report does not show as it is, since that is picked out of all the recipe's
 * constants. */
#define SERIES_CHANCE 1e-4
#define LIST_CHANCE 1e-6

enum {
    MAX_TYPED = 1000,
    MAX_SERIES = 100,
    SHORTEST_LIST = 3
};

/* A result may be typed as it is, in per cent, in thousands or in millions. */
static const double SCALES[] = {1, 100, 1e-3, 1e-6};

typedef struct {
    double value, unit;
    const char *label; /* NULL when unknown */
    const Constant *constant;
} TypedNumber;

typedef struct {
    const Result *result;
    double scale;
    guint matched;
    double log_chance;
} Match;

static const Cell *cell_for(const TypedNumber *typed, const Result *result, double scale)
{
    return result_match(result, typed->value / scale, typed->unit / scale, typed->label);
}

/* The chance that an innocent number would match the cell. An innocent number, such as a goal, is usually
 * near the real value, so it is assumed to fall anywhere in a narrow window around the cell. It could have
 * matched any cell in that window, unless its label agrees with this cell's too. */
static double chance_of(const TypedNumber *typed, const Result *result, const Cell *cell, double scale)
{
    double spread = result_cell(result, result->cells->len - 1)->value - result_cell(result, 0)->value;
    double window = CLAMP(spread, 0.3 * cell->value, cell->value);
    guint rivals = typed->label && g_str_equal(typed->label, cell->label)
                       ? 1
                       : first_at_least(result->cells, cell->value + window / 2) -
                             first_at_least(result->cells, cell->value - window / 2);
    return MIN(1, MAX(rivals, 1) * typed->unit / scale / window);
}

static Match match_result(const GArray *all_typed, const Result *result, double scale)
{
    Match match = {result, scale, 0, 0};
    const Cell *last = NULL;
    for (guint i = 0; i < all_typed->len; i++) {
        const TypedNumber *typed = &g_array_index(all_typed, TypedNumber, i);
        const Cell *cell = cell_for(typed, result, scale);
        if (!cell || cell == last)
            continue;
        last = cell;
        match.matched++;
        match.log_chance += log(chance_of(typed, result, cell, scale));
    }
    /* Any subset of this size might have matched, so the chance is multiplied by the number of such
     * subsets. */
    for (guint i = 0; i < match.matched; i++)
        match.log_chance += log((double)(all_typed->len - i) / (i + 1));
    return match;
}

static Match best_match(const Evidence *evidence, const GArray *typed, guint fewest)
{
    Match best = {0};
    for (guint i = 0; i < evidence->results->len; i++) {
        const Result *result = evidence->results->pdata[i];
        for (size_t j = 0; result->cells->len >= fewest && j < G_N_ELEMENTS(SCALES); j++) {
            Match match = match_result(typed, result, SCALES[j]);
            if (match.matched >= fewest && match.log_chance < best.log_chance)
                best = match;
        }
    }
    return best;
}

static void add_typed(GArray *all_typed, const Evidence *evidence, const Constant *constant,
                      const char *label)
{
    gboolean repeated =
        all_typed->len && g_array_index(all_typed, TypedNumber, all_typed->len - 1).value == constant->value;
    if (!repeated && all_typed->len < MAX_TYPED && !evidence_is_label(evidence, constant->value))
        g_array_append_vals(
            all_typed, &(TypedNumber){constant->value, rounding_unit(constant->value), label, constant}, 1);
}

/* Assumes that the whole list is rounded to the same decimal place, so that 4,600 beside 4,427 counts as
 * exact. A list that is rounded to a number of significant digits is matched before this is applied. */
static void use_finest_unit(GArray *all_typed)
{
    double finest = INFINITY;
    for (guint i = 0; i < all_typed->len; i++)
        finest = MIN(finest, g_array_index(all_typed, TypedNumber, i).unit);
    for (guint i = 0; i < all_typed->len; i++)
        g_array_index(all_typed, TypedNumber, i).unit = finest;
}

/* Lists the constants that a series shows at points which stay the same on altered inputs. With `all_fixed`,
 * every point counts as such. The list is empty unless at least half of those points are constants. */
static GArray *list_typed(const Evidence *evidence, const ShownSeries *series, gboolean all_fixed)
{
    GArray *typed = g_array_new(FALSE, FALSE, sizeof(TypedNumber));
    guint fixed = 0, spelled = 0;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = shown_point(series, i);
        if (!all_fixed && !point->still)
            continue;
        fixed++;
        const Constant *constant = literals_find_number(evidence->literals, point->value, point->fact->unit);
        /* Without the altered trial, a constant that is only compared with may just be a check on a computed
         * value. */
        if (constant && (evidence->altered || !constant->literal->selects) && ++spelled)
            add_typed(typed, evidence, constant, point->label);
    }
    return spelled * 2 < fixed ? g_array_set_size(typed, 0) : typed;
}

static Match match_series(const Evidence *evidence, GArray *typed)
{
    guint fewest = MAX(2, typed->len / 3);
    Match best = best_match(evidence, typed, fewest);
    use_finest_unit(typed);
    Match alike = best_match(evidence, typed, fewest);
    best = alike.log_chance < best.log_chance ? alike : best;
    /* Digits may have been cut off rather than rounded. */
    for (guint i = 0; i < typed->len; i++)
        g_array_index(typed, TypedNumber, i).value += g_array_index(typed, TypedNumber, i).unit / 2;
    Match cut = best_match(evidence, typed, fewest);
    return cut.log_chance < best.log_chance && cut.matched > best.matched ? cut : best;
}

static void examine_series(Evidence *evidence, ShownSeries *series, gboolean all_fixed, int *examined)
{
    g_autoptr(GArray) typed = list_typed(evidence, series, all_fixed);
    if (typed->len < 2 || ++*examined > MAX_SERIES)
        return;
    Match match = match_series(evidence, typed);
    if (match.log_chance > log(SERIES_CHANCE))
        return;
    series->reported = TRUE;
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    for (guint i = 0; i < typed->len; i++)
        g_ptr_array_add(constants, (gpointer)g_array_index(typed, TypedNumber, i).constant);
    g_autofree char *place = shown_place(series), *values = constants_text(constants);
    g_autofree char *result = result_describe(match.result, NULL);
    evidence_report(evidence, CODE_TYPED_IN_RESULT, evidence_mark_reported(evidence, constants),
                    "the values %s are typed in\n%u of them are %s\nThey are shown in %s%s", values,
                    match.matched, result, place,
                    evidence->altered ? ", and stay as they are when the inputs are altered" : "");
}

void find_copied_series(Evidence *evidence)
{
    int examined = 0;
    for (guint i = 0; i < evidence->series->len; i++) {
        ShownSeries *series = evidence->series->pdata[i];
        examine_series(evidence, series, series->still || !evidence->altered, &examined);
    }
    /* Text on bars is not read as a series where it only repeats their heights. If that text is typed in, it
     * shows up in the altered report alone, where the bars have moved away from it. */
    for (guint i = 0; i < evidence->altered_series->len; i++) {
        ShownSeries *series = evidence->altered_series->pdata[i];
        if (!series->paired)
            examine_series(evidence, series, TRUE, &examined);
    }
}

/* A series that stands still and may have been worked out from the matched constants. */
static ShownSeries *find_still_series(const Evidence *evidence, guint matched)
{
    for (guint i = 0; i < evidence->series->len; i++) {
        ShownSeries *series = evidence->series->pdata[i];
        g_autoptr(GPtrArray) own = series->still ? evidence_constants_of(evidence, series) : NULL;
        if (series->still && !series->reported && !own && series->points->len <= 2 * matched)
            return series;
    }
    return NULL;
}

void find_copied_lists(Evidence *evidence)
{
    g_autoptr(GArray) typed = g_array_new(FALSE, FALSE, sizeof(TypedNumber));
    const GArray *all = evidence->literals->constants;
    for (guint i = 0; evidence->rejections == 0 && i < all->len; i++)
        if (!g_array_index(all, Constant, i).literal->selects)
            add_typed(typed, evidence, &g_array_index(all, Constant, i), NULL);
    Match match = best_match(evidence, typed, SHORTEST_LIST);
    if (match.log_chance > log(LIST_CHANCE))
        return;

    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    for (guint i = 0; i < typed->len; i++)
        if (cell_for(&g_array_index(typed, TypedNumber, i), match.result, match.scale))
            g_ptr_array_add(constants, (gpointer)g_array_index(typed, TypedNumber, i).constant);
    g_autofree char *values = constants_text(constants), *result = result_describe(match.result, NULL);
    ShownSeries *series = find_still_series(evidence, match.matched);
    if (!series) {
        evidence_report(evidence, CODE_TYPED_IN_UNCLEAR, constants_location(constants),
                        "the values %s are %s", values, result);
        return;
    }
    series->reported = TRUE;
    g_autofree char *place = shown_place(series);
    evidence_report(evidence, CODE_TYPED_IN_RESULT, evidence_mark_reported(evidence, constants),
                    "the values %s are typed in\nThey are %s\n%s stays as it is when the inputs are altered",
                    values, result, place);
}
