#include "core/request/request.h"

#include "core/base/fields.h"
#include "core/base/text.h"

static const char *const NAMES[] = {"recipe", "candidate", "run"};
static const char *const FOLDERS[] = {"recipes", "candidates", "runs"};

const char *request_kind_name(RequestKind kind)
{
    return NAMES[kind];
}

const char *request_kind_folder(RequestKind kind)
{
    return FOLDERS[kind];
}

RequestKind request_kind_named(const char *name)
{
    RequestKind kind = 0;
    while (kind < REQUEST_KINDS && g_strcmp0(name, NAMES[kind]) != 0)
        kind++;
    return kind;
}

static gboolean has(const json_t *request, const char *key)
{
    const json_t *value = json_object_get(request, key);
    return value && !json_is_null(value);
}

RequestKind request_kind_of(const json_t *request)
{
    if (has(request, "optimization"))
        return REQUEST_CANDIDATE;
    return has(request, "analysis") && !has(request, "script") ? REQUEST_RUN : REQUEST_RECIPE;
}

#define KEY(member, type)                                                                                    \
    {                                                                                                        \
        FIELD_OF(Request, member, type)                                                                      \
    }
static const Field KEYS[] = {KEY(analysis, TEXT),
                             KEY(version, INT),
                             KEY(replaces, TEXT),
                             KEY(base_version, INT),
                             KEY(dry_run, FLAG),
                             KEY(tables, JSON),
                             KEY(id, JSON),
                             KEY(author, TEXT),
                             KEY(reason, TEXT),
                             KEY(changes_results, TEXT),
                             KEY(dataset, TEXT),
                             KEY(parameters, JSON),
                             {0}};
static const Field OPTIMIZATION[] = {KEY(finding, TEXT),
                                     KEY(target, JSON),
                                     KEY(note, TEXT),
                                     {"dataset", FIELD_TEXT, offsetof(Request, target_dataset)},
                                     {0}};

Request request_read(const json_t *json)
{
    Request request = {.json = json};
    fields_read(KEYS, json, &request);
    fields_read(OPTIMIZATION, json_object_get(json, "optimization"), &request);
    return request;
}

json_t *request_write(const Request *request)
{
    json_t *json = request->json ? json_copy((json_t *)request->json) : json_object();
    json_auto_t *optimization = json_object();
    fields_write(KEYS, request, json);
    fields_write(OPTIMIZATION, request, optimization);
    json_put(json, "optimization", json_object_size(optimization) ? optimization : NULL);
    return json;
}

json_t *request_parse(const char *text, size_t size, json_error_t *problem)
{
    const char *start = text_without_bom(text);
    return json_loadb(start, size - (size_t)(start - text), JSON_REJECT_DUPLICATES | JSON_DECODE_ANY,
                      problem);
}
