/* What stands still when the inputs are altered, though no known result matches it. */
#include <math.h>

#include "core/base/digest.h"
#include "core/job/plan.h"
#include "stages/compare/typed/numerals.h"
#include "stages/compare/typed/rules.h"

enum {
    /* Fetch leaves whole numbers up to here as they are, so a computed one may stand still. */
    LARGEST_UNALTERED = 60,
    /* Any script has numbers up to here, for sizes and positions. */
    LARGEST_COMMON = 12
};

/* What the still series of one figure are made of. */
typedef struct {
    gboolean moves, reported;
    guint precise, amounts; /* distinct constants: those that look measured, and those that are amounts */
    GPtrArray *constants;
} Figure;

static void figure_clear(Figure *figure)
{
    g_ptr_array_unref(figure->constants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figure, figure_clear)

/* Reference lines, a gauge's marks and places on a map are fixed as a rule. */
static gboolean is_backdrop(const ShownSeries *series)
{
    return series->first->guide ||
           g_strv_contains((const char *[]){"reference", "threshold", "latitude", "longitude", NULL},
                           series->first->measure);
}

/* Whether a value that stands still can hardly be a computed one that happens to equal a constant. Ticks and
 * hours are listed in runs. */
static gboolean is_amount(const Inquiry *inquiry, double value)
{
    if (value > LARGEST_UNALTERED || value != trunc(value))
        return TRUE;
    return value > LARGEST_COMMON && !is_favourite(value) &&
           !(literals_find_number(inquiry->literals, value - 1, 0) &&
             literals_find_number(inquiry->literals, value - 2, 0));
}

static void add_series(const Inquiry *inquiry, Figure *figure, const ShownSeries *series)
{
    figure->moves |= !series->still && !series->first->guide;
    figure->reported |= series->reported;
    g_autoptr(GPtrArray) constants =
        series->still && !is_backdrop(series) ? inquiry_constants_of(inquiry, series) : NULL;
    for (guint i = 0; constants && i < constants->len; i++) {
        const Constant *constant = constants->pdata[i];
        if (!constant || (i > 0 && constant == constants->pdata[i - 1]) ||
            literals_select_by(inquiry->literals, constant->value) ||
            inquiry_is_label(inquiry, constant->value))
            continue;
        figure->precise += is_precise(constant->value);
        figure->amounts += is_amount(inquiry, constant->value);
        g_ptr_array_add(figure->constants, (gpointer)constant);
    }
}

static gboolean any_series_moves(const Inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->series->len; i++)
        if (!((const ShownSeries *)inquiry->series->pdata[i])->still)
            return TRUE;
    return FALSE;
}

/* Beside what moves, fixed numbers may well be goals, last year's figures or a table to look things up in. */
static void judge_figure(Inquiry *inquiry, const Figure *figure, const Fact *first, gboolean report_moves)
{
    gboolean guilty = !figure->moves && ((figure->precise >= 2 && first->source == FACT_CHART) ||
                                         (figure->precise + figure->amounts >= 2 && !report_moves));
    if (figure->reported || !(guilty || figure->precise >= 2))
        return;
    g_autofree char *values = constants_text(figure->constants);
    g_autofree char *place = fact_place(
        &(Fact){.output = first->output, .figure = first->figure, .series = "", .label = "", .measure = ""});
    inquiry_report(inquiry, guilty ? VERDICT_RESULT : VERDICT_DOUBT,
                   inquiry_claim(inquiry, figure->constants),
                   guilty ? "the values %s are typed in\nNo value in %s moves when the inputs are altered"
                          : "the values %s are fixed, and look like results\nThey are shown in %s",
                   values, place);
}

static gboolean share_figure(const ShownSeries *a, const ShownSeries *b)
{
    return g_str_equal(a->first->output, b->first->output) && g_str_equal(a->first->figure, b->first->figure);
}

