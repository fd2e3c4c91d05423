#include "stages/compare/plotly/figure.h"

#include <string.h>

#include "stages/compare/plotly/notes.h"
#include "stages/compare/plotly/trace.h"

enum {
    MOST_PANELS = 64
};

static const struct {
    const char *types; /* with a space around each */
    void (*read)(Trace *);
    gboolean alone; /* it shares its panel with no other trace */
} READERS[] = {
    {" scatter scattergl scatterpolar scatterpolargl ", read_points, FALSE},
    {" bar barpolar funnel waterfall ", read_bars, FALSE},
    {" choropleth choroplethmap choroplethmapbox scattergeo scattermap scattermapbox densitymap "
     "densitymapbox ",
     read_map, FALSE},
    {" heatmap heatmapgl contour surface ", read_grid, FALSE},
    {" histogram histogram2d histogram2dcontour ", read_histogram, FALSE},
    {" box violin ", read_boxes, FALSE},
    {" pie funnelarea ", read_slices, TRUE},
    {" treemap sunburst icicle ", read_tree, TRUE},
    {" sankey ", read_flows, TRUE},
    {" parcats ", read_paths, TRUE},
    {" indicator ", read_indicator, TRUE},
    {" table ", read_cells, TRUE},
    {"", read_arrays, FALSE},
};

/* One state of a figure: as first drawn, in a frame of its animation, or after one of its buttons. */
typedef struct {
    Report *report;
    const json_t *layout, *traces;
    const char *title, *name;
    GHashTable *panels, *shared_bins;
    GHashTable *legend; /* the legend groups that have an entry so far */
} Frame;

static size_t find_reader(const char *type)
{
    g_autofree char *spaced = g_strconcat(" ", type, " ", NULL);
    size_t i = 0;
    while (*READERS[i].types && !strstr(READERS[i].types, spaced))
        i++;
    return i;
}

static const char *plain(Report *report, const char *text)
{
    return label_of_text(report->strings, text).text;
}

/* What a trace measures, by the title of the axis that its values run along. */
static const char *value_title(const Frame *frame, const json_t *json)
{
    gboolean sideways = g_strcmp0(json_text(json, "orientation"), "h") == 0;
    return plain(frame->report, title_of(layout_axis(frame->layout, json, sideways ? 'x' : 'y')));
}

/* The name of a trace that has its axes to itself stands in for its panel's title. Else "". */
static const char *sole_name(const Frame *frame, const json_t *json)
{
    size_t i;
    json_t *other;
    json_array_foreach (frame->traces, i, other)
        if (i >= MOST_PANELS || (other != json && layout_axis(frame->layout, other, 'y') ==
                                                      layout_axis(frame->layout, json, 'y')))
            return "";
    return plain(frame->report, json_text_or(json, "name", ""));
}

static Block *find_panel(Frame *frame, const json_t *json, gboolean alone)
{
    Area area = layout_area(frame->layout, json);
    g_autofree char *key = g_strdup_printf("%g %g %g %g", area.left, area.right, area.bottom, area.top);
    Block *block = alone ? NULL : g_hash_table_lookup(frame->panels, key);
    if (block)
        return block;
    gboolean whole = area.right - area.left > 0.9 && area.top - area.bottom > 0.9;
    g_autofree char *above = whole ? g_strdup("") : layout_panel_title(frame->report, frame->layout, area);
    frame->report->values += (guint)json_array_size(json_object_get(frame->layout, "annotations")) / 16;
    const char *own = alone ? plain(frame->report, title_of(json)) : "";
    const char *title = *own     ? own
                        : *above ? above
                        : alone  ? plain(frame->report, json_text_or(json, "name", ""))
                                 : "";
    g_autofree char *panel = g_strconcat(title, *title && *frame->name ? ", " : "", frame->name, NULL);
    const char *measured = whole || *title || alone    ? ""
                           : *value_title(frame, json) ? value_title(frame, json)
                                                       : sole_name(frame, json);
    g_autofree char *figure =
        g_strconcat(frame->title, *frame->title && *measured ? " / " : "", measured, NULL);
    block = report_add_block(frame->report, BLOCK_CHART,
                             *figure || *panel ? figure : value_title(frame, json), panel);
    if (!alone)
        g_hash_table_insert(frame->panels, g_steal_pointer(&key), block);
    return block;
}

