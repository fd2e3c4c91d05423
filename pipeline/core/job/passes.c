#include "core/job/passes.h"

/* When time or memory runs out, we cannot tell by how much, and each further try may use the whole budget
 * again. So the next sample is much smaller. */
static const double SHRINK = 4;

gboolean passes_screening(const Job *job)
{
    return job_has_file(job, JOB_SCREENING);
}

gboolean passes_screened(const Job *job)
{
    return job_has_file(job, JOB_SCREENED);
}

static json_t *read_overruns(const Job *job)
{
    return job_has_file(job, JOB_OVERRUNS) ? job_read(job, JOB_OVERRUNS) : json_array();
}

void overruns_add(Job *job, const Trial *trial, gint64 rows, const char *why)
{
    json_auto_t *all = read_overruns(job);
    json_array_append_new(all, json_pack("{ss sf sI so}", "trial", trial->name, "share", trial->share, "rows",
                                         (json_int_t)rows, "why", json_from_text(why)));
    job_write(job, JOB_OVERRUNS, all);
    job_hint(job_wait(job, CODE_OVER_BUDGET, "in the current version, %s", why),
             "run the stages again from fit, which will plan a smaller sample.");
}

Overruns overruns_load(const Job *job, const char *const *names)
{
    json_auto_t *all = read_overruns(job);
    Overruns overruns = {.share = 1};
    size_t i;
    json_t *entry;
    json_array_foreach (all, i, entry) {
        if (!g_strv_contains(names, json_text_or(entry, "trial", "")))
            continue;
        gint64 rows = json_count(entry, "rows");
        double share = json_double(entry, "share");
        overruns.count++;
        overruns.rows = rows ? rows : overruns.rows;
        /* A sample that had too many rows, although fit had counted them, must shrink too. Otherwise fit
         * would plan the same sample again. */
        if (!rows || share < 1)
            overruns.share = share / (rows ? 2 : SHRINK);
        g_free(overruns.last);
        overruns.last = g_strdup(json_text_or(entry, "why", ""));
        overruns.first = overruns.first ? overruns.first : g_strdup(overruns.last);
    }
    return overruns;
}

void overruns_clear(Overruns *overruns)
{
    g_clear_pointer(&overruns->first, g_free);
    g_clear_pointer(&overruns->last, g_free);
}
