/* Finds values that stay the same when the inputs are altered, though they match no known result. */
#include <math.h>

#include "core/base/digest.h"

#include "report/typed_in/evidence.h"
#include "report/typed_in/numerals.h"

enum {
    /* The altered inputs keep whole numbers up to this one, so a computed value this small may stay the
     * same. */
    LARGEST_UNALTERED = 60,
    /* Any script has numbers up to here, for sizes and positions. */
    LARGEST_COMMON = 12
};

/* What the still series of one figure are made of. */
typedef struct {
    gboolean moves, reported;
    guint precise, amounts; /* distinct constants: those that look measured, and those that are amounts */
    GPtrArray *constants;
} StillFigure;

static void figure_clear(StillFigure *figure)
{
    g_ptr_array_unref(figure->constants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StillFigure, figure_clear)

/* Reference lines, a gauge's marks and places on a map are usually fixed, and rightly so. */
static gboolean is_reference(const ShownSeries *series)
{
    return series->first->guide ||
           g_strv_contains((const char *[]){"reference", "threshold", "latitude", "longitude", NULL},
                           series->first->measure);
}

/* Whether a value that stays the same is unlikely to be a computed one that happens to equal a constant. A
 * small whole number counts only if it is not round and not part of a run, such as a list of ticks or
 * hours. */
static gboolean is_amount(const Evidence *evidence, double value)
{
    if (value > LARGEST_UNALTERED || value != trunc(value))
        return TRUE;
    return value > LARGEST_COMMON && !is_round(value) &&
           !(literals_find_number(evidence->literals, value - 1, 0) &&
             literals_find_number(evidence->literals, value - 2, 0));
}

static void add_series(const Evidence *evidence, StillFigure *figure, const ShownSeries *series)
{
    figure->moves |= !series->still && !series->first->guide;
    figure->reported |= series->reported;
    g_autoptr(GPtrArray) constants =
        series->still && !is_reference(series) ? evidence_constants_of(evidence, series) : NULL;
    for (guint i = 0; constants && i < constants->len; i++) {
        const Constant *constant = constants->pdata[i];
        if (!constant || (i > 0 && constant == constants->pdata[i - 1]) ||
            literals_select_by(evidence->literals, constant->value) ||
            evidence_is_label(evidence, constant->value))
            continue;
        figure->precise += is_precise(constant->value);
        figure->amounts += is_amount(evidence, constant->value);
        g_ptr_array_add(figure->constants, (gpointer)constant);
    }
}

static gboolean any_series_moves(const Evidence *evidence)
{
    for (guint i = 0; i < evidence->series->len; i++)
        if (!((const ShownSeries *)evidence->series->pdata[i])->still)
            return TRUE;
    return FALSE;
}

/* Fixed values are judged more leniently when other values in the report move, since they may then be goals,
 * last year's figures or a lookup table. */
static void judge_figure(Evidence *evidence, const StillFigure *figure, const Fact *first,
                         gboolean report_moves)
{
    gboolean refused = !figure->moves && ((figure->precise >= 2 && first->source == FACT_CHART) ||
                                          (figure->precise + figure->amounts >= 2 && !report_moves));
    if (figure->reported || !(refused || figure->precise >= 2))
        return;
    g_autofree char *values = constants_text(figure->constants);
    g_autofree char *place = fact_place(
        &(Fact){.output = first->output, .figure = first->figure, .series = "", .label = "", .measure = ""});
    evidence_report(evidence, refused ? CODE_TYPED_IN_RESULT : CODE_TYPED_IN_UNCLEAR,
                    evidence_mark_reported(evidence, figure->constants),
                    refused ? "the values %s are typed in\nNo value in %s moves when the inputs are altered"
                            : "the values %s are fixed, and look like results\nThey are shown in %s",
                    values, place);
}

static gboolean share_figure(const ShownSeries *a, const ShownSeries *b)
{
    return g_str_equal(a->first->output, b->first->output) && g_str_equal(a->first->figure, b->first->figure);
}

static void examine_figures(Evidence *evidence)
{
    const GPtrArray *all = evidence->series;
    gboolean report_moves = any_series_moves(evidence);
    for (guint i = 0; i < all->len;) {
        const ShownSeries *first = all->pdata[i];
        g_auto(StillFigure) figure = {.constants = g_ptr_array_new()};
        for (; i < all->len && share_figure(first, all->pdata[i]); i++)
            add_series(evidence, &figure, all->pdata[i]);
        judge_figure(evidence, &figure, first->first, report_moves);
    }
}

static char *digest_output(const Evidence *evidence, TrialRole role, const char *output)
{
    g_autofree char *path = jobdir_trial_path(
        evidence->job->dir, plan_first_in_role(evidence->plan, role)->name, TRIAL_OUTPUTS, output);
    return digest_file(path, NULL);
}

static gboolean ignores_inputs(const Evidence *evidence, const char *output)
{
    g_autofree char *original = digest_output(evidence, ROLE_ORIGINAL, output),
                    *altered = digest_output(evidence, ROLE_ALTERED, output),
                    *empty = digest_output(evidence, ROLE_EMPTY, output);
    return original && g_strcmp0(original, altered) == 0 && g_strcmp0(original, empty) == 0;
}

static gboolean charts_several_values(const Evidence *evidence, const char *output)
{
    for (guint i = 0; i < evidence->series->len; i++) {
        const ShownSeries *series = evidence->series->pdata[i];
        if (series->first->source == FACT_CHART && !is_reference(series) &&
            g_str_equal(series->first->output, output) &&
            shown_point(series, 0)->value < shown_point(series, series->points->len - 1)->value)
            return TRUE;
    }
    return FALSE;
}

/* Finds outputs that are the same on the original, the altered and the empty inputs. That is honest for a
 * page that says "nothing to report", so only a chart of values is rejected. */
static void examine_outputs(Evidence *evidence)
{
    const GPtrArray *outputs = evidence->recipe->outputs;
    guint unmoved = 0;
    gboolean has_rows = FALSE;
    for (guint i = 0; i < evidence->results->len; i++)
        has_rows |= ((const Result *)evidence->results->pdata[i])->is_total;
    for (guint i = 0; has_rows && i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        if (!ignores_inputs(evidence, output))
            continue;
        if (!charts_several_values(evidence, output) || (any_series_moves(evidence) && outputs->len > 1)) {
            unmoved++;
            continue;
        }
        job_hint(
            job_reject(evidence->job, CODE_INPUTS_IGNORED,
                       "%s does not depend on the inputs: it is the same when their values are altered, and "
                       "when they have no rows",
                       output),
            "Draw the report from the rows of the input files.");
    }
    if (unmoved == outputs->len)
        evidence_report(evidence, CODE_TYPED_IN_UNCLEAR, (Location){0},
                        "the report is the same when the inputs are altered, and when they have no rows");
}

void find_still_figures(Evidence *evidence)
{
    examine_figures(evidence);
    if (evidence->rejections > 0)
        return;
    const Trial *empty = plan_first_in_role(evidence->plan, ROLE_EMPTY);
    TrialStatus status = empty ? tested_find(evidence->tested, empty->name)->status : TRIAL_SKIPPED;
    if (status == TRIAL_PASSED)
        examine_outputs(evidence);
    else if (status == TRIAL_SKIPPED && evidence->series->len > 0 && !any_series_moves(evidence) &&
             evidence->warnings == 0)
        evidence_report(evidence, CODE_TYPED_IN_UNCLEAR, (Location){0},
                        "no value in the report's charts or tables moves when the inputs are altered");
}
