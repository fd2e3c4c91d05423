/* A job's failed tries, kept in its folder so that they outlast a watcher. */
#pragma once

#include "core/spool/settings.h"

typedef struct {
    gint64 waits;      /* tries that ended in RETRY */
    gint64 crashes;    /* tries that ended in no proper way */
    gint64 not_before; /* Unix microseconds */
} Attempts;

/* None, when there is no record. */
Attempts attempts_read(const char *job_dir);

/* Why the last try failed, while the next is not yet due. Otherwise NULL. */
char *attempts_waiting_for(const char *job_dir);

/* Records them, with the time of the next try and what it waits for. */
gboolean attempts_postpone(Attempts *attempts, const char *job_dir, const Settings *settings,
                           const char *cause, GError **error);

/* The wait, in microseconds, after the given number of failed tries. */
gint64 attempts_delay(const Settings *settings, gint64 failures);
