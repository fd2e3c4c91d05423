#include "report/normal/normal.h"

#include "report/document/scripts.h"

/* In the order in which they apply. A trace of any other type must be equal as it stands. */
static const struct {
    const char *types;
    void (*apply)(Chart *, json_t *trace);
} TRACE_FORMS[] = {
    {"scatter scattergl box violin", normal_missing_points},
    {"choropleth choroplethmap choroplethmapbox scattergeo scattermap scattermapbox", normal_place_order},
    {"bar", normal_bar_order},
    {"scatter scattergl", normal_marker_order},
    {"histogram histogram2d", normal_counted_histogram},
    {"histogram histogram2d histogram2dcontour box violin", normal_sample_order},
    {"heatmap", normal_cell_order},
    {"pie", normal_counted_pie},
    {"pie treemap sunburst icicle", normal_slice_order},
};

/* A button or a frame can turn markers into a line, or pick points by their index. */
static gboolean has_other_states(const Chart *chart)
{
    return chart->figure->frames || chart_layout(chart, "updatemenus") || chart_layout(chart, "sliders");
}

static void normalize_figure(const Figure *figure, const Rules *rules)
{
    g_autoptr(Chart) chart = chart_new(figure);
    size_t i;
    json_t *trace;
    json_array_foreach (figure->traces, i, trace)
        normal_infinity(chart, trace);
    normal_dates(chart);
    if (has_other_states(chart))
        return;
    if (!rules->ignore_order)
        normal_category_order(chart);
    json_array_foreach (figure->traces, i, trace)
        for (size_t form = 0; form < G_N_ELEMENTS(TRACE_FORMS); form++)
            if (word_in(trace_type(trace), TRACE_FORMS[form].types))
                TRACE_FORMS[form].apply(chart, trace);
}

void normalize(Document *document, const Rules *rules)
{
    normal_element_ids(document);
    normal_picture_date(document);
    for (guint i = 0; i < document->tokens->len; i++) {
        Token *token = document_token(document, i);
        if (!token->data || !data_is_vega(token->data))
            continue;
        normal_hashed_names(token->data);
        if (document->vega_certain)
            normal_vega_order(token);
    }
    for (guint i = 0; i < document->figures->len; i++)
        if (document_figure(document, i)->certain)
            normalize_figure(document_figure(document, i), rules);
    if (rules->ignore_order)
        normal_any_order(document);
}
