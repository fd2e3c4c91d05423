/* Traces that list their marks one by one: points, bars and maps. */
#include <string.h>

#include "stages/compare/plotly/details.h"
#include "stages/compare/plotly/shares.h"

/* The keys of the array that labels the marks and of the one that measures them. */
typedef struct {
    const char *labels, *values;
} Keys;

static Keys choose_keys(const Trace *trace, gboolean sideways)
{
    if (strstr(trace->type, "polar"))
        return (Keys){"theta", "r"};
    return sideways ? (Keys){"y", "x"} : (Keys){"x", "y"};
}

static size_t count_points(const Trace *trace, const Axis *axis, const json_t *values)
{
    const json_t *inner = json_array_get(axis->array, 0);
    size_t labels = json_array_size(json_is_array(inner) ? inner : axis->array);
    if (report_is_full(trace->report))
        return 0;
    return !values ? labels : !axis->array ? json_array_size(values) : MIN(labels, json_array_size(values));
}

static void note_direction(Series *series)
{
    gboolean rises = FALSE, falls = FALSE;
    for (guint i = 1; i < series->marks->len; i++) {
        double step =
            mark_at(series->marks, i)->label.position - mark_at(series->marks, i - 1)->label.position;
        rises |= step > 0;
        falls |= step < 0;
    }
    series->is_line = TRUE;
    series->doubles_back = rises && falls;
}

/* The last point of a radar's ring is its first again. A step line shows only where each step ends. */
static gboolean only_shapes_line(const Trace *trace, const Axis *axis, const json_t *values, size_t index)
{
    if (!axis->array || !strstr(json_text_or(trace->json, "mode", "lines"), "lines"))
        return FALSE;
    const json_t *label = json_array_get(axis->array, index);
    if (strstr(trace->type, "polar"))
        return index > 0 && index + 1 == json_array_size(values) &&
               json_equal(label, json_array_get(axis->array, 0)) &&
               json_equal(json_array_get(values, index), json_array_get(values, 0));
    return json_equal(label, json_array_get(axis->array, index + 1)) &&
           g_strcmp0(json_string_value(member(trace->json, "line.shape")), "hv") == 0;
}

static const char *axis_title(const Trace *trace, char direction)
{
    return report_keep(trace->report, title_of(layout_axis(trace->layout, trace->json, direction)));
}

void read_points(Trace *trace)
{
    const json_t *y = trace_array(trace, "y");
    Keys keys = choose_keys(trace, holds_numbers(trace_array(trace, "x")) && !holds_numbers(y));
    if (holds_numbers(trace_array(trace, "x")) && holds_numbers(y)) {
        trace->block->x_title = axis_title(trace, 'x');
        trace->block->y_title = axis_title(trace, 'y');
    }
    const json_t *values = trace_array(trace, keys.values);
    g_auto(Axis) axis = axis_open(trace, keys.labels);
    g_autoptr(Details) details = details_new(trace);
    Draft draft;
    for (size_t i = 0, count = count_points(trace, &axis, values); i < count; i++) {
        draft_start(&draft, axis_label(&axis, i));
        draft.mark.ticked = axis.ticks != NULL;
        draft_add(trace, &draft, value_of_json(trace->report, "value", json_array_get(values, i)));
        if ((values && !draft.mark.count) || g_str_equal(draft.mark.label.text, LABEL_MISSING) ||
            only_shapes_line(trace, &axis, values, i))
            continue;
        details_add(details, &draft, i);
        draft_finish(trace, &draft, NULL);
    }
    if (strstr(json_text_or(trace->json, "mode", "lines"), "lines") && !trace_says(trace, "fill", "toself"))
        note_direction(trace->series);
}

/* A waterfall's "total" bar shows the running sum, whatever its own value. */
static Value waterfall_step(const Trace *trace, size_t index, Value value, double *running)
{
    const char *measure = json_string_value(json_array_get(trace_array(trace, "measure"), index));
    if (measure && *measure == 't')
        return value_of_number("total", *running);
    if (measure && *measure == 'a') {
        value.name = "total";
        *running = 0;
    }
    *running += isnan(value.number) ? 0 : value.number;
    return value;
}

