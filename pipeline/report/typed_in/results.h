/* Today's results: what a recipe's author could have copied. They are the figures of the inputs' profiles,
 * the series of the report that move, and the totals, means and shares of those. */
#pragma once

#include "report/typed_in/profile.h"
#include "report/typed_in/shown.h"

typedef struct {
    double value;   /* without its sign; never 0 */
    double altered; /* the same on altered inputs; NaN when it is gone */
    const char *label;
} Cell;

typedef struct {
    char *name;               /* for people: "sum of amount by region in sales.parquet" */
    GArray *cells;            /* of Cell, by value */
    const char *top, *bottom; /* the labels of the highest and lowest value, signs counted; NULL if unknown */
    gboolean shown;           /* it comes from the report */
    /* Whether it is likely to be quoted: it is shown, derived from a shown one, or about a whole input. */
    gboolean is_main;
    gboolean is_ratio;
    gboolean is_sum;
    const char *by;    /* what its labels are, in a figure from a profile; else "" */
    gboolean is_total; /* an input's count of rows, or the sum of one of its columns */
} Result;

/* An array of Result. shown_pair() must have been called on `series`. Both `series` and `strings` must
 * outlive the results. */
GPtrArray *results_gather(const Job *job, const Plan *plan, const GPtrArray *series, GStringChunk *strings);

static inline const Cell *result_cell(const Result *result, guint index)
{
    return &g_array_index(result->cells, Cell, index);
}

/* A cell that rounds to `value` today and not on altered inputs, or NULL. One under `label` is preferred. */
const Cell *result_match(const Result *result, double value, double unit, const char *label);

/* For people: "today's sum of amount by region in sales.parquet, for north". */
char *result_describe(const Result *result, const Cell *cell);
