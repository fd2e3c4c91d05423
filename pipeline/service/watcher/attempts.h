/* A job's failed tries. They are kept in its folder, so that the count survives a restart of the watcher. */
#pragma once

#include "core/spool/settings.h"

typedef struct {
    gint64 waits;      /* tries that ended in RETRY */
    gint64 crashes;    /* tries in which a stage or a worker crashed */
    gint64 not_before; /* when the next try is due, in Unix microseconds */
} Attempts;

/* Both counts are 0 when the job has no failed try. */
Attempts attempts_read(const char *job_dir);

/* Why the last try failed, while the next is not yet due. Otherwise NULL. */
char *attempts_waiting_for(const char *job_dir);

/* Sets the time of the next try, and stores it with the counts and the `cause` of the wait. */
gboolean attempts_postpone(Attempts *attempts, const char *job_dir, const Settings *settings,
                           const char *cause, GError **error);

/* The wait, in microseconds, after the given number of failed tries. */
gint64 attempts_delay(const Settings *settings, gint64 failures);
