/* work/: jobs in progress. Whoever works on one holds a lock on its folder, and a lock ends with its holder,
 * so an unlocked job is anyone's to take up.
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
    json_t *envelope; /* JOB_ENVELOPE */
    RequestKind kind;
} Work;

/* Takes a request out of incoming/ into a new job, durably. NULL with no error when another took it first. */
Work *work_claim(const Spool *spool, RequestKind kind, const char *name, GError **error);

/* Makes a job, durably, for a request that never lay in incoming/. */
Work *work_create(const Spool *spool, RequestKind kind, const char *name, const char *bytes, size_t size,
                  GError **error);

/* Makes the job of an event (see event.h). Until it is sealed, whoever adopts it removes it. */
Work *work_create_event(const Spool *spool, const char *kind, const char *request, GError **error);
gboolean work_is_event(const json_t *envelope);
gboolean work_is_gc(const json_t *envelope);

/* Takes up an unfinished job. NULL with no error when there is nothing left to do, or when it is locked,
 * which sets `busy`. */
Work *work_adopt(const Spool *spool, const char *id, gboolean *busy, GError **error);

/* Releases the lock. */
void work_free(Work *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* The ids of the unfinished jobs, oldest first. */
GPtrArray *work_list(const Spool *spool, GError **error);

/* A job's envelope, read without its lock. NULL when there is none. */
json_t *work_peek(const Spool *spool, const char *id);

/* Orders two jobs by which was taken first, as strcmp() would. Each is an envelope, a ledger entry or
 * anything else with its `job` and `after_seq`, which is the ledger's last `seq` when the job was taken. The
 * clock, which may be set back, only settles the order of jobs between which no other finished. NULL comes
 * first, and then the jobs of format 1, which have no `after_seq`. */
int work_compare_turns(const json_t *a, const json_t *b);

/* Gives an unfinished job the turn of one that is taken now. */
gboolean work_take_turn_again(const Spool *spool, const Work *work, GError **error);

/* The request's file name, byte for byte. */
char *work_request_name(const json_t *envelope);

char *work_path(const Work *work, const char *name);
char *work_pending_reply_path(const Spool *spool, const char *id);

/* Whether history_seal() has fixed the job's outcome, and its reply has yet to be delivered. */
gboolean work_is_sealed(const Spool *spool, const char *id);

gboolean work_set_lent(const Spool *spool, const char *id, gboolean lent, GError **error);
gboolean work_is_lent(const Spool *spool, const char *id);

/* Whether the job is lent and its checks are not over. */
gboolean work_awaits_borrower(const Spool *spool, const char *id);
