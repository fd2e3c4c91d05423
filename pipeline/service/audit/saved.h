/* analyses/ against the ledger: the saved versions and each analysis's latest report. */
#pragma once

#include "service/audit/chain.h"
#include "service/audit/record.h"

typedef struct Saved Saved;

/* Lists analyses/ and then work/. Call it before the ledger is read: each version that it sees is then either
 * in the ledger or the doing of a job that it saw at work. */
Saved *saved_survey(const Spool *spool, GError **error);
void saved_free(Saved *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Saved, saved_free)

/* Takes each ledger entry in turn, with its job's record. */
void saved_add(Saved *saved, const LedgerEntry *entry, const Record *record);

/* Appends the problems (see problem.h), and returns how many versions the ledger has. */
size_t saved_check(const Saved *saved, const Chain *chain, json_t *problems);
