/* Operations on single jobs: jobs, cancel, accept and reports. */
#include "service/watcher/jobs.h"

#include "service/audit/publish.h"
#include "service/operations/functions.h"

json_t *op_jobs(Call *call, GError **error)
{
    json_t *jobs = jobs_list(call->spool, error);
    if (jobs && json_array_size(jobs) == 0)
        call_say(call, "Every request has its outcome.\n");
    return jobs ? json_pack("{so}", "jobs", jobs) : NULL;
}

json_t *op_cancel(Call *call, GError **error)
{
    json_t *reply = jobs_cancel(call->spool, call_text(call, "job"), error);
    if (reply)
        call_say(call, "CANCELLED: job %s\n", json_text(reply, "job"));
    return reply;
}

json_t *op_accept(Call *call, GError **error)
{
    json_t *done = publish_held_run(call->spool, call_text(call, "job"), call_text(call, "author"),
                                    call_text(call, "reason"), error);
    g_autofree char *latest = done ? spool_path(call->spool, json_text(done, "latest")) : NULL;
    if (done)
        call_say(call, "ACCEPTED: its reports are now in %s\nJob %s records that in the ledger.\n", latest,
                 json_text(done, "job"));
    return done;
}

json_t *op_reports(Call *call, GError **error)
{
    json_t *made = publish_outputs(call->spool, call_text(call, "job"), error), *output;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t i;
    json_array_foreach (json_object_get(made, "outputs"), i, output)
        g_string_append_printf(text, "%s/%s\n", call->spool->root, json_string_value(output));
    call_say(call, "%s", text->str);
    return made;
}
