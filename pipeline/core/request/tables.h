/* A table map is a JSON object from a table as the SQL names it to the table to read in its place:
 * {"videos": "videos_ca"}. An empty one leaves the SQL as it is. */
#pragma once

#include "core/base/json.h"

/* "videos_ca in place of videos", or "its own tables". */
char *tables_describe(const json_t *tables);

/* `base` overlaid with `changes`, less any table that stands for itself. Either may be NULL. */
json_t *tables_merge(const json_t *base, const json_t *changes);
