/* The columns that a recipe needs of its tables, and what keeps another table from standing in. */
#pragma once

#include "postgres/db/binding.h"

typedef struct {
    const Mention *mention; /* of the table; NULL when no table in scope has the column */
    const char *name;
    const Column *column; /* NULL when `mention` is */
    guint input;
    guint token;         /* where its first use starts, or NO_TOKEN */
    int line, character; /* of its first use; 0 when it has no one place */
    gboolean optional;   /* only a `*` selects it, and the script never names it */
} Need;

/* An array of Need, each relation's column once. A mention is taken on `side`, or on the other one if it has
 * no relation there. */
GArray *needs_of(const Binding *binding, Side side);

/* The same, with an entry for every use. */
GArray *needs_each_use(const Binding *binding, Side side);

/* The relation whose column it is. */
const Relation *need_relation(const Need *need, Side side);

/* What the queries group by that is computed from the relation's columns and nothing else: an array of SQL
 * expressions, with no qualifiers. */
GPtrArray *needs_computed_keys(const Binding *binding, Side side, const Relation *relation);

typedef enum {
    NEED_MET,
    NEED_MISSING,
    NEED_OTHER_TYPE,
    NEED_UNREADABLE,
} NeedState;

NeedState need_state(const Need *need, const Relation *replacement);
