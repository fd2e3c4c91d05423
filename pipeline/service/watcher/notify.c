#include "service/watcher/notify.h"

#include "core/base/outcome.h"
#include "core/base/process.h"
#include "core/request/reply.h"
#include "core/spool/store.h"

static void send_event(const Spool *spool, const Reply *reply, const char *event, json_t *finding)
{
    json_auto_t *message = json_pack("{ss so}", "event", event, "spool", json_from_text(spool->root));
    json_auto_t *stored = store_read_version(spool, reply->analysis ? reply->analysis : "", 0, NULL);
    json_put(message, "title", json_object_get(stored, "title"));
    json_object_update_missing(message, (json_t *)reply->json);
    json_object_del(message, "findings");
    json_put(message, "finding", finding);
    g_autofree char *json = json_line(message), *line = g_strconcat(json, "\n", NULL);
    g_autoptr(GError) error = NULL;
    if (!process_run_shell(spool->settings->notify.command, line, spool->settings->notify.seconds, NULL,
                           &error))
        complain(OUTCOME_OK, "job %s: could not notify: %s", reply->job, error->message);
}

void notify_run(const Spool *spool, const json_t *json)
{
    if (!*spool->settings->notify.command)
        return;
    Reply reply = reply_read(json);
    if (reply.reasons)
        send_event(spool, &reply, "failure", NULL);
    for (size_t i = 0; i < json_array_size(reply.findings); i++)
        if (!reply_has_acknowledged(&reply, json_array_get(reply.findings, i)))
            send_event(spool, &reply, "finding", json_array_get(reply.findings, i));
}
