/* The operations that have a `tool` name, as MCP's tools. */
#pragma once

#include "service/operations/operation.h"

/* {instructions, tools}, as the protocol spells them. */
json_t *tools_describe(GError **error);

/* NULL when there is no such tool. */
const Operation *tools_find(const char *name);

/* Runs the call with these arguments, and gives the protocol's result. Every failure is a result with
 * isError, which the agent gets to read. */
json_t *tools_call(Call *call, json_t *arguments);
