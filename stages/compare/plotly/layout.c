#include "stages/compare/plotly/layout.h"

#include <string.h>

#include "stages/compare/plotly/trace.h"

static const double NEAR = 0.011;

json_t *member(const json_t *object, const char *path)
{
    for (const char *dot; object && (dot = strchr(path, '.')); path = dot + 1)
        object = json_object_getn(object, path, (size_t)(dot - path));
    return json_object_get(object, path);
}

const char *title_of(const json_t *object)
{
    return json_text_or(object, "title", json_text_or(json_object_get(object, "title"), "text", ""));
}

/* "y2" is set up under "yaxis2". */
static const json_t *axis_named(const json_t *layout, const char *name)
{
    if (!*name || (guchar)*name >= 0x80)
        return NULL;
    g_autofree char *key = g_strdup_printf("%caxis%s", name[0], g_str_equal(name + 1, "1") ? "" : name + 1);
    return json_object_get(layout, key);
}

const json_t *layout_axis(const json_t *layout, const json_t *trace, char direction)
{
    return axis_named(layout, direction == 'x' ? json_text_or(trace, "xaxis", "x")
                                               : json_text_or(trace, "yaxis", "y"));
}

gboolean layout_has_overlay(const json_t *layout)
{
    return member(layout, "yaxis2.overlaying") || member(layout, "xaxis2.overlaying");
}

static void read_range(const json_t *range, double *from, double *to)
{
    *from = json_number_value(json_array_get(range, 0));
    *to = json_array_size(range) == 2 ? json_number_value(json_array_get(range, 1)) : 1;
}

static const json_t *axis_domain(const json_t *layout, const json_t *trace, char direction)
{
    const json_t *axis = layout_axis(layout, trace, direction);
    if (json_text(axis, "overlaying"))
        axis = axis_named(layout, json_text(axis, "overlaying"));
    return json_object_get(axis, "domain");
}

Area layout_area(const json_t *layout, const json_t *trace)
{
    const char *subplot =
        json_text_or(trace, "subplot", json_text_or(trace, "geo", json_text(trace, "scene")));
    const json_t *domain = json_object_get(subplot ? json_object_get(layout, subplot) : trace, "domain");
    Area area;
    read_range(domain ? json_object_get(domain, "x") : axis_domain(layout, trace, 'x'), &area.left,
               &area.right);
    read_range(domain ? json_object_get(domain, "y") : axis_domain(layout, trace, 'y'), &area.bottom,
               &area.top);
    return area;
}

static gboolean is_on_paper(const json_t *annotation)
{
    return g_str_equal(json_text_or(annotation, "xref", ""), "paper") &&
           g_str_equal(json_text_or(annotation, "yref", ""), "paper") && json_text(annotation, "text");
}

static void append_title(Report *report, GString *title, const json_t *annotation)
{
    const char *text = json_text(annotation, "text");
    if (!text)
        return;
    size_t key = strcspn(text, "=(<>");
    text += text[key] == '=' ? key + 1 : 0;
    g_string_append_printf(title, "%s%s", title->len ? ", " : "", label_of_text(report->strings, text).text);
}

char *layout_panel_title(Report *report, const json_t *layout, Area area)
{
    const json_t *above = NULL, *beside = NULL;
    size_t i;
    json_t *annotation;
    json_array_foreach (json_object_get(layout, "annotations"), i, annotation) {
        double x = json_double(annotation, "x"), y = json_double(annotation, "y");
        if (!is_on_paper(annotation))
            continue;
        if (json_double(annotation, "textangle") == 90) {
            if (x > area.right - NEAR && fabs(y - (area.bottom + area.top) / 2) < NEAR)
                beside = annotation;
        } else if (x > area.left - NEAR && x < area.right && y > area.top - NEAR &&
                   (!above || y < json_double(above, "y"))) {
            above = annotation;
        }
    }
    GString *title = g_string_new(NULL);
    append_title(report, title, above);
    append_title(report, title, beside);
    return g_string_free(title, FALSE);
}

static gboolean is_bare_number(const char *text, Value *value)
{
    size_t length = number_scan(text, value);
    return length && !text[length];
}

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

void layout_read_text(Report *report, const json_t *layout)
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

/* How high a note floats is style, so only its labels count, or its x when it has none. */
static void read_pointer(Report *report, Series *series, const json_t *annotation)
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
                       .optional = TRUE});
}

void layout_read_guides(Report *report, const json_t *layout, Block *guides)
{
    Series *series = series_new("");
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(layout, "shapes"), i, item)
        read_shape(report, series, item);
    json_array_foreach (json_object_get(layout, "annotations"), i, item)
        if (is_on_data(item))
            read_pointer(report, series, item);
    block_adopt(guides, series);
}
