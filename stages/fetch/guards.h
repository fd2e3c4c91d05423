/* Runs a recipe's checks and guards in the snapshot of its inputs. Each scan for them is one of the fetcher's
 * queries, so that a helper can run a costly one beside the fetch. */
#pragma once

#include "stages/fetch/fetcher.h"

typedef struct Guards Guards;

/* Call it before fetcher_start(). NULL leaves the cause in the Db. It must outlive the fetcher's helpers. */
Guards *guards_plan(Fetcher *fetcher, const Task *task);

/* One that selects a row, or cannot run, is a finding on a run (see core/guards/hold.h), and rejects a save.
 */
void guards_check(Guards *guards);

void guards_free(Guards *guards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guards, guards_free)
