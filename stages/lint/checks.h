/* The checks of a new recipe's code. Each reports every problem that it finds. They skip an empty query,
 * script or filename, because the check of the request's shape has already reported it. */
#pragma once

#include "core/job/task.h"

/* Also publishes JOB_SQL_LITERALS. */
void check_queries(Job *job, const Recipe *recipe);

/* The entries of the table map whose table one of the recipe's queries reads. */
json_t *tables_still_read(const Recipe *recipe, const json_t *tables);

/* Also publishes JOB_SCRIPT_LITERALS and JOB_SCRIPT_CUTS. */
void check_script(Job *job, const Recipe *recipe);
