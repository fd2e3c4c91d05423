#include "service/audit/runs.h"

#include "core/base/outcome.h"
#include "core/facts/changes.h"
#include "core/spool/jobdir.h"
#include "core/spool/manifest.h"
#include "core/spool/trials.h"

json_t *runs_diff_files(const char *from, const char *to, double noise_floor, GError **error)
{
    g_autoptr(Facts) before = facts_load(from, error);
    g_autoptr(Facts) after = before ? facts_load(to, error) : NULL;
    if (!after)
        return NULL;
    g_autoptr(GArray) found = facts_changes(before, after, noise_floor);
    json_t *changes = json_array();
    for (guint i = 0; i < found->len; i++) {
        const FactChange *change = &g_array_index(found, FactChange, i);
        g_autofree char *text = fact_change_text(change);
        json_t *described = fact_change_json(change);
        json_put_text(described, "text", text);
        json_array_append_new(changes, described);
    }
    return json_pack("{s[II] so}", "facts", (json_int_t)before->list->len, (json_int_t)after->list->len,
                     "changes", changes);
}

/* The facts of the trial whose outputs are the job's. */
static char *find_facts(const Spool *spool, const char *job, GError **error)
{
    g_autofree char *place = spool_find_job(spool, job);
    if (!place) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no job \"%s\"", job);
        return NULL;
    }
    g_autofree char *dir = spool_path(spool, place);
    json_auto_t *manifest = jobdir_read(dir, JOB_MANIFEST);
    g_autofree char *name = trials_result_path(dir, TRIAL_FACTS);
    g_autofree char *path = g_build_filename(dir, name, NULL);
    if (manifest && file_exists(path))
        return g_steal_pointer(&path);
    gboolean had_them = json_object_get(manifest_read(manifest).artifacts, name) != NULL;
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "job %s has no facts to compare: %s", job,
                !manifest  ? "it has not finished"
                : had_them ? "they were pruned or removed"
                           : "it ended before any report was read");
    return NULL;
}

json_t *runs_diff(const Spool *spool, const char *from, const char *to, GError **error)
{
    g_autofree char *before = find_facts(spool, from, error);
    g_autofree char *after = before ? find_facts(spool, to, error) : NULL;
    json_t *found =
        after ? runs_diff_files(before, after, spool->settings->compare.noise_floor, error) : NULL;
    if (!found)
        return NULL;
    json_t *diff = json_pack("{ss ss}", "from", from, "to", to);
    json_object_update_new(diff, found);
    return diff;
}
