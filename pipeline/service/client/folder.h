/* A recipe kept as files, for git: recipe.json is a request in which "script_file" names a Python file in
 * place of "script", and an input's "sql_file" a file in place of its "sql". A "script" or "sql" that is only
 * the name of a .py or .sql file means the same. */
#pragma once

#include "core/base/json.h"

#define FOLDER_RECIPE "recipe.json"

/* The request in a recipe's folder, with its files' texts in it. */
json_t *folder_read_recipe(const char *dir, GError **error);

/* Writes a recipe, which must be one that passes lint, as files in `dir`. Other files in the folder stay. */
gboolean folder_write_recipe(const char *dir, const json_t *recipe, GError **error);

/* Reads the request at `path`. That is a file, "-" for standard input, a recipe's folder, or the recipe.json
 * in such a folder. Reading a file stops a little past `limit` bytes, which is enough for lint to refuse it
 * as too large. */
GString *folder_read_request(const char *path, gint64 limit, GError **error);