static void examine_figures(Inquiry *inquiry)
{
    const GPtrArray *all = inquiry->series;
    gboolean report_moves = any_series_moves(inquiry);
    for (guint i = 0; i < all->len;) {
        const ShownSeries *first = all->pdata[i];
        g_auto(Figure) figure = {.constants = g_ptr_array_new()};
        for (; i < all->len && share_figure(first, all->pdata[i]); i++)
            add_series(inquiry, &figure, all->pdata[i]);
        judge_figure(inquiry, &figure, first->first, report_moves);
    }
}

static gboolean is_same_file(const Job *job, const char *output, const char *trial)
{
    g_autofree char *original = jobdir_trial_path(job->dir, "original", TRIAL_OUTPUTS, output);
    g_autofree char *other = jobdir_trial_path(job->dir, trial, TRIAL_OUTPUTS, output);
    g_autofree char *first = digest_file(original, NULL), *second = digest_file(other, NULL);
    return first && g_strcmp0(first, second) == 0;
}

static gboolean charts_several_values(const Inquiry *inquiry, const char *output)
{
    for (guint i = 0; i < inquiry->series->len; i++) {
        const ShownSeries *series = inquiry->series->pdata[i];
        if (series->first->source == FACT_CHART && !is_backdrop(series) &&
            g_str_equal(series->first->output, output) &&
            shown_point(series, 0)->value < shown_point(series, series->points->len - 1)->value)
            return TRUE;
    }
    return FALSE;
}

static json_t *read_trial_record(const Job *job, const char *file, const char *trial)
{
    json_auto_t *records = job_read(job, file);
    return json_incref(json_object_get(json_object_get(records, "trials"), trial));
}

/* A page that says "nothing to report" is honestly the same without rows. A chart of values is not. */
static void examine_outputs(Inquiry *inquiry)
{
    json_auto_t *fetched = read_trial_record(inquiry->job, JOB_FETCHED, "original");
    const GPtrArray *outputs = inquiry->recipe->outputs;
    guint unmoved = 0;
    for (guint i = 0; json_count(fetched, "rows") > 0 && i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        if (!is_same_file(inquiry->job, output, "altered") || !is_same_file(inquiry->job, output, "empty"))
            continue;
        if (!charts_several_values(inquiry, output) || (any_series_moves(inquiry) && outputs->len > 1)) {
            unmoved++;
            continue;
        }
        job_hint(
            job_reject(inquiry->job, CODE_INPUTS_IGNORED,
                       "%s does not depend on the inputs: it is the same when their values are altered, and "
                       "when they have no rows",
                       output),
            "Draw the report from the rows of the input files.");
    }
    if (unmoved == outputs->len)
        inquiry_report(inquiry, VERDICT_DOUBT, (Spot){0},
                       "the report is the same when the inputs are altered, and when they have no rows");
}

void find_still_figures(Inquiry *inquiry, const Reading *empty)
{
    examine_figures(inquiry);
    if (inquiry->rejections > 0)
        return;
    json_auto_t *tested = read_trial_record(inquiry->job, JOB_TESTED, "empty");
    gboolean tried_empty = g_strcmp0(json_text_or(tested, "status", "skipped"), "skipped") != 0;
    if (empty)
        examine_outputs(inquiry);
    else if (!tried_empty && inquiry->series->len > 0 && !any_series_moves(inquiry) && inquiry->doubts == 0)
        inquiry_report(inquiry, VERDICT_DOUBT, (Spot){0},
                       "no value in the report's charts or tables moves when the inputs are altered");
}

void note_untried(Inquiry *inquiry)
{
    json_auto_t *tested = read_trial_record(inquiry->job, JOB_TESTED, "altered");
    if (inquiry->rejections == 0)
        job_hint(
            job_warn(inquiry->job, CODE_TYPED_IN_UNTESTED,
                     "the check for typed-in results is incomplete, since there is no report from altered "
                     "inputs\n%s",
                     json_text_or(tested, "error", "that trial was not run")),
            "A script that cannot take other values may also fail on a later day's data.");
}
