#include "report/normal/chart.h"

#include <string.h>

#include "report/normal/date_text.h"

enum {
    MAX_MATCHES = 100
};

static void axis_free(gpointer data)
{
    Axis *axis = data;
    json_decref(axis->categories);
    g_free(axis->name);
    g_free(axis->leader);
    g_ptr_array_unref(axis->traces);
    g_free(axis);
}

Chart *chart_new(const Figure *figure)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){figure, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, axis_free), FALSE};
    for (size_t i = 0; i < json_array_size(figure->traces); i++)
        chart->fills_to_next |=
            g_str_has_prefix(trace_text(chart, json_array_get(figure->traces, i), "fill", ""), "tonext");
    return chart;
}

void chart_free(Chart *chart)
{
    g_hash_table_unref(chart->axes);
    g_free(chart);
}

static json_t *member(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return path[length] ? member(value, path + length + 1) : json_is_null(value) ? NULL : value;
}

json_t *chart_layout(const Chart *chart, const char *path)
{
    json_t *own = member(chart->figure->layout, path);
    return own ? own : member(member(chart->figure->layout, "template.layout"), path);
}

json_t *axis_attribute(const Chart *chart, const char *axis, const char *key)
{
    json_t *own = member(json_object_get(chart->figure->layout, axis), key);
    const json_t *template = member(chart->figure->layout, "template.layout");
    /* A template's "xaxis" serves each x axis that it does not name. */
    const json_t *named = json_object_get(template, axis);
    return own ? own : member(named ? named : json_object_getn(template, axis, strlen("xaxis")), key);
}

json_t *trace_attribute(const Chart *chart, const json_t *trace, const char *path)
{
    json_t *value = member(trace, path), *model;
    size_t i;
    /* Traces take a template's entries in turn. With several, any of them may be this trace's. */
    json_array_foreach (json_object_get(member(chart->figure->layout, "template.data"), trace_type(trace)), i,
                        model)
        value = value ? value : member(model, path);
    return value;
}

const char *trace_text(const Chart *chart, const json_t *trace, const char *path, const char *unset)
{
    const json_t *value = trace_attribute(chart, trace, path);
    return !value ? unset : json_is_string(value) ? json_string_value(value) : "?";
}

gboolean draws_points_alone(const Chart *chart, const json_t *trace)
{
    static const char *const ORDERED[] = {
        "stackgroup", "marker.maxdisplayed", "marker.angleref", "xperiod", "yperiod", "cluster"};
    for (size_t i = 0; i < G_N_ELEMENTS(ORDERED); i++)
        if (trace_attribute(chart, trace, ORDERED[i]))
            return FALSE;
    const char *unset = word_in(trace_type(trace), "scatter scattergl") ? "lines" : "markers";
    return word_in(trace_text(chart, trace, "mode", unset), "markers text markers+text text+markers") &&
           g_str_equal(trace_text(chart, trace, "fill", "none"), "none") && !chart->fills_to_next;
}

const char *trace_position_letter(const Chart *chart, const json_t *trace)
{
    const char *lone = g_str_equal(trace_type(trace), "histogram") ? "y" : "x";
    gboolean lies = json_object_get(trace, lone) && !json_object_get(trace, other_letter(lone));
    return g_str_equal(trace_text(chart, trace, "orientation", lies ? "h" : "v"), "h") ? "y" : "x";
}

static char *name_of(const char *id)
{
    return g_strdup_printf("%caxis%s", *id, g_str_equal(id + 1, "1") ? "" : id + 1);
}

static const char *id_on(const json_t *trace, const char *letter)
{
    const char *id = json_text(trace, *letter == 'x' ? "xaxis" : "yaxis");
    return id && *id == *letter ? id : letter;
}

static char *leader_of(const Chart *chart, const char *id)
{
    char *name = name_of(id);
    for (int steps = 0; steps < MAX_MATCHES; steps++) {
        const char *next = json_string_value(axis_attribute(chart, name, "matches"));
        if (!next || *next != *id)
            break;
        g_free(name);
        name = name_of(next);
    }
    return name;
}

