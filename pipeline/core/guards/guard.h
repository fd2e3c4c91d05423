/* The SELECTs that must return no rows before a recipe's report is published: its checks, and the guards of
 * its assumptions. */
#pragma once

#include "core/base/code.h"
#include "core/request/recipe.h"

/* Borrows from the recipe. */
typedef struct {
    Code code;       /* CODE_CHECK_FAILED or CODE_ASSUMPTION_BROKEN */
    const char *key; /* "checks" or "assumptions", */
    guint index;     /* and its place there */
    const char *message, *sql;
    const char *hint, *table, *condition; /* as in an Assumption; each may be NULL */
} RecipeGuard;

/* An array of RecipeGuard, the checks first. */
GArray *recipe_guards(const Recipe *recipe);
