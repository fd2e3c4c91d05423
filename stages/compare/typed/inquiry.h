/* The evidence that the rules share, and how they report. */
#pragma once

#include "stages/compare/typed/literals.h"
#include "stages/compare/typed/results.h"

typedef struct {
    Job *job;
    const Recipe *recipe;
    const Reading *original, *altered; /* `altered` is NULL when the script failed on those inputs */
    Literals *literals;
    GPtrArray *series, *altered_series;
    GArray *texts, *altered_texts; /* of Passage: the prose, and the words in table cells and on points */
    GStringChunk *strings;
    Results *results;

    GHashTable *labels;   /* the report's, as a set */
    GHashTable *reported; /* the constants that have been, as a set */
    int rejections, doubts;
} Inquiry;

Inquiry *inquiry_new(Job *job, const Task *task, const Reading *original, const Reading *altered);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

/* Whether the report uses this number as a label, as it would a flight's number or a bin's edge. */
gboolean inquiry_is_label(const Inquiry *inquiry, double value);

/* The constant behind each of the series' points, NULL where there is none. Returns NULL unless most
 * have one. */
GPtrArray *inquiry_constants_of(const Inquiry *inquiry, const ShownSeries *series);

/* Where the first of the constants was typed. NULL members are skipped, here and below. */
Spot constants_spot(const GPtrArray *constants);

/* The same, and marks them as reported. */
Spot inquiry_claim(Inquiry *inquiry, const GPtrArray *constants);

/* "4637, 4427, 4171, ...": the first few that were typed. */
char *constants_text(const GPtrArray *constants);

typedef enum {
    VERDICT_DOUBT,  /* the warning typed_in_unclear */
    VERDICT_RESULT, /* the reason typed_in_result */
    VERDICT_WINNER, /* the reason typed_in_winner */
} Verdict;

/* Reports "script, line N: " and the message. A spot's `source` is NULL when no line is to blame. Past a
 * screenful, further reports of a kind are dropped. */
void inquiry_report(Inquiry *inquiry, Verdict verdict, Spot spot, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
