/* Reads a Plotly figure: names its panels and series, hands each trace to its reader, and reads the layout's
 * text and reference lines. */
#include <string.h>

#include "report/facts/trace.h"

static const double NEAR = 0.011;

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
    {" indicator ", read_indicator, TRUE},
    {" table ", read_cells, TRUE},
    {"", read_arrays, FALSE},
};

/* One state of a figure: as first drawn, in a frame of its animation, or after one of its buttons. */
typedef struct {
    Page *page;
    const json_t *layout, *traces;
    const char *title, *name;
    GHashTable *panels; /* of Section, by area */
    GHashTable *shared_bins;
} Frame;

/* In shares of the figure's width and height. */
typedef struct {
    double left, right, bottom, top;
} Area;

static const char *plain(Page *page, const char *text)
{
    return page->budget > 0 && page_spend(page, strlen(text)) ? label_of_text(page->strings, text).text : "";
}

static void add_text(Page *page, const char *text, gboolean is_axis_title)
{
    if (!text || page->budget <= 0 || !page_spend(page, strlen(text)))
        return;
    g_autofree char *bare = without_markup(text, ' ');
    page_add_sentence(page, bare, is_axis_title);
}

static void read_range(const Frame *frame, const json_t *json, const char *direction, double *from,
                       double *to)
{
    const char *subplot = json_text_or(json, "subplot", json_text_or(json, "geo", json_text(json, "scene")));
    const json_t *domain =
        json_object_get(subplot ? json_object_get(frame->layout, subplot) : json, "domain");
    const json_t *axis = layout_axis(frame->layout, json, *direction);
    json_auto_t *under =
        json_pack("{sO*}", *direction == 'x' ? "xaxis" : "yaxis", json_object_get(axis, "overlaying"));
    axis = json_object_size(under) ? layout_axis(frame->layout, under, *direction) : axis;
    const json_t *range = domain ? json_object_get(domain, direction) : json_object_get(axis, "domain");
    *from = json_number_value(json_array_get(range, 0));
    *to = json_array_size(range) == 2 ? json_number_value(json_array_get(range, 1)) : 1;
}

/* Plotly Express writes "origin=EWR". */
static const char *facet_name(Page *page, const json_t *annotation)
{
    const char *text = page->budget > 0 ? json_text_or(annotation, "text", "") : "";
    size_t key = strcspn(text, "=(<>");
    return plain(page, text[key] == '=' ? text + key + 1 : text);
}

static const char *join_names(Page *page, const char *first, const char *separator, const char *second)
{
    return page_join(page, first, *first && *second ? separator : "", second);
}

/* A subplot's title is an annotation above it, and a row of facets has one at its right. */
static const char *panel_title(const Frame *frame, Area area)
{
    const json_t *above = NULL, *beside = NULL, *note;
    for (size_t i = 0; (note = json_array_get(json_object_get(frame->layout, "annotations"), i)) &&
                       page_spend(frame->page, ITEM_COST);
         i++) {
        double x = json_double(note, "x"), y = json_double(note, "y");
        if (g_strcmp0(json_text(note, "xref"), "paper") != 0 ||
            g_strcmp0(json_text(note, "yref"), "paper") != 0)
            continue;
        if (json_double(note, "textangle") == 90)
            beside = x > area.right - NEAR && fabs(y - (area.bottom + area.top) / 2) < NEAR ? note : beside;
        else if (x > area.left - NEAR && x < area.right && y > area.top - NEAR &&
                 (!above || y < json_double(above, "y")))
            above = note;
    }
    return join_names(frame->page, facet_name(frame->page, above), ", ", facet_name(frame->page, beside));
}

/* What a trace measures, by the title of the axis that its values run along. */
static const char *value_title(const Frame *frame, const json_t *json)
{
    gboolean sideways = g_strcmp0(json_text(json, "orientation"), "h") == 0;
    return plain(frame->page, title_of(layout_axis(frame->layout, json, sideways ? 'x' : 'y')));
}

/* The trace's name if no other trace shares its y axis, and otherwise "". It stands in for a panel's
 * title. */
static const char *sole_name(const Frame *frame, const json_t *json)
{
    const json_t *other, *axis = layout_axis(frame->layout, json, 'y');
    for (size_t i = 0; (other = json_array_get(frame->traces, i)); i++)
        if (!page_spend(frame->page, ITEM_COST) ||
            (other != json && layout_axis(frame->layout, other, 'y') == axis))
            return "";
    return plain(frame->page, json_text_or(json, "name", ""));
}

