#include "core/request/reply.h"

#include "core/base/fields.h"

static const char *const STATUSES[] = {"unknown", "saved",  "validated", "ran",      "rejected", "error",
                                       "lost",    "pruned", "accepted",  "repaired", "recorded"};

const char *status_name(Status status)
{
    return STATUSES[status];
}

Status status_named(const char *name)
{
    Status status = G_N_ELEMENTS(STATUSES) - 1;
    while (status > STATUS_UNKNOWN && g_strcmp0(name, STATUSES[status]) != 0)
        status--;
    return status;
}

#define KEY(member, type)                                                                                    \
    {                                                                                                        \
        FIELD_OF(Reply, member, type)                                                                        \
    }
static const Field JOB[] = {KEY(job, TEXT), KEY(dir, TEXT), KEY(request_sha256, TEXT), {0}};
static const Field ENDING[] = {
    KEY(stage, TEXT), KEY(kind, TEXT), KEY(temporary, FLAG), KEY(reasons, JSON), {0}};
static const Field RESULT[] = {KEY(tables, JSON),     KEY(last_good_run, JSON),     KEY(comparison, TEXT),
                               KEY(change, TEXT),     KEY(optimization_note, JSON), KEY(outputs, JSON),
                               KEY(warnings, JSON),   KEY(findings, JSON),          KEY(dataset, TEXT),
                               KEY(parameters, JSON), KEY(acknowledged, JSON),      {0}};

Reply reply_read(const json_t *json)
{
    const json_t *analysis = json_object_get(json, "analysis");
    Reply reply = {.status = status_named(json_text(json, "status")),
                   .analysis = json_text(analysis, "id"),
                   .version = (int)json_count(analysis, "version"),
                   .json = json};
    fields_read(JOB, json, &reply);
    fields_read(ENDING, json, &reply);
    fields_read(RESULT, json, &reply);
    reply.code = json_text(json_array_get(reply.reasons, 0), "code");
    return reply;
}

json_t *reply_write(const Reply *reply)
{
    json_t *json = json_object();
    fields_write(JOB, reply, json);
    json_put_text(json, "status", reply->status ? status_name(reply->status) : NULL);
    fields_write(ENDING, reply, json);
    json_object_update_missing(json, (json_t *)reply->json);
    if (reply->analysis)
        json_object_set_new(json, "analysis",
                            json_pack("{ss si}", "id", reply->analysis, "version", reply->version));
    fields_write(RESULT, reply, json);
    return json;
}

gboolean reply_has_acknowledged(const Reply *reply, const json_t *finding)
{
    for (size_t i = 0; i < json_array_size(reply->acknowledged); i++)
        if (json_equal(json_array_get(reply->acknowledged, i), json_object_get(finding, "kind")))
            return TRUE;
    return FALSE;
}
