/* A draw is a sample of one relation's rows. Each row has a key, which is a 32-bit hash, and the draw holds
 * the rows with the lowest keys. So it is spread over the whole relation, it is the same wherever the SQL
 * mentions the relation, and it is part of any larger draw. Rare rows are added by listing their keys.
 *
 * Joined relations take their keys from the joining column, and all follow the draw of the largest one, their
 * leader. So a row is drawn together with the rows that it joins. */
#pragma once

#include "stages/fit/joins.h"

typedef struct Draw Draw;
struct Draw {
    const Relation *relation;
    gint64 rows;         /* the planner's estimate for the whole relation */
    char *key;           /* an SQL expression */
    gboolean by_content; /* several rows may share a key */
    const char *joined;  /* the column that gives the key, for a relation that is drawn with others */
    Draw *leader;        /* the draw whose share and rare keys apply: itself, unless it follows another */
    double share;        /* of the keys: above 0, and 1 for the whole relation */
    GString *rare_keys;  /* with commas between; NULL until they have been looked for */
    guint rare_count;
};

/* An array of Draw, the largest first, with one for each relation that either version reads. NULL after a
 * failed statement. */
GPtrArray *draws_new(Fit *fit, Side side);
Draw *draws_find(const GPtrArray *draws, const Relation *relation);

/* Makes each group of joined relations follow one leader. `share` is roughly the share of the rows that will
 * be drawn. Returns whether any relations were joined. */
gboolean draws_join(const GPtrArray *draws, const GArray *joins, double share);

/* SQL conditions that select rows. The first selects `share` of the keys. The second selects the leader's
 * share and its rare keys. */
char *draw_share_condition(const Draw *draw, double share);
char *draw_condition(const Draw *draw);