static Section name_panel(const Frame *frame, const json_t *json, Area area, gboolean alone)
{
    Page *page = frame->page;
    gboolean whole = area.right - area.left > 0.9 && area.top - area.bottom > 0.9;
    const char *title = alone ? plain(page, title_of(json)) : "", *measured = "";
    if (!*title && !whole)
        title = panel_title(frame, area);
    if (!*title && alone)
        title = plain(page, json_text_or(json, "name", ""));
    if (!*title && !whole && !alone)
        measured = *value_title(frame, json) ? value_title(frame, json) : sole_name(frame, json);
    const char *panel = join_names(page, measured, " / ", join_names(page, title, ", ", frame->name));
    return (Section){.title = *frame->title || *panel ? frame->title : value_title(frame, json),
                     .panel = panel};
}

static void start_panel(Frame *frame, const json_t *json, gboolean alone)
{
    Area area;
    read_range(frame, json, "x", &area.left, &area.right);
    read_range(frame, json, "y", &area.bottom, &area.top);
    char *key = g_strdup_printf("%g %g %g %g %d", area.left, area.right, area.bottom, area.top, alone);
    const Section *known = alone ? NULL : g_hash_table_lookup(frame->panels, key);
    Section panel = known ? *known : name_panel(frame, json, area, alone);
    g_hash_table_insert(frame->panels, key, g_memdup2(&panel, sizeof panel));
    page_start_section(frame->page, FACT_CHART, panel.title, panel.panel);
}

/* What reading a trace costs from the budget. A script may give one long array to any number of traces, and
 * reading each takes time even if it yields no fact. */
static size_t cost_of(const json_t *json, int depth)
{
    size_t cost = ITEM_COST + json_array_size(json) * 4 + json_string_length(json);
    for (void *at = json_object_iter((json_t *)json); at && depth > 0;
         at = json_object_iter_next((json_t *)json, at))
        cost += cost_of(json_object_iter_value(at), depth - 1);
    return cost;
}

static void read_trace(Frame *frame, const json_t *json, size_t index)
{
    Page *page = frame->page;
    Trace trace = {page,
                   json,
                   frame->layout,
                   frame->traces,
                   index,
                   json_text_or(json, "type", "scatter"),
                   .shared_bins = frame->shared_bins};
    g_autofree char *spaced = g_strconcat(" ", trace.type, " ", NULL);
    size_t reader = 0;
    while (*READERS[reader].types && !strstr(READERS[reader].types, spaced))
        reader++;
    page->key.part++;
    start_panel(frame, json, READERS[reader].alone);
    const json_t *name = READERS[reader].alone ? NULL : json_object_get(json, "name");
    const char *series = page->key.series = name ? label_of_json(page, name).text : "";
    guint first = page->facts->len, alike = first;
    details_find(&trace);
    gboolean sums_up = READERS[reader].read == read_histogram || READERS[reader].read == read_boxes;
    (sums_up && page->reading->keeps_rows ? read_arrays : READERS[reader].read)(&trace);

    /* Drop the series' name where it says nothing: when the trace is a single bar that is named after its
     * label, and when it is a heatmap that Plotly Express has merely numbered. */
    while (alike < page->facts->len && g_str_equal(page_fact(page, alike)->label, series))
        alike++;
    if (alike == page->facts->len || (trace.is_grid && number_of_text(series) == (double)index))
        series = "";
    if (!*series &&
        (json_at(frame->layout, "yaxis2.overlaying") || json_at(frame->layout, "xaxis2.overlaying")))
        series = value_title(frame, json);
    for (guint i = first; i < page->facts->len; i++)
        page_fact(page, i)->series = series;
    add_text(page, title_of(json), FALSE);
}

