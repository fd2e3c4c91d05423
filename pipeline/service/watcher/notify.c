#include "service/watcher/notify.h"

#include "core/base/outcome.h"
#include "core/base/process.h"
#include "core/spool/store.h"

static void send_event(const Spool *spool, const json_t *reply, const char *event, json_t *finding)
{
    json_auto_t *message = json_pack("{ss so}", "event", event, "spool", json_from_text(spool->root));
    json_auto_t *stored =
        store_read_version(spool, json_text_or(json_object_get(reply, "analysis"), "id", ""), 0, NULL);
    json_put(message, "title", json_object_get(stored, "title"));
    json_object_update_missing(message, (json_t *)reply);
    json_object_del(message, "findings");
    json_put(message, "finding", finding);
    g_autofree char *json = json_line(message), *line = g_strconcat(json, "\n", NULL);
    g_autoptr(GError) error = NULL;
    if (!process_run_shell(spool->settings->notify.command, line, spool->settings->notify.seconds, NULL,
                           &error))
        complain(OUTCOME_OK, "job %s: could not notify: %s", json_text(reply, "job"), error->message);
}

void notify_run(const Spool *spool, const json_t *reply)
{
    if (!*spool->settings->notify.command)
        return;
    if (json_object_get(reply, "reasons"))
        send_event(spool, reply, "failure", NULL);
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(reply, "findings"), i, finding)
        send_event(spool, reply, "finding", finding);
}
