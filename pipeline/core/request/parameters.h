/* A recipe's parameters. They are `declared` as {"since": {"type": "date", "default": "2013-01-01"}}, and
 * `values` is an object from name to value. A value is a JSON number or boolean if its type is one, else
 * text. Every error here is an OUTCOME_REJECT that names the parameter. `declared` may be NULL, for none. */
#pragma once

#include "core/base/json.h"

gboolean parameters_check(const json_t *declared, GError **error);

json_t *parameters_defaults(const json_t *declared);

/* Checks `value` and puts it in `values`. A value of any type may be given as text, because that is how it
 * arrives from a command or a form. */
gboolean parameters_set(const json_t *declared, json_t *values, const char *name, const json_t *value,
                        GError **error);

/* The value as an SQL constant of its type, in brackets. A NULL `value` gives a NULL of that type. */
char *parameter_as_sql(const json_t *declaration, const json_t *value);

gboolean parameter_is_text(const json_t *declaration);

/* An array of values other than the default, to try a rewrite on: its `examples`, those in the array `found`,
 * which may be NULL, and then some near the default and some far from it. */
json_t *parameter_other_values(const json_t *declaration, json_t *found);

/* `since = "2013-01-01", top = 5`, on one line. */
char *parameters_describe(const json_t *values);
