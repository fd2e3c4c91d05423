#include "service/watcher/attempts.h"

#include <math.h>

#include "core/base/text.h"
#include "core/spool/jobdir.h"

Attempts attempts_read(const char *job_dir)
{
    json_auto_t *json = jobdir_read(job_dir, JOB_ATTEMPTS);
    return (Attempts){json_count(json, "waits"), json_count(json, "crashes"),
                      text_parse_time(json_text(json, "not_before"))};
}

char *attempts_waiting_for(const char *job_dir)
{
    json_auto_t *json = jobdir_read(job_dir, JOB_ATTEMPTS);
    return text_parse_time(json_text(json, "not_before")) > g_get_real_time()
               ? g_strdup(json_text_or(json, "cause", ""))
               : NULL;
}

gint64 attempts_delay(const Settings *settings, gint64 failures)
{
    double seconds = ldexp(settings->retry.first_seconds, (int)CLAMP(failures - 1, 0, 40));
    return (gint64)(MIN(seconds, settings->retry.max_seconds) * G_USEC_PER_SEC);
}

gboolean attempts_postpone(Attempts *attempts, const char *job_dir, const Settings *settings,
                           const char *cause, GError **error)
{
    attempts->not_before = g_get_real_time() + attempts_delay(settings, attempts->waits + attempts->crashes);
    g_autofree char *path = g_build_filename(job_dir, JOB_ATTEMPTS, NULL);
    g_autofree char *time = text_time(attempts->not_before);
    json_auto_t *json =
        json_pack("{sI sI ss so}", "waits", (json_int_t)attempts->waits, "crashes",
                  (json_int_t)attempts->crashes, "not_before", time, "cause", json_from_text(cause));
    return json_publish(path, json, PUBLISH_PLAIN, error);
}
