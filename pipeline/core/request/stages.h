/* The names of the stages, as replies give them. */
#pragma once

/* The stages in order, NULL-ended. Only the last one writes outside the job's folder. */
#define JOB_STAGES                                                                                           \
    ((const char *const[]){JOB_FIRST_STAGE, "fit", "fetch", "testrun", "compare", JOB_SEARCH_STAGE,          \
                           JOB_LAST_STAGE, NULL})
#define JOB_FIRST_STAGE "lint"
#define JOB_SEARCH_STAGE "refute"
#define JOB_LAST_STAGE "commit"

#define JOB_SEARCH_TRIAL "search-" /* the start of the names of the search's trials */
