/* A query's arithmetic follows its columns' types: 7 / 2 is 3 or 3.5, and a char(4) is padded. So when a
 * table map replaces a table, the replacement's columns are cast to the original's types. Where a cast would
 * change the values, the replacement is refused. */
#pragma once

#include "postgres/db/binding.h"

typedef enum {
    CAST_NEEDLESS,
    CAST_KEEPS_VALUES, /* each value is kept or raises an error, as a bigint too large for an integer does */
    CAST_IMPOSSIBLE,   /* a cast would round, cut or reinterpret values */
} CastKind;

CastKind cast_between(const Column *replacement, const Column *original);

/* Gives Mention.columns to each mention that needs a cast. Returns a sentence that names the columns, or
 * NULL when there are none. */
char *casts_apply(Binding *binding);
