#include "core/request/request.h"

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

json_t *request_parse(const char *text, size_t size, json_error_t *problem)
{
    const char *start = text_without_bom(text);
    return json_loadb(start, size - (size_t)(start - text), JSON_REJECT_DUPLICATES | JSON_DECODE_ANY,
                      problem);
}
