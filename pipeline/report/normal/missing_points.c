/* Missing points: drops the points of a box, a violin or a trace of markers that have no value.
 *
 * Sound because plotly.js draws nothing for them. Such a point can still stretch an
 * axis or name a category, so it stops at one whose other coordinate no drawn point covers, and at markers
 * with a look each, whose scale it can stretch. */
#include "report/normal/normal.h"

#include "report/normal/points.h"

typedef struct {
    const json_t *values; /* may be NULL */
    const json_t *lowest, *highest;
    GHashTable *labels; /* those of the drawn points, where lying between two is not enough; else NULL */
} Coordinate;

static gboolean is_missing(const Coordinate *coordinate, guint point)
{
    return json_is_null(json_array_get(coordinate->values, point));
}

static void note_drawn(Coordinate *coordinate, guint point)
{
    const json_t *value = json_array_get(coordinate->values, point);
    if (value && coordinate->labels)
        g_hash_table_add(coordinate->labels, entry_label(value));
    if (!coordinate->lowest || entries_order(value, coordinate->lowest) < 0)
        coordinate->lowest = value;
    if (!coordinate->highest || entries_order(value, coordinate->highest) > 0)
        coordinate->highest = value;
}

static gboolean is_covered(const Coordinate *coordinate, guint point)
{
    const json_t *value = json_array_get(coordinate->values, point);
    if (!value || json_is_null(value))
        return TRUE;
    g_autofree char *label = coordinate->labels ? entry_label(value) : NULL;
    return label ? g_hash_table_contains(coordinate->labels, label)
                 : entries_order(value, coordinate->lowest) >= 0 &&
                       entries_order(value, coordinate->highest) <= 0;
}

void normal_missing_points(Chart *chart, json_t *trace)
{
    gboolean is_box = word_in(trace_type(trace), "box violin");
    g_autoptr(Points) points = points_new(trace, json_object_get(trace, "x") ? "x" : "y");
    if (!points || !points_have_only(points, "x y text hovertext customdata") ||
        !(is_box ||
          (draws_points_alone(chart, trace) && json_object_get(trace, "x") && json_object_get(trace, "y"))))
        return;
    g_autoptr(GHashTable) across = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          up = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Coordinate both[2];
    for (int i = 0; i < 2; i++) {
        const char *letter = i ? "y" : "x";
        AxisKind kind = trace_axis(chart, trace, letter)->kind;
        gboolean exact =
            kind == AXIS_CATEGORY || (is_box && g_str_equal(letter, trace_position_letter(chart, trace)));
        both[i] = (Coordinate){.values = json_object_get(trace, letter),
                               .labels = !exact ? NULL
                                         : i    ? up
                                                : across};
        if (both[i].values && !kind)
            return;
    }
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint point = 0; point < points->count; point++)
        if (!is_missing(&both[0], point) && !is_missing(&both[1], point)) {
            note_drawn(&both[0], point);
            note_drawn(&both[1], point);
        }
    for (guint point = 0; point < points->count; point++)
        if (!(is_missing(&both[0], point) || is_missing(&both[1], point)) || !is_covered(&both[0], point) ||
            !is_covered(&both[1], point))
            g_array_append_val(kept, point);
    if (kept->len < points->count)
        points_keep(points, kept);
}
