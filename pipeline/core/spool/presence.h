/* Whether a watcher is serving the spool. Any number may. */
#pragma once

#include "core/spool/spool.h"

/* Announces a watcher until the descriptor is closed. This is a shared lock, so it ends if the watcher
 * dies. */
Fd presence_announce(const Spool *spool, GError **error);

gboolean presence_of_watcher(const Spool *spool);