/* A trace for each bar, named after it, is a way of colouring one series. */
static gboolean repeats_labels(const Series *series)
{
    for (guint i = 0; i < series->marks->len; i++)
        if (!g_str_equal(mark_at(series->marks, i)->label.text, series->name))
            return FALSE;
    return TRUE;
}

/* Facets repeat a series in each panel, under one entry. */
static gboolean is_in_legend(Frame *frame, const json_t *json)
{
    const char *group = json_text_or(json, "legendgroup", "");
    if (json_is_false(json_object_get(frame->layout, "showlegend")))
        return FALSE;
    if (json_is_false(json_object_get(json, "showlegend")))
        return *group && g_hash_table_contains(frame->legend, group);
    g_hash_table_add(frame->legend, (gpointer)group);
    return json_array_size(frame->traces) > 1 || json_flag(json, "showlegend");
}

/* A script may hand one long array to any number of traces, and it takes time even if it draws nothing. */
static void charge_for_arrays(Report *report, const json_t *json)
{
    const char *key;
    json_t *item;
    json_object_foreach ((json_t *)json, key, item)
        report->values += (guint)(json_array_size(item) / 16);
}

static void read_trace(Frame *frame, const json_t *json, size_t index)
{
    const char *type = json_text_or(json, "type", "scatter");
    size_t reader = find_reader(type);
    const json_t *name = READERS[reader].alone ? NULL : json_object_get(json, "name");
    Series *series = series_new(name ? label_of_json(frame->report, name).text : "");
    series->unlisted = !is_in_legend(frame, json);
    Trace trace = {frame->report,
                   json,
                   frame->layout,
                   frame->traces,
                   index,
                   type,
                   find_panel(frame, json, READERS[reader].alone),
                   series,
                   frame->shared_bins};
    READERS[reader].read(&trace);
    charge_for_arrays(frame->report, json);
    charge_for_arrays(frame->report, json_object_get(json, "marker"));
    /* Plotly Express numbers its heatmaps. */
    if (repeats_labels(series) || (trace.block->is_grid && number_of_text(series->name) == (double)index))
        series->name = "";
    if (!*series->name && layout_has_overlay(frame->layout)) {
        series->name = value_title(frame, json);
        series->unlisted = TRUE;
    }
    block_adopt(trace.block, series);
    add_marked_up(frame->report, title_of(json), FALSE);
}

/* Bars and areas that are drawn as shares of their stack. */
static void normalise(Block *block, double whole)
{
    g_autoptr(GHashTable) totals = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < block->series->len; i++) {
            const GArray *marks = ((const Series *)block->series->pdata[i])->marks;
            for (guint j = 0; j < marks->len; j++) {
                Mark *mark = mark_at(marks, j);
                double *total = g_hash_table_lookup(totals, mark->label.text);
                if (!total)
                    g_hash_table_insert(totals, (gpointer)mark->label.text, total = g_new0(double, 1));
                if (pass == 0 && !isnan(mark_number(mark)))
                    *total += fabs(mark_number(mark));
                else if (*total > 0 && mark->count)
                    mark->values[0].number *= whole / *total;
            }
        }
    }
}

static void read_frame(Report *report, const json_t *layout, const json_t *traces, const char *title,
                       const char *name)
{
    g_autoptr(GHashTable) panels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared_bins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) legend = g_hash_table_new(g_str_hash, g_str_equal);
    Frame frame = {report, layout, traces, title, name, panels, shared_bins, legend};
    gboolean switchable = json_object_get(layout, "updatemenus") || json_object_get(layout, "sliders");
    const char *norm = json_text_or(layout, "barnorm", "");
    guint first = report->blocks->len;
    size_t i;
    json_t *trace;
    json_array_foreach (traces, i, trace) {
        norm = json_text_or(trace, "groupnorm", norm);
        if (++report->values < REPORT_VALUES && json_is_object(trace) &&
            (switchable || !json_is_false(json_object_get(trace, "visible"))))
            read_trace(&frame, trace, i);
    }
    for (guint block = first; *norm && block < report->blocks->len; block++)
        normalise(report->blocks->pdata[block], g_str_equal(norm, "percent") ? 100 : 1);
}

