/* A version with assumptions is wrong on the rows that break them, so a rewrite that mends it would differ
 * from it. The version that it was made from says what is right. */
#pragma once

#include "core/spool/spool.h"

/* A new reference to the stored version that a rewrite of `stored` is compared with. That is `stored` itself
 * if it has no assumptions, or if an edit has changed its reports since the rewrite that made them. */
json_t *assumptions_source(const Spool *spool, json_t *stored, GError **error);
