/* Puts SELECTs other than a recipe's inputs on the tables that its result is made from. */
#pragma once

#include "core/job/task.h"
#include "postgres/db/db.h"

/* A new array with each of `statements` under the task's table map, or NULL in the place of one that Assay
 * would not run. NULL leaves the cause in the Db. */
GPtrArray *statements_map(Db *db, const Task *task, const GPtrArray *statements);
