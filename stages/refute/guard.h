/* Finds the guard for a difference: one that selects the made-up rows, and none of the real ones. */
#pragma once

#include "stages/refute/scene.h"

/* The first of the mutation's guards that fires on the scene, which holds that mutation alone, and on neither
 * the original tables nor the target. One that real rows trip is narrowed, and `narrowed` is then set. NULL
 * when there is none. `held` is set if the real tables do hold the kind of row that its first guard selects.
 */
const Guard *guard_choose(Subject *subject, const Scene *scene, gboolean *narrowed, gboolean *held);

/* Fills in a guard's blank, if it has one. FALSE if the real tables give no value for it. */
gboolean guard_look_up(Subject *subject, const Attribute *attribute, Guard *guard);

/* Like guard_choose(), but for one guard, which must need no lookup and is not narrowed. */
const Guard *guard_as_it_stands(Subject *subject, const Scene *scene, const Guard *guard);

/* Whether one of the guards of the scene's mutation, which must need no lookup, fires on it. */
gboolean guard_may_fire(Subject *subject, const Scene *scene);

/* Whether one of its guards, which must need no lookup, selects nothing from the original tables. */
gboolean guard_may_hold(Subject *subject, const Mutation *mutation);

static inline gboolean guard_is_on_single_rows(const Guard *guard)
{
    return guard && !guard->whole && !guard->grouping && !guard->joins;
}

/* The guard as a SELECT on the original tables. */
const char *guard_sql(Subject *subject, const Table *table, const Guard *guard);
