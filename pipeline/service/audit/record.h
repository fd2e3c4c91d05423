/* Checks a finished job's files against its SHA256SUMS, and that file against the ledger. */
#pragma once

#include "core/spool/ledger.h"
#include "core/spool/spool.h"

/* Whether `entry` has what every ledger entry has, and names its own job's folder. */
gboolean record_is_entry(const LedgerEntry *entry);

/* Reads a file in the format of sha256sum into {name: SHA-256}. A file that cannot be read gives an empty
 * object. */
json_t *record_read_sums(const char *path);

/* Whether `assay gc` may free a job's file of this name. Any other missing file is a problem, even if a gc
 * job lists it. */
gboolean record_may_prune(const char *name);

typedef struct {
    char *place;      /* the job's folder, relative to the spool */
    json_t *sums;     /* {name: SHA-256} */
    json_t *manifest; /* NULL unless its hash, through SHA256SUMS, matches the ledger's */
    json_t *problems; /* see problem.h; each has its `job` */
    /* The paths, relative to the spool, of missing files that gc may have freed. The caller must check that a
     * gc job lists each. */
    GPtrArray *absent;
} JobRecord;

/* Hashes every file of the job of `entry`, which must pass record_is_entry(). */
JobRecord *record_check(const Spool *spool, const LedgerEntry *entry);

/* As record_check(), for a job in any folder `place`. `sums` is the SHA-256 that its SHA256SUMS should
 * have. */
JobRecord *record_check_at(const Spool *spool, const char *job, const char *sums, const char *place);

void record_free(JobRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobRecord, record_free)

/* The files that a gc job freed, as {path: SHA-256}. NULL for any other job, and for a gc job whose own files
 * were changed. */
json_t *record_pruned(const Spool *spool, const JobRecord *record);

/* Appends the problem for a missing file that no gc job lists. */
void record_report_absent(json_t *problems, const char *path);
