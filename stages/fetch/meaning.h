/* What the numbers in an input stand for, as far as its SQL tells. Only the typed-in check relies on this. */
#pragma once

#include "core/base/json.h"
#include "postgres/rows/column.h"

/* Whether a column's name suggests labels (store_id, hour, rank) rather than amounts. */
gboolean column_is_key(const Column *column);

/* The numbers that are written in a recipe's SQL, including those inside its strings. */
typedef GArray Constants;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Constants, g_array_unref)

/* `literals` is the content of JOB_SQL_LITERALS, or NULL. */
Constants *constants_new(const json_t *literals);
gboolean constants_hold(const Constants *constants, const Column *column, const Value *value);