/* A bit for each AxisKind that the trace's values suggest. */
static unsigned kinds_in(const json_t *trace, const char *letter, gboolean digits_are_text)
{
    const json_t *values = json_object_get(trace, letter), *value;
    if (!json_is_array(values)) {
        /* Without values a box stands at its name, and most other traces at 0, 1, 2 and so on. */
        if (values || json_object_get(trace, *letter == 'x' ? "x0" : "y0") ||
            word_in(trace_type(trace), "box violin"))
            return 1U << AXIS_UNKNOWN;
        return json_object_get(trace, other_letter(letter)) ? 1U << AXIS_NUMBER : 0;
    }
    unsigned kinds = 0;
    size_t i;
    char date[DATE_SIZE];
    json_array_foreach (values, i, value) {
        const char *text = json_string_value(value);
        if (json_is_null(value) || g_strcmp0(text, "NaT") == 0)
            continue;
        gboolean unsure =
            !text || (!digits_are_text && *text && !text[strspn(text, "0123456789.,+-eE$%#'\" ")]);
        kinds |= 1U << (json_is_number(value)              ? AXIS_NUMBER
                        : text && date_respell(text, date) ? AXIS_DATE
                        : unsure                           ? AXIS_UNKNOWN
                                                           : AXIS_CATEGORY);
    }
    return kinds;
}

static AxisKind kind_of(const char *type, unsigned kinds)
{
    if (g_strcmp0(type, "category") == 0)
        return kinds & (1U << AXIS_UNKNOWN) ? AXIS_UNKNOWN : AXIS_CATEGORY;
    if (g_strcmp0(type, "date") == 0)
        return kinds & ~(1U << AXIS_DATE | 1U << AXIS_NUMBER) ? AXIS_UNKNOWN : AXIS_DATE;
    if (kinds == 1U << AXIS_NUMBER && (!type || word_in(type, "- linear log")))
        return AXIS_NUMBER;
    if (type && !g_str_equal(type, "-"))
        return AXIS_UNKNOWN;
    return kinds == 1U << AXIS_DATE ? AXIS_DATE : kinds == 1U << AXIS_CATEGORY ? AXIS_CATEGORY : AXIS_UNKNOWN;
}

Axis *chart_axis(Chart *chart, const char *id)
{
    g_autofree char *name = name_of(id);
    Axis *axis = g_hash_table_lookup(chart->axes, name);
    if (axis)
        return axis;
    axis = g_new(Axis, 1);
    *axis = (Axis){.letter = *id == 'x' ? "x" : "y",
                   .name = g_steal_pointer(&name),
                   .leader = leader_of(chart, id),
                   .traces = g_ptr_array_new()};
    const char *type = json_string_value(axis_attribute(chart, axis->name, "type"));
    const json_t *own_rule = axis_attribute(chart, axis->name, "autotypenumbers");
    /* Unless told otherwise, as Python's templates do, plotly.js takes strings of digits for numbers. */
    gboolean digits_are_text =
        word_in(type, "category") ||
        word_in(json_string_value(own_rule ? own_rule : chart_layout(chart, "autotypenumbers")), "strict");
    unsigned kinds = 0;
    size_t i;
    json_t *trace;
    json_array_foreach (chart->figure->traces, i, trace) {
        g_autofree char *leader = leader_of(chart, id_on(trace, axis->letter));
        if (!is_cartesian(trace) || !g_str_equal(leader, axis->leader))
            continue;
        g_ptr_array_add(axis->traces, trace);
        kinds |= kinds_in(trace, axis->letter, digits_are_text);
    }
    axis->kind = kind_of(type, kinds);
    g_hash_table_insert(chart->axes, axis->name, axis);
    return axis;
}

Axis *trace_axis(Chart *chart, const json_t *trace, const char *letter)
{
    return chart_axis(chart, id_on(trace, letter));
}
