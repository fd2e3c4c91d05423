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
