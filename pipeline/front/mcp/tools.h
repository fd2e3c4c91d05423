/* The tools that an agent is given. tools.json describes them. */
#pragma once

#include "core/base/json.h"

/* {instructions, tools}, as the protocol spells them. The tools that send a request take the request's schema
 * from recipes/schemas/. */
json_t *tools_describe(GError **error);

/* The protocol's result of a call, or NULL when there is no such tool. Every failure is a result with
 * isError, which the agent gets to read. */
json_t *tools_call(const char *spool_dir, const char *name, json_t *arguments);
