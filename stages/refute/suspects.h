/* Finds the guard for a difference that no one planned change accounts for. */
#pragma once

#include "stages/refute/shrink.h"

/* Of all the guards that could be written for these versions, the one that holds on the real tables and best
 * tells the tables on which they differed from those on which they agreed. NULL when there is none. `cause`
 * is set to a mutation with that guard's table and hint, and the mix's words. */
const Guard *suspects_choose(Hunt *hunt, const Shrunk *shrunk, Mutation **cause);
