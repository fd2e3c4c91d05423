/* Some of one relation's rows. Each row has a key, a 32-bit hash. A draw holds the rows whose keys are the
 * lowest, so that it is spread over the relation, the same at every mention and part of any larger draw, and
 * it holds the rare rows by their keys. */
#pragma once

#include "postgres/db/relations.h"

typedef struct {
    const Relation *relation;
    gint64 rows;         /* the planner's estimate for the whole relation */
    char *key;           /* an SQL expression */
    gboolean by_content; /* identical rows share a key */
    double share;        /* of the keys: above 0, and 1 for the whole relation */
    char *rare_keys;     /* with commas between; NULL until they have been looked for */
    guint rare_count;
} Draw;

Draw *draw_new(const Relation *relation, gint64 rows);
void draw_free(Draw *draw);

/* The SQL condition for that share of the keys, and for the draw's own share with its rare rows. */
char *draw_share_condition(const Draw *draw, double share);
char *draw_condition(const Draw *draw);
