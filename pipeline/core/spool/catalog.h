/* A summary of each analysis, worked out from the ledger and the saved versions.
 *
 *   id, title, description, version, created_at, updated_at, tables, outputs (filenames)
 *   name, tags, schedule, archived   where they are set
 *   last_run       {job, time, status, version, code}: the last job that ran, or failed to run, the current
 *                  version on its own `tables`; a save counts
 *   last_good_run  {job, time, version}: the last such job that passed
 *   stale          true when last_run failed, so that the latest outputs are not fresh
 *   datasets       {name: {last_run, last_good_run, stale}} for each dataset on which it has run
 *   findings       the open ones, oldest first: {kind, message, tables, dataset, job, acknowledged, ...}
 *
 * catalog.cache only saves work. Readers catch up with the ledger by themselves, and it may be deleted. */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    const char *tag;   /* only those that have it; may be NULL */
    gboolean archived; /* only those that are, rather than only those that are not */
} CatalogFilter;

/* An array of the summaries, oldest analysis first. With a NULL `filter` it has them all. */
json_t *catalog_list_some(const Spool *spool, const CatalogFilter *filter, GError **error);

/* The same array as JSON text, which for a large catalog is much quicker. */
char *catalog_list_text(const Spool *spool, const CatalogFilter *filter, GError **error);

/* A line for each analysis, for people: see summary_row(). */
char *catalog_list_rows(const Spool *spool, const CatalogFilter *filter, GError **error);

/* The id of the analysis of this name. Any other text comes back as it is, for its user to refuse. */
char *catalog_resolve(const Spool *spool, const char *id_or_name);

/* An object of every dataset (see dataset.h) by name, oldest first. */
json_t *catalog_datasets(const Spool *spool, GError **error);

/* One of them. An unknown name is an OUTCOME_REJECT error. */
json_t *catalog_dataset(const Spool *spool, const char *name, GError **error);

/* An unknown id is an OUTCOME_REJECT error. */
json_t *catalog_get(const Spool *spool, const char *id, GError **error);

/* The same with `jobs`: the ledger entries of its last few jobs, newest first, however long ago they were. */
json_t *catalog_get_with_jobs(const Spool *spool, const char *id, GError **error);

/* Brings the cache up to date with the ledger. */
gboolean catalog_refresh(const Spool *spool, GError **error);
