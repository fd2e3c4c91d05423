/* How much of the order of its rows a query fixes. */
#pragma once

#include "core/base/json.h"
#include "postgres/sql/query.h"

/* PlanInput.sort_keys. */
json_t *order_sort_keys(const SqlQuery *query);
