/* The steps of a repair (see repair.h). No step edits a ledger line, a version or a finished job's file, and
 * none deletes a request. docs/operating.md says what each is for. The comment beside each says what its path
 * names. */
#pragma once

#include "core/spool/spool.h"

typedef enum {
    MEND_SET_ASIDE,       /* any path */
    MEND_RESTART,         /* a job in work/ */
    MEND_RECALL,          /* a job in work/ */
    MEND_MOVE_TO_HISTORY, /* a job in work/ */
    MEND_RECORD,          /* a job in history */
    MEND_REBUILD_VERSION, /* the job in history that saved it */
    MEND_RELINK_LATEST,   /* the folder of an analysis, or of one of its datasets */
} MendAction;

const char *mend_action_name(MendAction action);

/* Takes one step on `place`, which is a path relative to the spool. */
gboolean mend(const Spool *spool, MendAction action, const char *place, GError **error);

/* The ledger entry that the job in the folder `place` should have. NULL unless the job is complete and its
 * files match its own SHA256SUMS. */
json_t *mend_entry_of(const Spool *spool, const char *place);
