#include "front/web/pages/running.h"

#include "service/client/story.h"

enum {
    MAX_RUNNING = 8
};

json_t *running_jobs(const Spool *spool, const char *analysis)
{
    g_autoptr(json_t) all = story_list_running(spool, NULL);
    json_t *rows = json_array(), *job;
    size_t i;
    json_array_foreach (all, i, job) {
        gboolean wanted =
            !analysis || g_strcmp0(analysis, json_text(json_object_get(job, "analysis"), "id")) == 0;
        if (wanted && json_array_size(rows) < MAX_RUNNING)
            json_array_append(rows, job);
    }
    return rows;
}
