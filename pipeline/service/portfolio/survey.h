/* The current version of every analysis that is not archived, with the tables that it reads. */
#pragma once

#include "postgres/db/placement.h"

typedef struct {
    const json_t *summary; /* see catalog.h */
    Recipe *recipe;
    Binding *binding; /* NULL until survey_find_tables() */
} Surveyed;

typedef struct {
    json_t *summaries;
    GPtrArray *analyses;  /* of Surveyed, oldest first */
    json_t *datasets;     /* see catalog_datasets() */
    GPtrArray *relations; /* NULL until survey_find_tables() */
} Survey;

Survey *survey_new(const Spool *spool, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Parses every analysis's queries, and loads the relations that they and the datasets name from the spool's
 * database, in one lookup. */
gboolean survey_find_tables(Survey *survey, const Spool *spool, GError **error);

/* Whether the dataset applies to the analysis. If survey_find_tables() failed, it says whether it might. */
gboolean survey_may_apply(const Survey *survey, const Surveyed *analysis, const Dataset *dataset);
