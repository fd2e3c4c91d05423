/* A recipe: queries, a script and the reports that it writes. */
#pragma once

#include "core/base/json.h"

typedef struct {
    char *filename, *sql;
} RecipeInput;

typedef struct {
    char *title, *description, *question, *script;
    json_t *conversation; /* kept as sent; NULL when there is none */
    GPtrArray *inputs;    /* of RecipeInput */
    GPtrArray *outputs;   /* of filenames */
    gboolean allow_empty; /* an empty report is a valid result, so it does not hold a run back */
    /* Each is NULL when the request or the version does not have the key. */
    json_t *checks;      /* of {sql, message} */
    json_t *assumptions; /* see core/guards/assumption.h */

    /* Each is NULL when there is none. */
    char *name;
    char *schedule;     /* NULL is daily */
    char *timezone;     /* NULL is UTC, except in a first save that the fit stage has not yet seen */
    json_t *tags;       /* an array */
    json_t *thresholds; /* in place of the settings under [findings] */
    json_t *parameters; /* as declared: see parameters.h */

    /* The parameters' values in this job, which start as their defaults. Never NULL, and never stored. */
    json_t *values;
} Recipe;

/* Reads the recipe in a request or a stored version. What is missing or of the wrong type becomes empty.
 * Reporting such mistakes is left to the lint stage. */
Recipe *recipe_from_json(const json_t *json);
json_t *recipe_to_json(const Recipe *recipe);

/* A copy of a query or a script with Unix line ends and no space at its end. Git and editors change both
 * unasked, so compare code in this form. */
char *recipe_plain_code(const char *code);

void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)