static void add_funnel_shares(Trace *trace, Draft *draft, const json_t *values, size_t index, double total)
{
    const Share shares[] = {
        {"percent initial", "%{percentInitial", number_of_json(json_array_get(values, 0))},
        {"percent previous", "%{percentPrevious", number_of_json(json_array_get(values, MAX(index, 1) - 1))},
        {"percent total", "%{percentTotal", total}};
    shares_add(trace, draft, shares, G_N_ELEMENTS(shares));
}

static gboolean bars_lie_sideways(const Trace *trace)
{
    if (json_text(trace->json, "orientation"))
        return trace_says(trace, "orientation", "h");
    gboolean has_x = trace_array(trace, "x") != NULL, has_y = trace_array(trace, "y") != NULL;
    return has_x && (!has_y || g_str_equal(trace->type, "funnel"));
}

/* Bars of one trace that share a label are stacked, and read as one. */
void read_bars(Trace *trace)
{
    Keys keys = choose_keys(trace, bars_lie_sideways(trace));
    const json_t *values = trace_array(trace, keys.values), *base = json_object_get(trace->json, "base");
    gboolean waterfall = g_str_equal(trace->type, "waterfall");
    gboolean stacked = !base && !waterfall && g_strcmp0(json_text(trace->layout, "barmode"), "overlay") != 0;
    g_autoptr(GHashTable) sums = stacked ? sums_new() : NULL;
    g_auto(Axis) axis = axis_open(trace, keys.labels);
    g_autoptr(Details) details = details_new(trace);
    gboolean funnel = g_str_equal(trace->type, "funnel");
    double running = 0, total = funnel ? sum_of(values) : NAN;
    Draft draft;
    for (size_t i = 0, count = count_points(trace, &axis, values); i < count; i++) {
        Value value = value_of_json(trace->report, "value", json_array_get(values, i));
        draft_start(&draft, axis_label(&axis, i));
        draft.mark.ticked = axis.ticks != NULL;
        draft_add(trace, &draft, waterfall ? waterfall_step(trace, i, value, &running) : value);
        if (!draft.mark.count)
            continue;
        Value start =
            value_of_json(trace->report, "base", json_is_array(base) ? json_array_get(base, i) : base);
        start.optional = start.number == 0;
        draft_add(trace, &draft, start);
        if (funnel)
            add_funnel_shares(trace, &draft, values, i, total);
        details_add(details, &draft, i);
        draft_finish(trace, &draft, sums);
    }
}

/* FALSE when the point has no coordinates. */
static gboolean start_at_coordinates(Trace *trace, Draft *draft, size_t index)
{
    Label latitude = label_of_json(trace->report, json_array_get(trace_array(trace, "lat"), index));
    Label longitude = label_of_json(trace->report, json_array_get(trace_array(trace, "lon"), index));
    draft_start(draft, label_join(trace->report, latitude.text, ", ", longitude.text));
    draft->mark.label.position = longitude.position;
    draft->mark.on_map = TRUE;
    draft_add(trace, draft, (Value){.name = "latitude", .number = latitude.position, .degrees = TRUE});
    return !isnan(latitude.position) && !isnan(longitude.position);
}

void read_map(Trace *trace)
{
    const json_t *places = trace_array(trace, "locations"), *values = trace_array(trace, "z");
    size_t count = json_array_size(places ? places : trace_array(trace, "lat"));
    /* Plotly Express gives each colour of a choropleth its own trace, with a z of 1. */
    gboolean by_colour = json_is_false(json_object_get(trace->json, "showscale")) && *trace->series->name;
    g_autoptr(Details) details = details_new(trace);
    Draft draft;
    for (size_t i = 0; i < count && !report_is_full(trace->report); i++) {
        if (places)
            draft_start(&draft, label_of_json(trace->report, json_array_get(places, i)));
        else if (!start_at_coordinates(trace, &draft, i))
            continue;
        Value value = value_of_json(trace->report, "value", json_array_get(values, i));
        if (values && value_is_missing(&value))
            continue;
        value.optional = by_colour && value.number == 1;
        draft_add(trace, &draft, value);
        details_add(details, &draft, i);
        draft_finish(trace, &draft, NULL);
    }
}
