#include "stages/compare/plotly/notes.h"

#include <string.h>

#include "stages/compare/plotly/trace.h"

/* Whether a coordinate is in the data's terms, rather than a share of the figure or the panel. */
static gboolean is_on_axis(const json_t *item, const char *reference)
{
    const char *axis = json_text_or(item, reference, "");
    return !g_str_equal(axis, "paper") && !g_str_has_suffix(axis, "domain");
}

static gboolean is_on_data(const json_t *item)
{
    return is_on_axis(item, "xref") && is_on_axis(item, "yref");
}

void notes_read_text(Report *report, const json_t *layout)
{
    add_marked_up(report, title_of(layout), FALSE);
    add_marked_up(report, json_string_value(member(layout, "title.subtitle.text")), FALSE);
    const char *key;
    json_t *item;
    json_object_foreach ((json_t *)layout, key, item)
        if (strstr(key, "axis") || g_str_equal(key, "legend"))
            add_marked_up(report, title_of(item), TRUE);
    size_t i;
    Value value;
    json_array_foreach (json_object_get(layout, "annotations"), i, item) {
        g_autofree char *text = without_markup(json_text_or(item, "text", ""), ' ');
        if (!is_on_data(item) || !is_bare_number(text, &value))
            report_add_sentence(report, text, FALSE);
    }
    json_array_foreach (json_object_get(layout, "shapes"), i, item)
        add_marked_up(report, json_string_value(member(item, "label.text")), FALSE);
    json_array_foreach (json_object_get(layout, "images"), i, item)
        report_add_unread(report, "an image", json_text_or(item, "source", ""));
}

static gboolean is_typed(const Report *report, const Value *value)
{
    return value->text ? wording_has_words(report->wording, value->text, -1)
                       : value->number == 0 || wording_has_number(report->wording, value->number);
}

/* Only a shape that spans its panel one way marks a value. Others are decoration. */
static void read_shape(Report *report, Series *series, const json_t *shape)
{
    gboolean upright = is_on_axis(shape, "xref");
    if (upright == is_on_axis(shape, "yref"))
        return;
    Value values[] = {value_of_json(report, "value", json_object_get(shape, upright ? "x0" : "y0")),
                      value_of_json(report, "end", json_object_get(shape, upright ? "x1" : "y1"))};
    gboolean is_line = values_order(&values[0], &values[1]) == 0;
    series_add(report, series,
               &(Mark){.label = {is_line ? "line" : "band", NAN},
                       .values = values,
                       .count = is_line ? 1 : 2,
                       .optional = is_typed(report, &values[0]) && is_typed(report, &values[1])});
}

/* The first value of each mark that the latest figure draws, sorted. */
static GArray *list_drawn(const Report *report)
{
    GArray *drawn = g_array_new(FALSE, FALSE, sizeof(Value));
    for (guint i = report->blocks->len; i > 0; i--) {
        const Block *block = report->blocks->pdata[i - 1];
        if (block->figure != report->figures)
            break;
        for (guint j = 0; j < block->series->len; j++) {
            const GArray *marks = ((const Series *)block->series->pdata[j])->marks;
            for (guint k = 0; k < marks->len; k++)
                if (!isnan(mark_number(mark_at(marks, k))))
                    g_array_append_vals(drawn, mark_at(marks, k)->values, 1);
        }
    }
    values_sort(drawn);
    return drawn;
}

/* How high a note floats is style, so only its labels count, or its x when it has none. */
static void read_pointer(Report *report, Series *series, const json_t *annotation, const GArray *drawn)
{
    Value x = value_of_json(report, "x", json_object_get(annotation, "x"));
    Value y = value_of_json(report, "y", json_object_get(annotation, "y"));
    Value values[3] = {y.text && !x.text ? y : x, y};
    guint count = x.text && y.text ? 2 : 1;
    values[0].name = "points at";
    g_autofree char *text = without_markup(json_text_or(annotation, "text", ""), ' ');
    gboolean states_number = is_bare_number(text, &values[count]);
    if (states_number)
        values[count++].name = "value";
    else if (json_is_false(json_object_get(annotation, "showarrow")) && !values[0].text)
        return;
    series_add(report, series,
               &(Mark){.label = {states_number ? "figure" : "note", NAN},
                       .values = values,
                       .count = count,
                       .optional = !states_number || is_typed(report, &values[count - 1]) ||
                                   values_find(drawn, &values[count - 1], (Tolerance){0, 0})});
}

void notes_read_guides(Report *report, const json_t *layout, Block *guides)
{
    Series *series = series_new("");
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(layout, "shapes"), i, item)
        read_shape(report, series, item);
    g_autoptr(GArray) drawn = NULL;
    json_array_foreach (json_object_get(layout, "annotations"), i, item) {
        if (!is_on_data(item))
            continue;
        drawn = drawn ? drawn : list_drawn(report);
        read_pointer(report, series, item, drawn);
    }
    block_adopt(guides, series);
}
