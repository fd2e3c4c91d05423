/* A batch: one run of every pair that is due (see schedule.h). Each run is an ordinary request whose name is
 * made of the batch's id and the pair's, so the spool itself tells how far an interrupted batch came.
 *
 *   batches/current.json      the newest batch: its id, its start, and the title of each pair
 *   batches/ID/summary.json   its report; the batch is over once this exists */
#pragma once

#include "service/client/client.h"

#define BATCH_SUMMARY "summary.json"

typedef struct {
    char *analysis, *title;
    char *dataset; /* NULL on its own tables */
    Ticket ticket;
    gboolean queued; /* its request lies in incoming/ */
    char *job;       /* its job in work/, or NULL */
    json_t *reply;   /* NULL until it has come */
    json_t *loss;    /* why a Slurm task did not run it: {code, message, hint, task, log}; else NULL */
} Run;

typedef struct {
    const Spool *spool;
    char *id, *started_at;
    gboolean resumed;
    GPtrArray *runs;     /* of Run, oldest analysis first */
    GHashTable *by_name; /* each Run under its request's name */
    guint answered, failed;
} Batch;

/* Lists the runs that are due and records them, durably, as the newest batch. Sends nothing. */
Batch *batch_begin(const Spool *spool, GError **error);

/* The newest batch, over or not. NULL with no error when there has been none. */
Batch *batch_newest(const Spool *spool, GError **error);

void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* A file in the folder of the batch `id`; with a NULL `name`, the folder. */
char *batch_path(const Spool *spool, const char *id, const char *name);

/* Updates each run's `queued`, `job` and `reply` from the spool. A run with none of them has not been
 * sent. */
gboolean batch_locate(Batch *batch, GError **error);

/* The text of a run's request. */
char *run_request(const Run *run);

/* Keeps a run's reply, and shows the batch's progress. */
void batch_note_reply(Batch *batch, Run *run, json_t *reply);
void batch_show_progress(const Batch *batch);

/* Ends the batch by publishing its report. Then removes the runs' reply files, since the report has
 * copies. */
gboolean batch_close(const Batch *batch, const json_t *report, GError **error);
