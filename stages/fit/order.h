/* How much of the order of its rows a query fixes. */
#pragma once

#include "core/base/json.h"
#include "postgres/sql/query.h"

/* Returns the value for PlanInput.sort_keys, which plan.h describes. */
json_t *order_sort_keys(const SqlQuery *query);