/* Turns the values of the sections from `first` on into shares of their stack, which is `whole` high. */
static void make_shares(Page *page, guint first, double whole)
{
    g_autoptr(GHashTable) totals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = first; i < page->sections->len; i++) {
            const Section *section = &g_array_index(page->sections, Section, i);
            for (guint j = section->first;
                 j < (i + 1 < page->sections->len ? section[1].first : page->facts->len); j++) {
                Fact *fact = page_fact(page, j);
                if (fact->text || !g_str_equal(fact->measure, "value"))
                    continue;
                g_autofree char *stack = g_strdup_printf("%p %s", (const void *)section->panel, fact->label);
                double *total = g_hash_table_lookup(totals, stack);
                if (!total)
                    g_hash_table_insert(totals, g_steal_pointer(&stack), total = g_new0(double, 1));
                if (pass == 0)
                    *total += fabs(fact->number);
                else if (*total > 0)
                    fact->number *= whole / *total;
            }
        }
    }
}

static void read_frame(Frame frame, const json_t *traces, const json_t *name)
{
    g_autoptr(GHashTable) panels = frame.panels =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) bins = frame.shared_bins =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    frame.traces = traces;
    frame.name = name ? label_of_json(frame.page, name).text : "";
    gboolean switchable =
        json_object_get(frame.layout, "updatemenus") || json_object_get(frame.layout, "sliders");
    const char *norm = json_text_or(frame.layout, "barnorm", "");
    guint first = frame.page->sections->len;
    const json_t *trace;
    for (size_t i = 0; (trace = json_array_get(traces, i)) &&
                       page_spend(frame.page, 16 * (size_t)FACT_COST + cost_of(trace, 2));
         i++) {
        norm = json_text_or(trace, "groupnorm", norm);
        if (json_is_object(trace) && (switchable || !json_is_false(json_object_get(trace, "visible"))))
            read_trace(&frame, trace, i);
    }
    if (*norm)
        make_shares(frame.page, first, g_str_equal(norm, "percent") ? 100 : 1);
}

/* Reads one frame of an animation, which lists only what it changes in each trace. Each trace that it changes
 * is set to null in `still`, so that it is not read a second time. */
static void read_animation_frame(Frame frame, const json_t *step, json_t *still)
{
    json_auto_t *changed = json_array();
    json_t *changes;
    for (size_t i = 0; (changes = json_array_get(json_object_get(step, "data"), i)); i++) {
        const json_t *number = json_array_get(json_object_get(step, "traces"), i);
        size_t index = number ? (size_t)CLAMP(json_number_value(number), 0, G_MAXINT) : i;
        json_t *base = json_array_get(frame.traces, index);
        if (!page_spend(frame.page, FACT_COST * (1 + json_object_size(base))))
            return;
        json_t *trace = json_is_object(base) ? json_copy(base) : json_object();
        json_object_update(trace, changes);
        json_array_append_new(changed, trace);
        json_array_set_new(still, index, json_null());
    }
    read_frame(frame, changed, json_object_get(step, "name"));
}

/* A button that puts other data in the traces shows a frame of its own. */
static void read_button(Frame frame, const json_t *button)
{
    static const char *const DATA[] = {"x",         "y",    "z",          "values", "labels",
                                       "locations", "text", "customdata", NULL};
    const json_t *changes = json_array_get(json_object_get(button, "args"), 0);
    json_auto_t *changed = json_array();
    gboolean any = FALSE;
    json_t *base;
    for (size_t i = 0; (base = json_array_get(frame.traces, i)) &&
                       page_spend(frame.page, ITEM_COST * (1 + json_object_size(base)));
         i++) {
        json_t *trace = json_copy(base);
        for (const char *const *key = DATA; *key; key++) {
            const json_t *each = json_object_get(changes, *key);
            json_t *array = json_array_get(each, i % MAX(json_array_size(each), 1));
            any |= json_is_array(array) && json_object_set(trace, *key, array) == 0;
        }
        json_array_append_new(changed, trace);
    }
    if (any)
        read_frame(frame, changed, json_object_get(button, "label"));
}

/* Whether a coordinate is in the data's terms, rather than a share of the figure or the panel. */
static gboolean is_on_axis(const json_t *item, const char *reference)
{
    const char *axis = json_text_or(item, reference, "");
    return !g_str_equal(axis, "paper") && !g_str_has_suffix(axis, "domain");
}

static void add_guide(Page *page, const char *measure, Value value)
{
    if (!value_is_missing(value))
        page_add_fact(page, measure, value);
}

