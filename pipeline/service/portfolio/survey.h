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
    GPtrArray *analyses; /* of Surveyed, oldest first */
    json_t *datasets;    /* see catalog_datasets() */
    GPtrArray
        *relations; /* those of the spool's database that any of them names; NULL until they are found */
} Survey;

Survey *survey_new(const Spool *spool, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Parses the queries and asks the database, once. */
gboolean survey_find_tables(Survey *survey, const Spool *spool, GError **error);

/* Whether the dataset applies to the analysis. Where the tables could not be found, whether it might. */
gboolean survey_may_apply(const Survey *survey, const Surveyed *analysis, const Dataset *dataset);
