/* Some of one relation's rows. Each row has a key, a 32-bit hash. A draw holds the rows whose keys are the
 * lowest, so that it is spread over the relation, the same at every mention and part of any larger draw, and
 * it holds the rare rows by their keys. Joined relations are keyed by the column that joins them, and all
 * follow the largest, so that a row is drawn together with its partners. */
#pragma once

#include "stages/fit/joins.h"

typedef struct Draw Draw;
struct Draw {
    const Relation *relation;
    gint64 rows;         /* the planner's estimate for the whole relation */
    char *key;           /* an SQL expression */
    gboolean by_content; /* several rows may share a key */
    const char *joined;  /* the column that gives the key, for a relation that is drawn with others */
    Draw *leader;        /* whose share and rare keys count; itself unless it follows another */
    double share;        /* of the keys: above 0, and 1 for the whole relation */
    GString *rare_keys;  /* with commas between; NULL until they have been looked for */
    guint rare_count;
};

/* An array of Draw, the largest first, with one for each relation that either version reads. NULL after a
 * failed statement. */
GPtrArray *draws_new(Fit *fit, Side side);
Draw *draws_find(const GPtrArray *draws, const Relation *relation);

/* Makes joined relations follow one another, where about `share` of them is to be drawn. Returns whether
 * any do. */
gboolean draws_join(const GPtrArray *draws, const GArray *joins, double share);

/* The SQL condition for that share of the keys, and for the leader's share with its rare rows. */
char *draw_share_condition(const Draw *draw, double share);
char *draw_condition(const Draw *draw);
