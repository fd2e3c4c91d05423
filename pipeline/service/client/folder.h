/* A recipe kept as files, for git: recipe.json is a request in which "script_file" names a Python file in
 * place of "script", and an input's "sql_file" a file in place of its "sql". A "script" or "sql" that is only
 * the name of a .py or .sql file means the same. */
#pragma once

#include "core/base/json.h"

#define FOLDER_RECIPE "recipe.json"

/* The request in a recipe's folder, with its files' texts in it. */
json_t *folder_read_recipe(const char *dir, GError **error);

/* The reverse, for a request that passes lint. Files keep the names that they have, and others stay. */
gboolean folder_write_recipe(const char *dir, const json_t *recipe, GError **error);

/* The bytes of the request at `path`: a file, "-" for standard input, or a recipe's folder, for which its
 * recipe.json may also stand. A file is read only just past `limit`, which is enough for lint to refuse it.
 */
GString *folder_read_request(const char *path, gint64 limit, GError **error);
