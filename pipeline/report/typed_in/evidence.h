/* The evidence that the rules share, how they report, and the rules themselves. */
#pragma once

#include "report/typed_in/literals.h"
#include "report/typed_in/results.h"
#include "report/typed_in/typed_in.h"

typedef struct {
    Job *job;
    const Recipe *recipe;
    const Plan *plan;
    const Tested *tested;
    const Reading *altered; /* NULL when the script failed on those inputs */
    Literals *literals;
    GPtrArray *series, *altered_series;
    GArray *texts, *altered_texts; /* of Passage: the prose, and the text in table cells and on points */

    GPtrArray *results; /* of Result */

    GHashTable *labels;   /* the set of all labels in the report's charts and tables */
    GHashTable *reported; /* the set of constants that a rule has already reported */
    int rejections, warnings;
} Evidence;

/* Whether the report uses this number as a label, as it would a flight's number or a bin's edge. */
gboolean evidence_is_label(const Evidence *evidence, double value);

/* The constant behind each of the series' points, NULL where there is none. Returns NULL unless most
 * have one. */
GPtrArray *evidence_constants_of(const Evidence *evidence, const ShownSeries *series);

/* Where the first of the constants was typed. NULL members are skipped, here and below. */
Location constants_location(const GPtrArray *constants);

/* Like constants_location(), but also marks the constants as reported. */
Location evidence_mark_reported(Evidence *evidence, const GPtrArray *constants);

/* "4637, 4427, 4171, ...": the first few that were typed. */
char *constants_text(const GPtrArray *constants);

/* Adds a reason, or a warning if the code is typed_in_unclear. The message starts with the location, unless
 * its `source` is NULL. Past a fixed number of reasons, or of warnings, further ones are dropped. */
void evidence_report(Evidence *evidence, Code code, Location location, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* copies.c: several constants that equal several results, shown as they are or after arithmetic. */
void find_copied_series(Evidence *evidence);
void find_copied_lists(Evidence *evidence);

/* singles.c: one constant that equals one result, shown in text or as a point, or computed with. */
void find_stated_figures(Evidence *evidence);
void find_typed_totals(Evidence *evidence);

/* winners.c: fixed text that ranks the label which is first or last today. */
void find_stated_winners(Evidence *evidence);

/* stillness.c: values that stay the same on altered inputs, though they match no known result. */
void find_still_figures(Evidence *evidence);
