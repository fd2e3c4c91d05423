/* A query's arithmetic follows its columns' types: 7 / 2 is 3 or 3.5, and a char(4) is padded. So a table
 * that stands in for another is read in that one's types, or not at all. */
#pragma once

#include "postgres/db/binding.h"

typedef enum {
    CAST_NEEDLESS,
    CAST_KEEPS_VALUES, /* or raises an error, as for a bigint that no integer can hold */
    CAST_IMPOSSIBLE,   /* it would round, cut or reinterpret them */
} CastKind;

CastKind cast_between(const Column *replacement, const Column *original);

/* Gives Mention.columns to each mention that needs a cast. Returns a sentence that names the columns, or
 * NULL when there are none. */
char *casts_apply(Binding *binding);
