/* The columns that a recipe needs of its tables, and whether another table has them. */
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

/* An array of Need, with each column of a relation once. `side` says which relation a mention stands for. If
 * the mention has no relation on that side, the other side's is used. */
GArray *needs_of(const Binding *binding, Side side);

/* The same, with an entry for every use. */
GArray *needs_each_use(const Binding *binding, Side side);

/* The relation whose column it is. */
const Relation *need_relation(const Need *need, Side side);

/* The GROUP BY keys that are computed from this relation's columns and no others, such as date_trunc('day',
 * sold_at). It returns an array of SQL expressions, whose columns have no qualifiers. */
GPtrArray *needs_computed_keys(const Binding *binding, Side side, const Relation *relation);

typedef enum {
    NEED_MET,
    NEED_MISSING,
    NEED_OTHER_TYPE,
    NEED_UNREADABLE,
} NeedState;

NeedState need_state(const Need *need, const Relation *replacement);
