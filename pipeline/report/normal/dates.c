/* Dates: gives each date on a date axis one spelling, so that 2013-01-01 equals 2013-01-01T00:00:00.
 *
 * Sound because plotly.js turns such a value into a moment, and prints ticks and hover labels from that. It
 * stops at category axes, text and customdata, which show the spelling, and at a figure whose buttons can
 * change an axis's type. A date that is given in milliseconds becomes text, which no tolerance reaches. */
#include "report/normal/normal.h"

#include <string.h>

#include "report/normal/date_text.h"

/* A smaller number on a date axis is more likely a bar's length, which may be noisy. */
static const double EARLIEST_MILLISECONDS = 1e11;

static json_t *respelled(json_t *value)
{
    char date[DATE_SIZE];
    if (json_is_array(value)) {
        json_t *dates = json_array(), *item;
        size_t i;
        json_array_foreach (value, i, item)
            json_array_append_new(dates, respelled(item));
        return dates;
    }
    if (g_strcmp0(json_string_value(value), "NaT") == 0)
        return json_null();
    if (json_is_number(value) && json_number_value(value) >= EARLIEST_MILLISECONDS)
        return json_sprintf("%.17g ms", json_number_value(value));
    return json_is_string(value) && date_respell(json_string_value(value), date) ? json_string(date)
                                                                                 : json_incref(value);
}

static void respell_members(json_t *object, const char *keys)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        if (word_in(key, keys))
            json_object_set_new(object, key, respelled(value));
}

/* `model` is the trace that says which axes it is on. */
static void respell_trace(Chart *chart, json_t *trace, const json_t *model)
{
    for (const char *const *letter = (const char *const[]){"x", "y", NULL}; *letter; letter++) {
        const Axis *axis = trace_axis(chart, model, *letter);
        if (axis->kind != AXIS_DATE || !is_cartesian(model))
            continue;
        respell_members(trace, *letter);
        if (g_str_equal(trace_type(model), "bar") &&
            !strstr(trace_text(chart, model, "texttemplate", ""), "base") &&
            !g_str_equal(*letter, trace_position_letter(chart, model)))
            respell_members(trace, "base");
        respell_members(json_object_get(chart->figure->layout, axis->name), "range tickvals tick0");
    }
}

/* Shapes and annotations. */
static void respell_items(Chart *chart, json_t *items)
{
    size_t i;
    json_t *item;
    json_array_foreach (items, i, item)
        for (const char *const *letter = (const char *const[]){"x", "y", NULL}; *letter; letter++) {
            const char *id = json_text_or(item, **letter == 'x' ? "xref" : "yref", *letter);
            if (*id == **letter && !strchr(id, ' ') && chart_axis(chart, id)->kind == AXIS_DATE)
                respell_members(item, **letter == 'x' ? "x x0 x1" : "y y0 y1");
        }
}

static gboolean may_make_categories(const json_t *controls)
{
    g_autofree char *text = controls ? json_line(controls) : NULL;
    return text && (strstr(text, "category\"") || strstr(text, "\"-\""));
}

void normal_dates(Chart *chart)
{
    const Figure *figure = chart->figure;
    if (may_make_categories(chart_layout(chart, "updatemenus")) ||
        may_make_categories(chart_layout(chart, "sliders")))
        return;
    size_t i, j;
    json_t *trace, *frame;
    json_array_foreach (figure->frames, i, frame)
        if (may_make_categories(json_object_get(frame, "layout")))
            return;
    json_array_foreach (figure->traces, i, trace)
        respell_trace(chart, trace, trace);
    json_array_foreach (figure->frames, i, frame)
        json_array_foreach (json_object_get(frame, "traces") ? NULL : json_object_get(frame, "data"), j,
                            trace)
            respell_trace(chart, trace, json_array_get(figure->traces, j));
    respell_items(chart, json_object_get(figure->layout, "shapes"));
    respell_items(chart, json_object_get(figure->layout, "annotations"));
}
