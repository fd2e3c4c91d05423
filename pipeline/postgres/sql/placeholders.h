/* Where a query says `:name` for a parameter. PostgreSQL's own scanner finds the places, so none is in a
 * string, a quoted name, a comment or a cast. Nor is the colon of an array slice one: in a subscript, write
 * a[(:name)]. */
#pragma once

#include "core/request/recipe.h"

/* `sql` with each declared parameter's value in its place (see parameter_as_sql()), or a NULL if `values` is
 * NULL. Every name that it meets, declared or not, becomes a key of `met` unless that is NULL. */
char *placeholders_fill(const char *sql, const json_t *declared, const json_t *values, json_t *met);

/* The same under the values that a recipe is to run with. */
static inline char *placeholders_fill_for(const char *sql, const Recipe *recipe)
{
    return placeholders_fill(sql, recipe->parameters, recipe->values, NULL);
}
