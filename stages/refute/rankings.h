/* Finds where a query ranks rows: an ORDER BY, with or without a LIMIT, a window, a DISTINCT ON, a
 * percentile, and a MAX or MIN in a subquery. */
#pragma once

#include "stages/refute/subject.h"

typedef struct {
    const char *before, *after; /* a SELECT up to the end of its outputs, and from its FROM on */
    const char *partition;      /* "PARTITION BY ...", or "" */
    const char *key;            /* the first that it sorts by, */
    const char *direction;      /* and which way */
    const char *kept;           /* how many rows it keeps, as SQL; NULL for all */
    gboolean shares_ranks;      /* tied rows get one rank, so a tie above the cut-off counts too */
    gboolean by_chance;         /* nothing breaks a tie */
    GPtrArray *within, *sorted; /* of Attribute: those in `partition`, and in `key` */
    const char *fraction;       /* of a percentile, as SQL; else NULL */
} Ranking;

/* Adds a Ranking to the list for each. */
void rankings_read(Subject *subject, const SqlQuery *query, GPtrArray *rankings);
