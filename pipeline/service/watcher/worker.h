/* A worker: a fork of the watcher that sees jobs through the chain, one at a time. */
#pragma once

#include "core/spool/work.h"
#include "service/watcher/queue.h"
#include "service/watcher/watcher.h"

/* Gives the worker on the other end of `line` a job, and a share in its lock. */
gboolean worker_assign(int line, const Item *item, const Work *work);

/* The worker's life. After each job it sends the Outcome as one byte and wakes the watcher with SIGCHLD, as
 * its death would. Returns when the line is shut. `sandbox_fd` is -1 when there is no server. */
void worker_serve(int line, Spool *spool, const WatcherOptions *options, int sandbox_fd);
