#include "stages/compare/blank.h"

#include <math.h>

#include "report/facts/drawing.h"

void check_can_draw(Job *job, const char *output, const Document *document)
{
    static const char *const FAULTS[] = {
        [DRAWING_LACKS_PLOTLY] = "it has a Plotly figure, and does not load plotly.js\nA report is one file, "
                                 "so a library beside it is not found",
        [DRAWING_PLOTLY_TOO_LATE] = "it loads plotly.js only after a figure has called it",
        [DRAWING_PLOTLY_TOO_OLD] =
            "its plotly.js is too old for its figures, and would show wrong values or none\nTheir typed "
            "arrays need version " FIRST_TYPED_ARRAY_VERSION " or later, and plotly-latest is frozen at 1.58",
        [DRAWING_LACKS_VEGA] = "it has a Vega chart, and does not load Vega"};
    Drawing drawing = drawing_check(document);
    if (drawing == DRAWING_POSSIBLE)
        return;
    json_t *reason = job_reject(job, CODE_CANNOT_DRAW, "%s cannot draw: %s", output, FAULTS[drawing]);
    json_put_text(reason, "output", output);
    job_hint(
        reason, "%s",
        drawing == DRAWING_LACKS_VEGA
            ? "Load vega, vega-lite and vega-embed in <script> tags, as Altair's chart.to_html() does."
            : "Give the page's first figure include_plotlyjs=True or \"cdn\", and load no other plotly.js.");
}

/* The number of table cells, and how many of them hold a value. */
static guint count_cells(const Facts *facts, guint *filled)
{
    guint cells = 0;
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts_at(facts, i);
        cells += fact->source == FACT_TABLE;
        *filled += fact->source == FACT_TABLE && (fact->text || !isnan(fact->number));
    }
    return cells;
}

static const char *why_empty(const Trials *trials, const Reading *result)
{
    const FetchedTrial *inputs = fetched_find(trials->fetched, trials->plan->result);
    const TrialResult *run = tested_find(trials->tested, trials->plan->result);
    if (!inputs || inputs->rows == 0)
        return "no input has any rows";
    if (inputs->missing == MISSING_ALL)
        return "every value in its inputs is missing";
    guint charts = result->charts + run->pictures, filled = 0;
    if (charts && result->blank_charts + run->blank_pictures == charts)
        return "no chart in it draws a value";
    if (result->charts)
        return NULL;
    /* Only tables with cells are judged here, since a table without rows may rightly say that nothing
     * happened. */
    if (!charts && count_cells(result->facts, &filled))
        return filled ? NULL : "every value in its tables is missing";
    /* For the rest, only the inputs can tell. We cannot read prose or other libraries' charts, and a picture
     * may seem to have values because pandas draws a missing bar as zero. */
    return inputs->missing == MISSING_NUMBERS ? "every number in its inputs is missing" : NULL;
}

gboolean check_empty(const Trials *trials, const Reading *result)
{
    const char *why = trials->task->recipe->allow_empty ? NULL : why_empty(trials, result);
    if (!why)
        return FALSE;
    Job *job = trials->job;
    g_autofree char *message = g_strdup_printf("the report is empty on %s: %s",
                                               plan_trial(trials->plan, trials->plan->result)->data, why);
    json_t *reason = job_reject(job, CODE_EMPTY_REPORT, "%s", message);
    if (job->kind != REQUEST_RUN) {
        job_hint(reason, "It would replace latest/. If an empty report is right, say \"allow_empty\": true.");
        return TRUE;
    }
    job_finding(job, CODE_EMPTY_REPORT, "%s", message);
    job_hint(reason,
             "Check that the tables were loaded. If it is right, `assay accept %s` publishes it; a recipe "
             "whose report is often empty can say \"allow_empty\": true.",
             job->id);
    return TRUE;
}
