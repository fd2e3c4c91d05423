/* How the facts of one run differ from another's, key by key. */
#pragma once

#include "core/facts/facts.h"

typedef struct {
    const Fact *before, *after; /* NULL on the side that lacks the key */
    double ratio; /* (after - before) / |before|, infinite from zero; NAN unless both are numbers */
} FactChange;

/* An array of FactChange, which point into the two lists. Numbers come first, the largest move first. These
 * do not count as changes: another order, a difference up to `noise_floor`, and the time at which the report
 * was made. If the lists are from files of different formats, only the keys that both have are compared. */
GArray *facts_changes(const Facts *before, const Facts *after, double noise_floor);

/* "PLACE: 5,871 -> 5,790 (-1.4%)", on one line and safe for a terminal. */
char *fact_change_text(const FactChange *change);

/* {output, figure, series, label, measure, change: "moved"|"added"|"removed", before, after, ratio}, without
 * the keys that do not apply. */
json_t *fact_change_json(const FactChange *change);
