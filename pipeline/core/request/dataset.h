/* A dataset: a named set of tables, parameter values and time zone on which any analysis can be run. The
 * ledger holds the definitions (see catalog_datasets()). */
#pragma once

#include "core/request/recipe.h"

/* Borrows from the JSON that it was read from. What is not set is NULL. */
typedef struct {
    const char *name;
    json_t *schemas;    /* maps the schema of a recipe's tables to the dataset's own schema */
    json_t *tables;     /* a table map, which takes precedence over `schemas` */
    json_t *parameters; /* values as text, for the recipes that declare them */
    const char *timezone;
    const char *database; /* a connection string, in place of the spool's */
} Dataset;

/* `json` may be NULL. */
Dataset dataset_read(const json_t *json);
json_t *dataset_write(const Dataset *dataset);

/* Puts the dataset's value in `values` for each parameter that is `declared`, and ignores its other values.
 * The error names the dataset. */
gboolean dataset_set_parameters(const Dataset *dataset, const json_t *declared, json_t *values,
                                GError **error);

/* Gives the recipe the values and the time zone that it has on the dataset. */
gboolean dataset_apply(const Dataset *dataset, Recipe *recipe, GError **error);
