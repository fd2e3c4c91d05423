/* Sample order: sorts the samples of a histogram, a box or a violin, and the cells of a heatmap that is given
 * as three columns.
 *
 * Sound because plotly.js draws only what it works out from them (bins, quartiles, a density), and sorts them
 * itself before it draws a box's points or a heatmap's cells. It stops at an axis of unknown kind, at a box
 * that is given its quartiles, and at a histogram with further arrays, which belong to its bins. Equal
 * samples keep their order. */
#include "report/normal/normal.h"

#include "report/normal/points.h"

void normal_sample_order(Chart *chart, json_t *trace)
{
    const json_t *keys[3] = {0}, **next = keys;
    const char *first = trace_position_letter(chart, trace);
    for (const char *const *letter = (const char *const[]){first, other_letter(first), NULL}; *letter;
         letter++) {
        if (!json_object_get(trace, *letter))
            continue;
        if (!trace_axis(chart, trace, *letter)->kind)
            return;
        *next++ = json_object_get(trace, *letter);
    }
    g_autoptr(Points) points = points_new(trace, json_object_get(trace, "x") ? "x" : "y");
    if (points && (word_in(trace_type(trace), "box violin") || points_have_only(points, "x y z")))
        points_sort(points, keys);
}

void normal_cell_order(Chart *chart, json_t *trace)
{
    const json_t *cells = json_object_get(trace, "z");
    for (size_t i = 0; i < json_array_size(cells); i++)
        if (json_is_array(json_array_get(cells, i)))
            return;
    if (json_is_array(cells) && json_is_array(json_object_get(trace, "x")) &&
        json_is_array(json_object_get(trace, "y")))
        normal_sample_order(chart, trace);
}
