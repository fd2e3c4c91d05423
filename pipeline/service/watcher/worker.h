/* A worker is a fork of the watcher that runs jobs through the stages, one job at a time. */
#pragma once

#include "core/spool/work.h"
#include "service/watcher/queue.h"
#include "service/watcher/watcher.h"

/* Sends a job, with a descriptor of its lock, to the worker at the other end of the socket `channel`. */
gboolean worker_assign(int channel, const QueueItem *item, const Work *work);

/* The worker's main loop. After each job it sends the Outcome as one byte, and wakes the watcher with
 * SIGCHLD, which the watcher already listens for. Returns when the watcher shuts the socket down.
 * `sandbox_fd` is -1 when there is no sandbox server. */
void worker_serve(int channel, Spool *spool, const WatcherOptions *options, int sandbox_fd);
