/* manifest.json: what happened in a finished job. docs/auditing.md says what each key means. */
#pragma once

#include "core/request/reply.h"

/* Borrows from the JSON that it was read from. What does not apply is NULL. */
typedef struct {
    const char *job, *kind, *name, *user, *received_at, *finished_at;
    const char *author, *reason, *version_sha256;
    json_t *after_seq;      /* see work_compare_order() */
    json_t *accepted;       /* {job, after_seq} of the held run that this event published */
    json_t *reports;        /* {filename: SHA-256} of the result's reports, as their script wrote them */
    json_t *default_tables; /* true or false, once lint has passed */
    json_t *settings, *stages, *trials;
    json_t *artifacts; /* {name: {sha256, bytes}} */
    Reply reply;
    const json_t *json; /* all that was read, so that keys with no member here are written too */
} Manifest;

/* `json` may be NULL. */
Manifest manifest_read(const json_t *json);

/* The manifest of a job that finishes now. Who sent what, and when, comes from `envelope`. */
json_t *manifest_write(const Manifest *manifest, const json_t *envelope);

/* The job's ledger entry, without the keys that ledger_append() adds. `sums` is the SHA-256 of the job's
 * SHA256SUMS. */
json_t *manifest_entry(const Manifest *manifest, const char *sums);
