/* Whether a watcher is serving the spool. Any number may. */
#pragma once

#include "core/spool/spool.h"

/* Says so until the descriptor is closed. */
Fd presence_announce(const Spool *spool, GError **error);

gboolean presence_of_watcher(const Spool *spool);
