/* How an open page learns, cheaply, that it may be out of date. */
#pragma once

#include "core/spool/spool.h"

/* Text that changes whenever a job starts, moves on a stage or ends, and whenever an optimization does. */
char *pulse_take(const Spool *spool);
