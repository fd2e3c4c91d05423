/* incoming/: which files are requests, and when one is ready to be taken. */
#pragma once

#include "core/spool/spool.h"

/* Assay's own clients deliver whole files under names that start with this. */
#define INCOMING_OWN_PREFIX "assay-"
/* Requests whose names start with this belong to a batch, and are run after all others. */
#define INCOMING_BATCH_PREFIX "batch-"

/* Not a dot file, and ending in .json in any case. */
gboolean incoming_is_request_name(const char *name);

/* The names of the requests that wait in one folder, oldest first. */
GPtrArray *incoming_list(const Spool *spool, RequestKind kind, GError **error);

typedef enum {
    INCOMING_GONE,
    INCOMING_UNFINISHED, /* its sender may still be writing */
    INCOMING_READY,      /* it is complete, or waiting would not help */
} IncomingState;

IncomingState incoming_state(const Spool *spool, RequestKind kind, const char *name);