/* Only a shape that spans its panel one way marks a value. Others are decoration. */
static void read_shape(Page *page, const json_t *shape)
{
    gboolean upright = is_on_axis(shape, "xref");
    add_text(page, json_string_value(json_at(shape, "label.text")), FALSE);
    if (upright == is_on_axis(shape, "yref"))
        return;
    const json_t *from = json_object_get(shape, upright ? "x0" : "y0"),
                 *to = json_object_get(shape, upright ? "x1" : "y1");
    page->key.label = json_equal(from, to) ? "line" : "band";
    add_guide(page, "value", value_of_json(page, from));
    add_guide(page, "end", value_of_json(page, json_equal(from, to) ? NULL : to));
}

/* Reads an annotation's text and what it points at. Its height is a matter of style, so only the label that
 * it points at becomes a fact, or its x if neither coordinate is a label. */
static void read_annotation(Page *page, const json_t *annotation)
{
    Value x = value_of_json(page, json_object_get(annotation, "x")),
          y = value_of_json(page, json_object_get(annotation, "y")), stated;
    g_autofree char *text = without_markup(json_text_or(annotation, "text", ""), ' ');
    gboolean on_data = is_on_axis(annotation, "xref") && is_on_axis(annotation, "yref");
    gboolean is_number = on_data && *text && !text[number_scan(text, &stated)];
    if (!is_number)
        page_add_sentence(page, text, FALSE);
    if (!on_data ||
        (!is_number && !x.text && !y.text && json_is_false(json_object_get(annotation, "showarrow"))))
        return;
    page->key.label = is_number ? "figure" : "note";
    add_guide(page, "points at", y.text && !x.text ? y : x);
    if (x.text && y.text)
        add_guide(page, "y", y);
    if (is_number)
        add_guide(page, "value", stated);
}

static void read_layout(Page *page, const json_t *layout, const char *title)
{
    add_text(page, title_of(layout), FALSE);
    add_text(page, json_string_value(json_at(layout, "title.subtitle.text")), FALSE);
    const char *key;
    json_t *item;
    json_object_foreach ((json_t *)layout, key, item)
        if (page_spend(page, ITEM_COST) && (strstr(key, "axis") || g_str_equal(key, "legend")))
            add_text(page, title_of(item), TRUE);
    page_start_section(page, FACT_CHART, title, "");
    page->key.guide = TRUE;
    for (size_t i = 0;
         (item = json_array_get(json_object_get(layout, "shapes"), i)) && page_spend(page, cost_of(item, 1));
         i++)
        read_shape(page, item);
    for (size_t i = 0; (item = json_array_get(json_object_get(layout, "annotations"), i)) &&
                       page_spend(page, cost_of(item, 1));
         i++)
        read_annotation(page, item);
}

/* Whether a figure without values may still show something: a picture, shapes, stated numbers, or what other
 * code adds. */
static gboolean draws_otherwise(const Figure *figure)
{
    const json_t *item;
    for (size_t i = 0; (item = json_array_get(figure->traces, i)); i++)
        if (g_strcmp0(json_text(item, "type"), "image") == 0)
            return TRUE;
    gboolean drawn = !figure->certain || json_object_get(figure->layout, "shapes") ||
                     json_object_get(figure->layout, "images");
    for (size_t i = 0; (item = json_array_get(json_object_get(figure->layout, "annotations"), i)); i++)
        drawn |= strpbrk(json_text_or(item, "text", ""), "0123456789") != NULL;
    return drawn && !json_array_size(figure->traces);
}

void plotly_read(Page *page, const Figure *figure)
{
    const json_t *layout = figure->layout, *item, *menu;
    if (!page_spend(page, cost_of(figure->traces, 0)))
        return;
    Frame frame = {page, layout, figure->traces,
                   .title = *title_of(layout) ? plain(page, title_of(layout)) : page->heading};
    guint first = page->facts->len;

    json_auto_t *still = json_copy(figure->traces);
    for (size_t i = 0; (item = json_array_get(figure->frames, i)) && page_spend(page, FACT_COST); i++)
        read_animation_frame(frame, item, still);
    read_frame(frame, still, NULL);
    for (size_t i = 0;
         (menu = json_array_get(json_object_get(layout, "updatemenus"), i)) && page_spend(page, FACT_COST);
         i++)
        for (size_t j = 0;
             (item = json_array_get(json_object_get(menu, "buttons"), j)) && page_spend(page, FACT_COST); j++)
            read_button(frame, item);
    page->reading->charts++;
    page->reading->blank_charts += page->facts->len == first && page->budget > 0 && !draws_otherwise(figure);
    read_layout(page, layout, frame.title);
}
