#include "front/mcp/paging.h"

#include <string.h>

#include "core/base/outcome.h"

enum {
    SHORTEST_TEXT = 100, /* a text is never cut to fewer characters */
    MAX_CUTS = 50,
};

typedef struct {
    size_t excess, max_bytes;
    GString *path;
    json_t *cuts; /* {part, offset, total} for each part that was cut, by its path */
} Cutting;

static size_t size_of(const json_t *value)
{
    return json_dumpb(value, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static size_t length_of(const json_t *value)
{
    return json_is_string(value) ? (size_t)g_utf8_strlen(json_string_value(value), -1)
                                 : json_array_size(value);
}

/* A new list or text with the items or characters from `start` up to `end`. */
static json_t *slice(const json_t *value, size_t start, size_t end)
{
    if (json_is_string(value)) {
        g_autofree char *text = g_utf8_substring(json_string_value(value), (glong)start, (glong)end);
        return json_from_text(text);
    }
    json_t *items = json_array();
    for (size_t i = start; i < end; i++)
        json_array_append(items, json_array_get(value, i));
    return items;
}

/* How many items or characters of `value` fit in `room` bytes. */
static size_t count_fitting(const json_t *value, size_t room)
{
    if (json_is_string(value))
        return MAX(length_of(value) * room / size_of(value), SHORTEST_TEXT);
    size_t count = 0;
    for (size_t used = 0; count < json_array_size(value); count++)
        if ((used += size_of(json_array_get(value, count)) + 1) > room)
            break;
    return MAX(count, 1);
}

/* Cuts the end off a list or a text, and records the cut. Returns FALSE if it can get no shorter. */
static gboolean cut_end(Cutting *cutting, json_t *value, size_t base)
{
    /* Cut only as much as the answer is too large. But in one step keep at least half a page, or half of a
     * value that is smaller than a page, so that two long lists share the room. */
    size_t size = size_of(value), length = length_of(value);
    size_t room = MAX(size - MIN(size, cutting->excess), MIN(size, cutting->max_bytes) / 2);
    size_t kept = count_fitting(value, room);
    if (kept >= length)
        return FALSE;
    if (!json_object_get(cutting->cuts, cutting->path->str))
        json_object_set_new(cutting->cuts, cutting->path->str,
                            json_pack("{ss si sI}", "part", cutting->path->str, "offset", 0, "total",
                                      (json_int_t)base + (json_int_t)length));
    json_object_set_new(json_object_get(cutting->cuts, cutting->path->str), "offset",
                        json_integer((json_int_t)base + (json_int_t)kept));
    json_auto_t *start = slice(value, 0, kept);
    if (json_is_string(value))
        return json_string_set(value, json_string_value(start)) == 0;
    return json_array_clear(value) == 0 && json_array_extend(value, start) == 0;
}

/* Descends through the largest member of each object to a list or a text, and cuts that. If a list is down to
 * one item and is still too large, the item itself is cut. `base` is the offset of the first item or
 * character of `value` in the whole part. */
static gboolean cut_largest(Cutting *cutting, json_t *value, size_t base)
{
    json_t *largest = NULL, *member;
    const char *key, *largest_key = NULL;
    size_t most = 0;
    json_object_foreach (value, key, member) {
        size_t size = size_of(member);
        if (size > most) {
            most = size;
            largest = member;
            largest_key = key;
        }
    }
    if (largest)
        g_string_append_printf(cutting->path, "/%s", largest_key);
    else if (cut_end(cutting, value, base))
        return TRUE;
    else if ((largest = json_array_get(value, 0)))
        g_string_append_printf(cutting->path, "/%zu", base);
    return largest && cut_largest(cutting, largest, 0);
}

static json_t *find_part(json_t *value, const char *part)
{
    g_auto(GStrv) steps = g_strsplit(part + (*part == '/'), "/", -1);
    for (char **step = steps; *step; step++) {
        guint64 index;
        gboolean is_index =
            json_is_array(value) && g_ascii_string_to_unsigned(*step, 10, 0, G_MAXINT, &index, NULL);
        value = is_index ? json_array_get(value, index) : json_object_get(value, *step);
    }
    return value;
}

json_t *paging_apply(json_t *result, const Page *page, GError **error)
{
    json_t *whole = page->part ? find_part(result, page->part) : result;
    if (!whole || page->offset > length_of(whole)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "the answer has no such `part` and `offset`: give them as `left_out` does");
        return NULL;
    }
    gboolean is_sliced = json_is_array(whole) || json_is_string(whole);
    json_auto_t *shown = is_sliced ? slice(whole, page->offset, length_of(whole)) : json_incref(whole);
    json_t *answer = page->part
                         ? json_pack("{ss sI sO}", "part", page->part, "offset", (json_int_t)page->offset,
                                     !is_sliced             ? "value"
                                     : json_is_array(whole) ? "items"
                                                            : "text",
                                     shown)
                         : json_incref(shown);
    json_auto_t *cuts = json_object();
    g_autoptr(GString) path = g_string_new(NULL);
    for (int i = 0; i < MAX_CUTS; i++) {
        size_t size = size_of(answer) + (i ? size_of(cuts) + strlen(page->how) + 40 : 0);
        Cutting cutting = {size - page->max_bytes, page->max_bytes,
                           g_string_assign(path, page->part ? page->part : ""), cuts};
        if (size <= page->max_bytes || !cut_largest(&cutting, shown, page->offset))
            break;
    }
    json_auto_t *parts = json_array();
    const char *part;
    json_t *cut;
    json_object_foreach (cuts, part, cut)
        json_array_append(parts, cut);
    if (json_array_size(parts) > 0)
        json_object_set_new(answer, "left_out", json_pack("{ss sO}", "how", page->how, "parts", parts));
    return answer;
}
