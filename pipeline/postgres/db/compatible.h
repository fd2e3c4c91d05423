/* Which tables a recipe could run on. Each call opens a session of its own, so any thread may make it. An
 * error is an ASSAY_ERROR: OUTCOME_RETRY when the database is down. */
#pragma once

#include "core/request/recipe.h"
#include "core/spool/settings.h"

/* An array with an object for each table that the recipe's SQL reads:
 *
 *   table          as the SQL names it: the key for a table map
 *   default        the table that stands for it under `tables` (a version's own; may be NULL)
 *   columns        [{name, type}]: what the queries need of it
 *   compatible     [{name, kind, rows}]: `name` is a table map's value; `kind` is "table", "view", ...;
 *                  `rows` is the planner's estimate, left out when there is none
 *   incompatible   the same, each with `reason`, one line of text
 */
json_t *compatible_tables(const Settings *settings, const Recipe *recipe, const json_t *tables,
                          GError **error);

/* {name, kind, rows, columns: [{name, type, nullable}]} for a table named as in a table map. An unknown one
 * is an OUTCOME_REJECT error. */
json_t *describe_table(const Settings *settings, const char *table, GError **error);
