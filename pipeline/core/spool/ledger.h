/* ledger.jsonl: a line per finished job, each holding the SHA-256 of the line before.
 *
 *   seq, time, prev        set by ledger_append(); the first line's `prev` is 64 zeros
 *   job, dir, sums         the job, its folder, and the SHA-256 of its SHA256SUMS
 *   kind, name, user       the request, and who sent it
 *   author, reason         as the request gave them
 *   after_seq              see work_compare_turns()
 *   accepted               {job, after_seq} of the held run that this event published
 *   status, stage, code    the outcome; for a failure, where it stopped and its first reason's code
 *   analysis, version      when known
 *   version_sha256         of the version file, when the job saved one
 *   tables                 what it ran on, or would have
 *   dataset, parameters    the dataset that it ran on, and its parameters' values
 *   other_values           true when the request chose some of those
 *   default_tables         true when that is the then current version on its own `tables`, or on a dataset
 *   analysis_name, tags, schedule   of the version that it saved
 *   target_dataset         the dataset that a rewrite was for
 *   datasets               {name: its definition, or null when it was removed}, from `assay dataset`
 *   finding                the kind that was acknowledged
 *   comparison, findings   as in the reply; a finding here has only its summary keys
 */
#pragma once

#include "core/spool/spool.h"

/* Locks the ledger against other writers until the descriptor is closed, and drops a torn last line. */
Fd ledger_lock(const Spool *spool, GError **error);

/* Adds `seq`, `time` and `prev` to `entry`, appends it and syncs. */
gboolean ledger_append(Fd ledger, json_t *entry, GError **error);

/* Return FALSE to stop. `entry` lasts only for the call. */
typedef gboolean (*LedgerVisit)(json_t *entry, gpointer data);

/* Visits entries newest first. With a `needle`, lines without that text are skipped unparsed, which is fast.
 * Needs no lock, and skips lines that are not JSON. */
gboolean ledger_scan_back(const Spool *spool, const char *needle, LedgerVisit visit, gpointer data,
                          GError **error);

/* The same, less the entries whose `seq` is not below `before` (unless that is 0), or whose `time` is after
 * `until` (unless that is NULL). */
gboolean ledger_scan_older(const Spool *spool, gint64 before, const char *until, const char *needle,
                           LedgerVisit visit, gpointer data, GError **error);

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

/* Visits, byte for byte and oldest first, the lines that were whole when it was called. `torn` is the size of
 * what followed them, which no writer was then at work on. */
gboolean ledger_read_lines(const Spool *spool, LineVisit visit, gpointer data, size_t *torn, GError **error);

/* Names the ledger's text just before `offset`, so that a reader can tell later whether that still stands.
 * NULL when the ledger is shorter. */
char *ledger_fingerprint(const Spool *spool, gint64 offset);
