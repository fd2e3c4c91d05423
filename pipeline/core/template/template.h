/* Text made from template files and JSON.
 *
 *   {{a.b}}  {{a.b|filter}}       a value; `.` is the value in scope, and `$.a` starts from the outermost one
 *   {{#a}} ... {{/}}              once for each item of an array, or once for another value, with it in scope
 *   {{?a}} ... {{else}} ... {{/}} if `a` is set: not missing, null, false, 0 or empty
 *   {{?a=word}} ... {{/}}         if it is that word
 *   {{^a}} ... {{/}}              unless it is
 *   {{>file}}                     another template of the folder
 *
 * A name is looked up only in the value that is in scope, never in the enclosing ones. Every value in a
 * template named *.html is escaped, with no way to turn that off. filters.c lists the filters. */
#pragma once

#include "core/base/json.h"

typedef struct Templates Templates;

/* Reads every file of `folder`, which is named as for install_data(). The result is safe to share between
 * threads. */
Templates *templates_load(const char *folder, GError **error);

char *templates_render(const Templates *templates, const char *name, const json_t *data);

void templates_free(Templates *templates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Templates, templates_free)
