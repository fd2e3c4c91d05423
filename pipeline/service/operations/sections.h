/* Any operation's result as lines and tables, for a door that has no layout of its own for it. */
#pragma once

#include "core/base/json.h"

/* An array with one of these for each member of `result`, all values being text:
 *
 *   {name, line}             a single value
 *   {name, block}            text of several lines, or a list of single values
 *   {name, headings, rows}   a list of objects, or of rows under the result's `columns` */
json_t *sections_of(const json_t *result);

/* A list of objects as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
GString *sections_csv(const json_t *objects);
