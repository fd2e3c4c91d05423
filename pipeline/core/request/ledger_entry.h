/* What the ledger records of one finished job. */
#pragma once

#include "core/request/reply.h"

/* One line of the ledger. It borrows from the JSON that it was read from. What does not apply is NULL, 0 or
 * FALSE. manifest_entry() writes it. */
typedef struct {
    const char *time, *job, *dir;
    const char *sums;        /* the SHA-256 of the job's SHA256SUMS */
    const char *kind, *name; /* the request's kind and filename */
    const char *reason;
    Status status;
    const char *stage, *code; /* where a failed job stopped, and its first reason's code */
    const char *analysis;
    int version;
    const char *version_sha256; /* set when the job saved a version */
    const char *comparison;
    const char *dataset;
    json_t *tables;             /* the table map that it ran on, or would have run on */
    gboolean default_tables;    /* it ran the current version, on the version's own tables or on a dataset */
    gboolean other_values;      /* the request chose values for parameters */
    json_t *target;             /* the table map that a rewrite was written for */
    const char *target_dataset; /* the dataset that a rewrite was written for */
    json_t *findings;           /* as in the reply, without their lists and hints */
    const char *finding;        /* the kind of finding that `assay acknowledge` named */
    json_t *accepted;           /* {job, after_seq} of the held run that `assay accept` published */
    const json_t *json;
} LedgerEntry;

LedgerEntry ledger_entry_read(const json_t *json);
