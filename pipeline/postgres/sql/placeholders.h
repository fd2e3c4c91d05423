/* Replaces each `:name` in a query with a parameter's value. PostgreSQL's own scanner finds the places, so a
 * colon in a string, a quoted name, a comment or a cast is left alone. So is the colon of an array slice: to
 * use a parameter in a subscript, write a[(:name)]. */
#pragma once

#include "core/request/recipe.h"

/* Returns `sql` with each declared parameter replaced by its value (see parameter_as_sql()), or by SQL's NULL
 * if `values` is NULL. If `met` is given, every `:name` in the text, declared or not, becomes a key of it. */
char *placeholders_fill(const char *sql, const json_t *declared, const json_t *values, json_t *met);

/* The same under the values that a recipe is to run with. */
static inline char *placeholders_fill_for(const char *sql, const Recipe *recipe)
{
    return placeholders_fill(sql, recipe->parameters, recipe->values, NULL);
}
