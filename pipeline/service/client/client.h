/* Sending requests to the spool, and waiting for their replies. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

/* A request that has been dropped. */
typedef struct {
    RequestKind kind;
    char *name; /* "NAME.json" */
} Ticket;

void ticket_free(Ticket *ticket);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ticket, ticket_free)

/* Drops `bytes`, durably, under `name` or, when that is NULL, a new unique one. On the command line, Ctrl-C
 * cancels the request from now until it has been waited for (see spool/cancel.h). */
Ticket *client_send(const Spool *spool, RequestKind kind, const char *name, const char *bytes, size_t size,
                    GError **error);

/* The reply if it has come, else NULL. */
json_t *client_reply(const Spool *spool, const Ticket *ticket);

/* The job in work/ that holds the request, or NULL while it is queued and once it is finished. */
char *client_find_job(const Spool *spool, const Ticket *ticket);

/* What a job in work/ is doing: "fetch", or "waiting to try again: ...". */
char *client_describe_progress(const Spool *spool, const char *job);

/* Called once for each ticket, when its reply arrives. `reply` is valid only during the call. */
typedef void (*ClientReplied)(const Ticket *ticket, json_t *reply, gpointer data);

/* Waits until every ticket has its reply. While no watcher is running, it starts one as a child process, with
 * `workers` workers (0 for the default). That watcher takes only the requests whose names start with
 * `prefix`. Safe in any thread. */
gboolean client_wait_all(const Spool *spool, const GPtrArray *tickets, const char *prefix, int workers,
                         ClientReplied replied, gpointer data, GError **error);

/* Waits for one ticket, as client_wait_all() does, and returns its reply. Shows progress if there is a
 * terminal. */
json_t *client_wait(const Spool *spool, const Ticket *ticket, GError **error);

/* As client_wait(), but calls `progress` a few times a second with the job's state. With a NULL `progress`,
 * the terminal shows it. */
typedef void (*ClientProgress)(const char *text, gpointer data);
json_t *client_follow(const Spool *spool, const Ticket *ticket, ClientProgress progress, gpointer data,
                      GError **error);

/* Sends `request` to the folder of its kind and waits for the reply. */
json_t *client_ask(const Spool *spool, const json_t *request, GError **error);

/* A reply as text for people and agents, safe for a terminal. For a failure it starts with the text of the
 * job's reasons.txt. */
char *client_reply_text(const Spool *spool, const json_t *json);

/* Appends an optimization note's row counts as a line: "rows: 4,200,000 before, 120 after, ...". */
void client_append_sizes(GString *text, const json_t *note);

/* The exit status that a reply calls for. */
Outcome client_reply_outcome(const json_t *json);
