#include "core/job/fetching.h"

#include <signal.h>
#include <unistd.h>

void fetching_begin(const Job *job, const char *snapshot_time)
{
    json_auto_t *json = json_pack("{ss si}", "snapshot_time", snapshot_time, "pid", getpid());
    job_write(job, JOB_FETCHING, json);
}

void fetching_end(const Job *job)
{
    g_autofree char *path = job_path(job, JOB_FETCHING);
    g_autoptr(GError) error = NULL;
    if (file_exists(path) && !tree_remove(path, &error))
        die_error(error);
}

char *fetching_time(const Job *job)
{
    g_autofree char *path = job_path(job, JOB_FETCHING);
    json_auto_t *json = json_read(path, NULL);
    if (json && kill((pid_t)json_count(json, "pid"), 0) != 0 && file_exists(path))
        die(OUTCOME_FAULT, "the fetch stage did not finish: run it again");
    return g_strdup(json_text(json, "snapshot_time"));
}
