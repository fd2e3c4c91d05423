/* A finished job's record: the files that its SHA256SUMS lists, and whether they are as they were written. */
#pragma once

#include "core/spool/ledger.h"
#include "core/spool/spool.h"

/* Whether `entry` has what every ledger entry has, and names its own job's folder. */
gboolean record_is_entry(const LedgerEntry *entry);

/* A file in sha256sum's form as {name: SHA-256}. One that cannot be read lists nothing. */
json_t *record_read_sums(const char *path);

/* Whether `assay gc` may free a job's file of this name. Nothing else counts as pruned, whoever says so. */
gboolean record_may_prune(const char *name);

typedef struct {
    char *place;      /* the job's folder, relative to the spool */
    json_t *sums;     /* {name: SHA-256} */
    json_t *manifest; /* NULL unless the ledger vouches for it */
    json_t *problems; /* see problem.h; each has its `job` */
    /* The paths, relative to the spool, of files that are gone and may have been pruned. Not yet problems. */
    GPtrArray *absent;
} Record;

/* Hashes every file of the job of `entry`, which must pass record_is_entry(). */
Record *record_check(const Spool *spool, const LedgerEntry *entry);

/* The same for a job at any `place`, whose SHA256SUMS should have the SHA-256 `sums`. */
Record *record_check_at(const Spool *spool, const char *job, const char *sums, const char *place);

void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* The files that a gc job freed, as {path: SHA-256}. Nothing unless its record is sound. */
json_t *record_pruned(const Spool *spool, const Record *record);

/* The problem of an absent file that no gc job accounts for. */
void record_report_absent(json_t *problems, const char *path);