/* A frame lists only what it changes in each trace. Those that it changes are struck from `still`. */
static json_t *animated_traces(const json_t *traces, const json_t *frame, json_t *still)
{
    json_t *changed = json_array(), *changes;
    size_t i;
    json_array_foreach (json_object_get(frame, "data"), i, changes) {
        const json_t *number = json_array_get(json_object_get(frame, "traces"), i);
        size_t index = number ? (size_t)CLAMP(json_number_value(number), 0, G_MAXINT) : i;
        json_t *base = json_array_get(traces, index),
               *trace = json_is_object(base) ? json_copy(base) : json_object();
        json_object_update(trace, changes);
        json_array_append_new(changed, trace);
        json_array_set_new(still, index, json_null());
    }
    return changed;
}

/* The traces that a button shows, with any data that it puts in them; NULL if it only restyles them. */
static json_t *restyled_traces(const json_t *traces, const json_t *button)
{
    static const char *const DATA[] = {"x",         "y",    "z",          "values", "labels",
                                       "locations", "text", "customdata", NULL};
    const json_t *changes = json_array_get(json_object_get(button, "args"), 0);
    json_auto_t *changed = json_array();
    gboolean any = FALSE;
    size_t i;
    json_t *base;
    json_array_foreach (traces, i, base) {
        const json_t *visible = json_array_get(json_object_get(changes, "visible"), i);
        if (visible && !json_is_true(visible)) {
            any = TRUE;
            continue;
        }
        json_t *trace = json_copy(base);
        for (const char *const *key = DATA; *key; key++) {
            const json_t *each = json_object_get(changes, *key);
            json_t *array = json_array_get(each, i % MAX(json_array_size(each), 1));
            any |= json_is_array(array) && json_object_set(trace, *key, array) == 0;
        }
        json_array_append_new(changed, trace);
    }
    return any ? g_steal_pointer(&changed) : NULL;
}

static void read_buttons(Report *report, const json_t *figure, const json_t *buttons, const char *title)
{
    size_t i;
    json_t *button;
    json_array_foreach (buttons, i, button) {
        const json_t *all = json_object_get(figure, "data");
        report->values += (guint)json_array_size(all) / 16 + 1;
        json_auto_t *traces = report_is_full(report) ? NULL : restyled_traces(all, button);
        const json_t *layout = json_array_get(json_object_get(button, "args"), 1);
        add_marked_up(report, json_text_or(layout, "title.text", title_of(layout)), FALSE);
        if (traces)
            read_frame(report, json_object_get(figure, "layout"), traces, title,
                       plain(report, json_text_or(button, "label", "")));
    }
}

void figure_read(Report *report, const json_t *figure, const char *heading)
{
    const json_t *layout = json_object_get(figure, "layout");
    json_t *traces = json_object_get(figure, "data"), *item;
    if (report_is_full(report))
        return;
    report->figures++;
    const char *title = *title_of(layout) ? plain(report, title_of(layout)) : heading;
    notes_read_text(report, layout);
    json_auto_t *still = json_copy(traces);
    size_t i;
    json_array_foreach (json_object_get(figure, "frames"), i, item) {
        json_auto_t *changed = report_is_full(report) ? NULL : animated_traces(traces, item, still);
        read_frame(report, layout, changed, title, label_of_json(report, json_object_get(item, "name")).text);
        notes_read_text(report, json_object_get(item, "layout"));
    }
    read_frame(report, layout, still, title, "");
    json_array_foreach (json_object_get(layout, "updatemenus"), i, item)
        read_buttons(report, figure, json_object_get(item, "buttons"), title);
    json_array_foreach (json_object_get(layout, "sliders"), i, item)
        read_buttons(report, figure, json_object_get(item, "steps"), title);
    notes_read_guides(report, layout, report_add_block(report, BLOCK_GUIDES, title, ""));
}
