/* A recipe kept as files, for git: recipe.json is a request in which "script_file" names a Python file in
 * place of "script", and an input's "sql_file" a file in place of its "sql". A "script" or "sql" that is only
 * the name of a .py or .sql file means the same. */
#pragma once

#include "core/base/json.h"

#define FOLDER_RECIPE "recipe.json"

/* Whether `request`, which may be NULL, names any such file. */
gboolean folder_names_files(const json_t *request);

/* The request, with those files' text in it. Their paths are relative to `dir`. */
json_t *folder_read_recipe(const char *dir, GError **error);
