/* Something that a rewrite takes to be true of its tables, and the rows that show why it must.
 * docs/counterexamples.md says what each key means. */
#pragma once

#include "core/base/json.h"

/* Borrows from the JSON that it was read from. Only `message` and `guard` are always there. */
typedef struct {
    const char *message, *guard;
    const char *table, *condition; /* for a guard on single rows, so that several can share a scan */
    const char *hint;
    const char *change, *among; /* what was done to the rows, and which other rows were there */
    json_t *rows;               /* {TABLE: [{COLUMN: text or null}]} */
    const char *output, *result;
    json_t *differences, *trials;
} Assumption;

Assumption assumption_read(const json_t *json);
json_t *assumption_write(const Assumption *assumption);

/* For each of a list of rows, a newline and "  a = 1, b = NULL". */
char *rows_describe(const json_t *rows);
