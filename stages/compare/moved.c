#include "stages/compare/moved.h"

#include <math.h>

#include "core/base/text.h"
#include "core/facts/changes.h"

enum {
    LISTED_IN_TEXT = 5,
    LISTED_IN_JSON = 20
};

static void add_finding(Job *job, const Task *task, const GArray *changes)
{
    json_auto_t *listed = json_array();
    g_autoptr(GString) lines = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < changes->len; i++) {
        const FactChange *change = &g_array_index(changes, FactChange, i);
        if (fabs(change->ratio) <= job->settings->findings.moved_ratio)
            continue;
        g_autofree char *line = count < LISTED_IN_TEXT ? fact_change_text(change) : NULL;
        if (line)
            g_string_append_printf(lines, "\n%s", line);
        if (count++ < LISTED_IN_JSON)
            json_array_append_new(listed, fact_change_json(change));
    }
    if (!count)
        return;
    g_autofree char *many = text_count(count);
    json_t *finding = job_finding(job, CODE_FACTS_MOVED, "%s %s moved since the last run%s%s", many,
                                  count == 1 ? "fact" : "facts",
                                  count > LISTED_IN_TEXT ? "; these moved most" : "", lines->str);
    json_object_set_new(finding, "count", json_integer(count));
    json_put_text(finding, "since", json_text(task->last_good_run, "job"));
    json_put(finding, "changes", listed);
}

void report_movement(Job *job, const Task *task, const Facts *facts)
{
    if (!task->default_tables)
        return;
    g_autofree char *path = job_path(job, JOB_PREVIOUS_FACTS);
    g_autoptr(GError) error = NULL;
    g_autoptr(Facts) before = file_exists(path) ? facts_load(path, &error) : NULL;
    if (error && error->domain == G_FILE_ERROR)
        die_error(error);
    if (!before) {
        json_put_text(job->reply, "change", "first");
        if (task->last_good_run)
            job_warn(job, CODE_NO_PREVIOUS_FACTS,
                     "the last run's facts are gone or damaged, so what moved is not known");
        return;
    }
    g_autoptr(GArray) changes = facts_changes(before, facts, job->settings->compare.noise_floor);
    json_put_text(job->reply, "change", changes->len ? "changed" : "unchanged");
    add_finding(job, task, changes);
}
