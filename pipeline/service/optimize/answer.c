#include "service/optimize/answer.h"

#include <string.h>

#include "core/base/outcome.h"

json_t *answer_find_recipe(const GString *printed, GError **error)
{
    json_t *found = NULL;
    json_error_t furthest = {0};
    const char *end = printed->str + printed->len;
    for (const char *at = printed->str; (at = memchr(at, '{', (size_t)(end - at)));) {
        json_error_t reading;
        g_autoptr(json_t) object =
            json_loadb(at, (size_t)(end - at),
                       JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &reading);
        if (json_object_get(object, "inputs") || json_object_get(object, "script")) {
            json_decref(found);
            found = g_steal_pointer(&object);
        } else if (!object && reading.position > furthest.position) {
            furthest = reading;
        }
        /* Go on from the last byte that the parser read. If it failed there, that byte may be the "{" of the
         * next object. */
        at += MAX(reading.position - 1, 1);
    }
    if (found)
        return found;
    if (furthest.position == 0)
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "the answer holds no JSON object with `inputs` and a `script`");
    else
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "the answer's JSON is broken at line %d, column %d of the object: %s", furthest.line,
                    furthest.column, furthest.text);
    return NULL;
}

void answer_make_candidate(json_t *recipe, const json_t *brief)
{
    const json_t *blank = json_object_get(brief, "candidate");
    json_t *optimization = json_copy(json_object_get(blank, "optimization"));
    json_put_text(optimization, "note", json_text(json_object_get(recipe, "optimization"), "note"));
    json_object_set_new(recipe, "optimization", optimization);
    json_put(recipe, "replaces", json_object_get(blank, "replaces"));
    json_put(recipe, "base_version", json_object_get(blank, "base_version"));

    static const char *const set_by_assay[] = {"tables", "version", "dry_run"};
    for (size_t i = 0; i < G_N_ELEMENTS(set_by_assay); i++)
        json_object_del(recipe, set_by_assay[i]);
    json_object_update_missing(recipe, json_object_get(brief, "recipe"));
}
