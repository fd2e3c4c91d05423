/* Streams one query's rows into the input files of every trial that uses it. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "postgres/rows/export.h"
#include "stages/fetch/meaning.h"

enum {
    ROWS_KINDS = ROWS_NONE + 1
};

typedef struct {
    const char *sql;
    const char *timezone;          /* NULL is UTC */
    const char *paths[ROWS_KINDS]; /* by TrialRows; NULL where no trial needs that file */
    gint64 max_rows, max_bytes;
    double seconds; /* the query's time limit */
    const Constants *constants;
} InputSpec;

typedef struct {
    ExportStatus status;
    const Db *db; /* the session that ran it */
    gint64 rows[ROWS_KINDS];
    gint64 bytes; /* as the server sent them */
    double seconds;
    Missing missing;
    char *repeated_name;
    json_t *profiles[ROWS_KINDS]; /* by TrialRows; only when there is a path for ROWS_ALTERED */
    GPtrArray *inexact;           /* a sentence for each column that Parquet does not hold as it was sent */
} Input;

/* The files exist only if the status is EXPORT_DONE. After a failure, the counts say how much had arrived. */
Input *input_fetch(Db *db, const InputSpec *spec);

void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)
