/* Printing for a terminal. */
#pragma once

#include "core/base/json.h"

void cli_print_json(const json_t *value);

/* printf() for anything that holds users' text: see text_printable(). */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints rows (each a GStrv, the first being the headings) in aligned columns. */
void cli_print_table(const GPtrArray *rows);
GPtrArray *cli_table_new(void);
void cli_table_add(GPtrArray *rows, const char *first_cell, ...) G_GNUC_NULL_TERMINATED;

/* Prints what sections_of() gives. */
void cli_print_sections(const json_t *sections);
