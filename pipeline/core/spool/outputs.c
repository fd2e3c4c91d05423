#include "core/spool/outputs.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "core/spool/jobdir.h"
#include "core/spool/reports.h"
#include "core/spool/trials.h"

#define OUTPUTS "outputs"

char *outputs_place(const char *job, const char *name)
{
    g_autofree char *dir = spool_history_dir(job, FALSE);
    return g_build_filename(OUTPUTS, strchr(dir, '/'), name, NULL);
}

char *outputs_original(const char *dir, const char *output)
{
    return g_build_filename(dir, strstr(output, "/" JOB_TRIALS "/"), NULL);
}

void outputs_expire(const Spool *spool)
{
    g_autofree char *root = spool_path(spool, OUTPUTS);
    g_autoptr(GPtrArray) days = dir_list(root, NULL);
    for (guint i = 0; days && i < days->len; i++) {
        g_autofree char *day = g_build_filename(root, days->pdata[i], NULL);
        struct stat status;
        /* A time far in the future counts as expired too. Otherwise copies that were made while the clock was
         * ahead could stay for years. */
        if (lstat(day, &status) == 0 &&
            ABS(g_get_real_time() - status.st_mtime * G_USEC_PER_SEC) > OUTPUTS_KEEP_DAYS * G_TIME_SPAN_DAY)
            tree_remove(day, NULL);
    }
}

gboolean outputs_make(const Spool *spool, const char *job, const char *job_dir, GError **error)
{
    outputs_expire(spool);
    g_autofree char *name = trials_result_path(job_dir, TRIAL_OUTPUTS), *place = outputs_place(job, name);
    g_autofree char *from = g_build_filename(job_dir, name, NULL), *to = spool_path(spool, place);
    g_autofree char *day = g_strdup_printf("%s/%.*s", spool->root, (int)strlen(OUTPUTS "/YYYY-MM-DD"), place);
    /* A day's copies expire together, by the time of their folder. Touch it, so that the new copies last
     * their full time. */
    utimensat(AT_FDCWD, day, NULL, 0);
    return reports_copy(spool, from, to, FALSE, error);
}
