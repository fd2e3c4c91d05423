/* compare: read each trial's reports into facts, and judge the trials. */

#include "job/job.h"

static void compare(Job *job)
{
    if (job->kind == REQUEST_CANDIDATE)
        job_fault(job, "not_compared", "this build cannot compare reports");
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "compare", "Reads each trial's reports into facts, and judges the trials.",
                    compare);
}
