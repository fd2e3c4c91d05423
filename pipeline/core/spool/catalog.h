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
 * The file catalog.cache only saves time, and may be deleted. Every reader applies the ledger lines that are
 * newer than the cache. */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    const char *tag;   /* only the analyses that have this tag; may be NULL */
    gboolean archived; /* TRUE for only the archived analyses, FALSE for only the others */
} CatalogFilter;

/* An array of the summaries, oldest analysis first. With a NULL `filter` it has them all. */
json_t *catalog_list_some(const Spool *spool, const CatalogFilter *filter, GError **error);

/* The same array as JSON text. This is much quicker for a large catalog, since nothing has to be parsed. */
char *catalog_list_text(const Spool *spool, const CatalogFilter *filter, GError **error);

/* A line for each analysis, for people: see summary_row(). */
char *catalog_list_rows(const Spool *spool, const CatalogFilter *filter, GError **error);

/* The id of the analysis that has this name. Any other text is returned unchanged, and the caller refuses it
 * if it is no id either. */
char *catalog_resolve(const Spool *spool, const char *id_or_name);

/* An object of every dataset (see dataset.h) by name, oldest first. */
json_t *catalog_datasets(const Spool *spool, GError **error);

/* One dataset. An unknown name is an OUTCOME_REJECT error. */
json_t *catalog_dataset(const Spool *spool, const char *name, GError **error);

/* One analysis's summary. An unknown id is an OUTCOME_REJECT error. */
json_t *catalog_get(const Spool *spool, const char *id, GError **error);

/* The summary with a further key `jobs`: the ledger entries of the analysis's last few jobs, newest first. */
json_t *catalog_get_with_jobs(const Spool *spool, const char *id, GError **error);

/* Brings the cache up to date with the ledger. */
gboolean catalog_refresh(const Spool *spool, GError **error);
