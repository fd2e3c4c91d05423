/* Checks analyses/ against the ledger: the saved versions, and each analysis's latest reports. */
#pragma once

#include "service/audit/chain.h"
#include "service/audit/record.h"

typedef struct SavedCheck SavedCheck;

/* Starts the check by listing analyses/ and then work/. Call it before reading the ledger. With that order,
 * every rightful version that it sees is either in the ledger or belongs to a job that it saw in work/. */
SavedCheck *saved_begin(const Spool *spool, GError **error);
void saved_free(SavedCheck *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedCheck, saved_free)

/* Call this for each ledger entry, oldest first, with the result of checking its job. */
void saved_add(SavedCheck *saved, const LedgerEntry *entry, const JobRecord *record);

/* Appends the problems (see problem.h), and returns how many versions the ledger has. */
size_t saved_check(const SavedCheck *saved, const Chain *chain, json_t *problems);
