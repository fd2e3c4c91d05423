/* The answer to a request. docs/spool.md says what each key means. */
#pragma once

#include "core/base/json.h"

typedef enum {
    STATUS_UNKNOWN,
    STATUS_SAVED,
    STATUS_VALIDATED,
    STATUS_RAN,
    STATUS_REJECTED,
    STATUS_ERROR,
    STATUS_LOST,   /* only in a batch's summary */
    STATUS_PRUNED, /* only in history, as are those after it */
    STATUS_ACCEPTED,
    STATUS_REPAIRED,
    STATUS_RECORDED,
} Status;

const char *status_name(Status status);
Status status_named(const char *name);

/* Borrows from the JSON that it was read from. What does not apply is NULL, 0 or FALSE. */
typedef struct {
    const char *job, *dir, *request_sha256, *stage, *kind;
    Status status;
    gboolean temporary;
    const char *analysis; /* the id */
    int version;
    const char *comparison, *change;
    const char *dataset;
    json_t *parameters;
    json_t *acknowledged;                  /* the kinds of open finding that someone has acknowledged */
    json_t *reasons, *warnings, *findings; /* arrays of notes (see job.h) */
    const char *code;                      /* the first reason's; not written */
    json_t *tables, *outputs, *last_good_run, *optimization_note;
    const json_t *json; /* all that was read, so that keys with no member here are written too */
} Reply;

/* `json` may be NULL. */
Reply reply_read(const json_t *json);
json_t *reply_write(const Reply *reply);

gboolean reply_has_acknowledged(const Reply *reply, const json_t *finding);
