#include "service/audit/replay_copy.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/job/tested.h"
#include "core/spool/jobdir.h"
#include "core/spool/reports.h"

/* Whether the job's file of this name is an input of the replayed stages. What they or later steps write is
 * not copied. */
static gboolean is_replay_input(const char *name)
{
    static const char *const conclusions[] = {JOB_TESTED,  JOB_REASONS,  JOB_REASONS_TEXT,
                                              JOB_CHECKED, JOB_MANIFEST, NULL};
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (g_strv_length(parts) >= 3)
        return g_str_equal(parts[2], TRIAL_INPUTS) || g_str_equal(parts[2], TRIAL_PROFILE);
    /* A stage's notes and log are named after it. */
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    return !g_strv_contains(conclusions, name) && !g_strv_contains(REPLAYED_STAGES, stem) &&
           !g_str_equal(stem, JOB_LAST_STAGE);
}

static gboolean copy_file(const char *from, const char *to, GError **error)
{
    g_auto(Fd) source = open(from, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (source < 0 || fstat(source, &status) != 0)
        return file_fail(error, "read", from);
    return file_copy_from(source, to, (size_t)status.st_size, error);
}

/* Files with the same hash are hard-linked to each other, as fetch left them. That is how testrun sees that
 * two trials have the same inputs. */
static gboolean copy_files(const char *from, const char *to, const JobRecord *record, GError **error)
{
    g_autoptr(GPtrArray) names = tree_list(from, error);
    json_auto_t *copies = json_object();
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i], *digest = json_text(record->sums, name);
        if (!digest || !is_replay_input(name))
            continue;
        g_autofree char *source = g_build_filename(from, name, NULL),
                        *copy = g_build_filename(to, name, NULL);
        g_autofree char *folder = g_path_get_dirname(copy);
        g_autofree char *equal =
            json_text(copies, digest) ? g_build_filename(to, json_text(copies, digest), NULL) : NULL;
        if (!dir_make(folder, error) || !(equal ? link(equal, copy) == 0 || file_fail(error, "write", copy)
                                                : copy_file(source, copy, error)))
            return FALSE;
        json_put_text(copies, digest, name);
    }
    return names != NULL;
}

/* A trial whose inputs were not kept cannot run again, so its reports take their place. */
static gboolean copy_kept_reports(const Spool *spool, const char *from, const char *to, GError **error)
{
    json_auto_t *kept = jobdir_read(from, JOB_KEPT);
    const char *trial;
    json_t *result;
    json_object_foreach (json_object_get(kept, "trials"), trial, result) {
        g_autofree char *source = jobdir_trial_path(from, trial, TRIAL_OUTPUTS, NULL);
        g_autofree char *copy = jobdir_trial_path(to, trial, TRIAL_OUTPUTS, NULL);
        if (file_exists(source) && !reports_copy(spool, source, copy, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

Work *replay_copy_job(const Spool *spool, const char *job, const JobRecord *record, const char *root,
                      GError **error)
{
    const Spool scratch = {.root = (char *)root};
    g_autofree char *settings = spool_settings_path(spool), *settings_copy = spool_settings_path(&scratch);
    g_autofree char *dir = spool_path(spool, record->place);
    g_autoptr(Work) work = g_new(Work, 1);
    *work = (Work){.id = g_strdup(job), .dir = spool_work_path(&scratch, job), .lock = -1};
    return copy_file(settings, settings_copy, error) && copy_files(dir, work->dir, record, error) &&
                   copy_kept_reports(spool, dir, work->dir, error)
               ? g_steal_pointer(&work)
               : NULL;
}
