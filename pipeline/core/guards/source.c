#include "core/guards/source.h"

#include "core/spool/store.h"

static gboolean make_same_reports(const json_t *one, const json_t *other)
{
    static const char *const KEYS[] = {"inputs", "script", "outputs", "parameters", "timezone"};
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        const json_t *first = json_object_get(one, KEYS[i]), *second = json_object_get(other, KEYS[i]);
        if (first != second && !json_equal(first, second))
            return FALSE;
    }
    return TRUE;
}

/* A revert, or an edit of the title, has no note of its own, but repeats a rewrite that has. */
json_t *assumptions_source(const Spool *spool, json_t *stored, GError **error)
{
    const char *id = json_text(stored, "id");
    json_auto_t *source = json_incref(stored);
    for (int number = (int)json_count(stored, "version");
         number > 1 && json_array_size(json_object_get(source, "assumptions")); number--) {
        json_auto_t *version = store_read_version(spool, id, number, error);
        if (!version)
            return NULL;
        if (!json_is_object(json_object_get(version, "optimization_note")) ||
            !make_same_reports(version, source))
            continue;
        json_decref(source);
        if (!(source = store_read_version(spool, id, number - 1, error)))
            return NULL;
    }
    return g_steal_pointer(&source);
}
