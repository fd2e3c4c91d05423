/* work/ holds the jobs in progress. A process that works on a job holds a lock on its folder. The lock ends
 * when the process does, so any process may take up a job that is not locked.
 *
 *   work/JOB/         the job
 *   work/JOB.reply    the job is sealed (see history.h), and this is its reply, on its way out
 *   work/JOB.held     a batch has lent the job to another host, so watchers leave it alone */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    char *id;
    char *dir; /* absolute; in history once the job has been moved there */
    Fd lock;
    json_t *envelope; /* the contents of JOB_ENVELOPE: the job's id, and who sent which request when */
    RequestKind kind;
} Work;

/* Moves a request from incoming/ into a new job, durably. Returns NULL with no error when another process
 * took it first. */
Work *work_claim(const Spool *spool, RequestKind kind, const char *name, GError **error);

/* Makes a job, durably, for a request that never lay in incoming/. */
Work *work_create(const Spool *spool, RequestKind kind, const char *name, const char *bytes, size_t size,
                  GError **error);

/* Makes the job of an event (see event.h). Until it is sealed, whoever adopts it removes it. */
Work *work_create_event(const Spool *spool, const char *kind, const char *request, GError **error);
gboolean work_is_event(const json_t *envelope);
gboolean work_is_gc(const json_t *envelope);

/* Locks an unfinished job and returns it. Returns NULL with no error when the job needs no more work, and
 * also when another process has it, which sets `busy`. */
Work *work_adopt(const Spool *spool, const char *id, gboolean *busy, GError **error);

/* Releases the lock. */
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* The ids of the unfinished jobs, oldest first. */
GPtrArray *work_list(const Spool *spool, GError **error);

/* A job's envelope, read without its lock. NULL when there is none. */
json_t *work_read_envelope(const Spool *spool, const char *id);

/* Compares two jobs by which was taken first, and returns what strcmp() would. Each argument is an object
 * with `job` and `after_seq`, such as an envelope or a ledger entry.
 *
 * `after_seq` is the ledger's last `seq` at the moment when the job was taken, so the order does not depend
 * on the clock. Only jobs with the same `after_seq` are ordered by the time in their ids. NULL sorts first,
 * and then the jobs of format 1, which have no `after_seq`. */
int work_compare_order(const json_t *a, const json_t *b);

/* Updates an unfinished job's `after_seq`, as if the job were taken now. */
gboolean work_reset_order(const Spool *spool, const Work *work, GError **error);

/* The request's file name, byte for byte. */
char *work_request_name(const json_t *envelope);

char *work_path(const Work *work, const char *name);
char *work_pending_reply_path(const Spool *spool, const char *id);

/* Whether history_seal() has fixed the job's outcome, and its reply has yet to be delivered. */
gboolean work_is_sealed(const Spool *spool, const char *id);

/* A job is lent while a batch has handed it to a Slurm task. */
gboolean work_set_lent(const Spool *spool, const char *id, gboolean lent, GError **error);
gboolean work_is_lent(const Spool *spool, const char *id);

/* Whether the job is lent, and its Slurm task has not finished its checks. */
gboolean work_awaits_slurm(const Spool *spool, const char *id);
