/* What clues.c, which reads the queries, shares with scripts.c and names.c. */
#pragma once

#include "stages/refute/subject.h"

/* Gives a constant to those of `attributes` that it suits. With none, it goes to every column of its kind. */
void aim(Subject *subject, const GPtrArray *attributes, const char *constant, gboolean is_number);
void aim_parameter(Subject *subject, const GPtrArray *attributes, const Parameter *parameter);
void add_step(Subject *subject, const GPtrArray *attributes, double step);

/* Each table's share of them becomes one of its keys. */
void add_keys(Subject *subject, const GPtrArray *attributes);

/* `text` is a query or a script. */
void read_group_sizes(Subject *subject, const char *text);

/* `other` is the other version's. */
void clues_from_script(Subject *subject, const char *script, const char *other);

void link_tables_by_names(Subject *subject);
