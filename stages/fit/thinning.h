/* Searches for the shares of an input's tables at which the input's rows nearly fill their limit. Each round
 * multiplies the starting shares by a factor. The caller counts the rows after each thinning_next(), and
 * passes the count to thinning_learn(). */
#pragma once

#include "stages/fit/draw.h"

typedef struct {
    const GPtrArray *draws; /* of Draw, in the order in which they are brought in */
    double *shares;         /* each draw's share before the search */
    double limit, start_rows;
    guint rounds;
    guint thinned;       /* how many of the draws, from the first, the factor applies to */
    double trying;       /* the factor that is being counted */
    double factor, rows; /* of the last count */
    double power;        /* rows grow as this power of the factor: 2 for a self-join */
    double best;         /* the largest factor that gave some rows and not too many, or 0 */
} Thinning;

/* Whether that many rows leave room for those that arrive before the fetch. */
gboolean thinning_fits(double rows, double limit);

/* The input has `rows` now, and mentions the first draw's relation `mentions` times. */
Thinning thinning_begin(const GPtrArray *draws, double rows, double limit, guint mentions);

/* Sets the draws' shares for the next count. Returns FALSE when the search is over. The draws then have the
 * best shares found, unless `best` is 0, which means that none fitted. */
gboolean thinning_next(Thinning *thinning);
void thinning_learn(Thinning *thinning, double rows);

void thinning_clear(Thinning *thinning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Thinning, thinning_clear)
