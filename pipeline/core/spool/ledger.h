/* ledger.jsonl: one line of JSON for each finished job. Each line holds the SHA-256 of the line before it.
 * docs/auditing.md lists the keys. */
#pragma once

#include "core/request/ledger_entry.h"
#include "core/spool/spool.h"

/* Locks the ledger against other writers until the descriptor is closed. If a crash left the last line
 * incomplete, that part is removed. */
Fd ledger_lock(const Spool *spool, GError **error);

/* Adds `seq`, `time` and `prev` to `entry`, appends it and syncs. */
gboolean ledger_append(Fd ledger, json_t *entry, GError **error);

/* Return FALSE to stop. `entry` lasts only for the call. */
typedef gboolean (*LedgerVisit)(json_t *entry, gpointer data);

/* Visits entries newest first. With a `needle`, lines without that text are skipped unparsed, which is fast.
 * Needs no lock, and skips lines that are not JSON. */
gboolean ledger_scan_back(const Spool *spool, const char *needle, LedgerVisit visit, gpointer data,
                          GError **error);

/* Which entries a scan visits. A member that is NULL or 0 sets no condition. */
typedef struct {
    const char *needle;        /* text that the line must contain */
    gint64 before;             /* `seq` must be lower */
    const char *since, *until; /* the earliest and latest `time`, as text_time() spells them */
} LedgerFilter;

/* As ledger_scan_back(), with more conditions. Lines that fail them are skipped without being parsed. */
gboolean ledger_scan_matching(const Spool *spool, const LedgerFilter *filter, LedgerVisit visit,
                              gpointer data, GError **error);

/* Sets `entry` to the job's, or leaves it NULL when there is none. */
gboolean ledger_find_job(const Spool *spool, const char *job, json_t **entry, GError **error);

/* The `seq` of the last line: 0 for an empty ledger, and -1 on failure. */
gint64 ledger_last_seq(const Spool *spool, GError **error);

/* Visits entries oldest first from byte `*offset`, and moves that past the last whole line. */
gboolean ledger_scan_from(const Spool *spool, gint64 *offset, LedgerVisit visit, gpointer data,
                          GError **error);

/* The entry whose line ends at byte `offset`, or NULL. */
json_t *ledger_entry_before(const Spool *spool, gint64 offset);

/* Gets a line without its newline. Return FALSE to stop. */
typedef gboolean (*LineVisit)(const char *line, size_t size, gpointer data);

/* Visits the raw lines that were complete at the time of the call, oldest first. `torn` is set to the size of
 * an incomplete last line. It is measured under the lock, so it is never a line that is still being
 * written. */
gboolean ledger_read_lines(const Spool *spool, LineVisit visit, gpointer data, size_t *torn, GError **error);

/* A hash of the ledger's bytes just before `offset`. A reader that remembers it can tell later whether the
 * ledger was replaced. NULL when the ledger is shorter than `offset`. */
char *ledger_fingerprint(const Spool *spool, gint64 offset);
