/* Boxes and violins, from raw rows or from quartiles that were worked out beforehand. */
#include "stages/compare/plotly/details.h"

typedef struct {
    Label label;
    GArray *samples; /* of Sample */
} Group;

typedef struct {
    double number;
    size_t row;
} Sample;

static double sample_at(const GArray *samples, double place)
{
    place = CLAMP(place, 0, samples->len - 1);
    double below = g_array_index(samples, Sample, (guint)floor(place)).number;
    return below +
           (place - floor(place)) * (g_array_index(samples, Sample, (guint)ceil(place)).number - below);
}

/* Plotly interpolates otherwise than percentile_cont() and pandas, and either is the quantile. */
static Value quantile(const char *name, const GArray *samples, double share)
{
    Value value = value_of_number(name, sample_at(samples, share * samples->len - 0.5));
    value.slack = (float)MIN(fabs(value.number - sample_at(samples, share * (samples->len - 1))), 1e30);
    return value;
}

static int order_samples(gconstpointer a, gconstpointer b)
{
    return numbers_order(((const Sample *)a)->number, ((const Sample *)b)->number);
}

static gboolean is_violin(const Trace *trace)
{
    return g_str_equal(trace->type, "violin");
}

static const json_t *points_setting(const Trace *trace)
{
    return json_object_get(trace->json, is_violin(trace) ? "points" : "boxpoints");
}

static void add_point(Trace *trace, Details *details, Label label, Sample sample)
{
    Draft draft;
    draft_start(&draft, label);
    draft_add(trace, &draft, value_of_number("value", sample.number));
    if (details)
        details_add(details, &draft, sample.row);
    draft.mark.style = "";
    if (draft.mark.count)
        draft_finish(trace, &draft, NULL);
}

static void add_moments(Trace *trace, Draft *draft, const GArray *samples)
{
    const json_t *shown =
        is_violin(trace) ? member(trace->json, "meanline.visible") : member(trace->json, "boxmean");
    double mean = 0, squares = 0;
    for (guint i = 0; i < samples->len; i++)
        mean += sample_at(samples, i) / samples->len;
    for (guint i = 0; i < samples->len; i++)
        squares += pow(sample_at(samples, i) - mean, 2);
    if (shown && !json_is_false(shown))
        draft_add(trace, draft, value_of_number("mean", mean));
    if (json_is_string(shown))
        draft_add(trace, draft, value_of_number("sd", sqrt(squares / samples->len)));
}

/* A violin draws the whole distribution. */
static void add_deciles(Trace *trace, Draft *draft, const GArray *samples)
{
    static const char *const NAMES[] = {"10%", "20%", "30%", "40%", NULL, "60%", "70%", "80%", "90%"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (NAMES[i])
            draft_add(trace, draft, quantile(NAMES[i], samples, (double)(i + 1) / 10));
}

static void read_group(Trace *trace, Details *details, const Group *group)
{
    GArray *samples = group->samples;
    g_array_sort(samples, order_samples);
    Value q1 = quantile("q1", samples, 0.25), q3 = quantile("q3", samples, 0.75);
    /* Without points, the whiskers reach the extremes. */
    double reach = json_is_false(points_setting(trace)) ? INFINITY : 1.5 * (q3.number - q1.number);
    gboolean all_points = g_strcmp0(json_string_value(points_setting(trace)), "all") == 0;
    double lowest = q1.number, highest = q3.number;
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        gboolean outlier = sample.number < q1.number - reach || sample.number > q3.number + reach;
        if (outlier || all_points)
            add_point(trace, details, group->label, sample);
        lowest = outlier ? lowest : MIN(lowest, sample.number);
        highest = outlier ? highest : MAX(highest, sample.number);
    }
    Draft draft;
    draft_start(&draft, group->label);
    draft.mark.style = details_style(details, 0);
    Value values[] = {quantile("median", samples, 0.5), q1, q3, value_of_number("lower whisker", lowest),
                      value_of_number("upper whisker", highest)};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        draft_add(trace, &draft, values[i]);
    add_moments(trace, &draft, samples);
    if (is_violin(trace))
        add_deciles(trace, &draft, samples);
    draft_finish(trace, &draft, NULL);
}

/* A trace with no positions is one box, under its name. */
static Label box_label(const Trace *trace, const Axis *axis, size_t row)
{
    if (axis->array)
        return axis_label(axis, row);
    gboolean placed = *axis->first.text && !g_str_equal(axis->first.text, "0");
    return placed ? axis->first : label_of_text(trace->report->strings, trace->series->name);
}

static void group_free(gpointer group)
{
    g_array_unref(((Group *)group)->samples);
    g_free(group);
}

static void read_rows(Trace *trace, Details *details, const Axis *axis, const json_t *numbers)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    Label label = box_label(trace, axis, 0);
    for (size_t row = 0; row < json_array_size(numbers); row++) {
        Sample sample = {number_of_json(json_array_get(numbers, row)), row};
        label = axis->array ? axis_label(axis, row) : label;
        if (isnan(sample.number) || g_str_equal(label.text, LABEL_MISSING))
            continue;
        Group *group = g_hash_table_lookup(by_label, label.text);
        if (!group) {
            group = g_memdup2(&(Group){label, g_array_new(FALSE, FALSE, sizeof(Sample))}, sizeof(Group));
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_label, (gpointer)label.text, group);
        }
        g_array_append_val(group->samples, sample);
    }
    trace->report->values += (guint)json_array_size(numbers) / 4;
    for (guint i = 0; i < groups->len; i++)
        read_group(trace, details, groups->pdata[i]);
}

static void read_summary(Trace *trace, Details *details, const Axis *axis, const json_t *points, size_t row)
{
    static const struct {
        const char *name, *key, *fallback;
    } PARTS[] = {{"median", "median", ""},
                 {"q1", "q1", ""},
                 {"q3", "q3", ""},
                 {"lower whisker", "lowerfence", "q1"},
                 {"upper whisker", "upperfence", "q3"},
                 {"mean", "mean", ""},
                 {"sd", "sd", ""}};
    gboolean alone = json_array_size(trace_array(trace, "q1")) == 1;
    Draft draft;
    draft_start(&draft, alone ? box_label(trace, axis, row) : axis_label(axis, row));
    draft.mark.style = details_style(details, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        const json_t *array = trace_array(trace, PARTS[i].key);
        array = array ? array : trace_array(trace, PARTS[i].fallback);
        draft_add(trace, &draft, value_of_json(trace->report, PARTS[i].name, json_array_get(array, row)));
    }
    if (!draft.mark.count)
        return;
    draft_finish(trace, &draft, NULL);
    gboolean all_points = g_strcmp0(json_string_value(points_setting(trace)), "all") == 0;
    double lowest = number_of_json(json_array_get(trace_array(trace, "lowerfence"), row));
    double highest = number_of_json(json_array_get(trace_array(trace, "upperfence"), row));
    size_t i;
    json_t *point;
    json_array_foreach (json_array_get(points, row), i, point) {
        double number = number_of_json(point);
        if (!json_is_false(points_setting(trace)) && (all_points || number < lowest || number > highest))
            add_point(trace, NULL, draft.mark.label, (Sample){number, i});
    }
}

void read_boxes(Trace *trace)
{
    const json_t *quartiles = trace_array(trace, "q1"), *x = trace_array(trace, "x"),
                 *y = trace_array(trace, "y");
    gboolean sideways = json_text(trace->json, "orientation") ? trace_says(trace, "orientation", "h")
                        : quartiles                           ? y && !json_is_array(json_array_get(y, 0))
                                                              : !y;
    g_auto(Axis) axis = axis_open(trace, sideways ? "y" : "x");
    g_autoptr(Details) details = details_new(trace);
    if (!quartiles)
        read_rows(trace, details, &axis, sideways ? x : y);
    for (size_t row = 0; row < json_array_size(quartiles) && !report_is_full(trace->report); row++)
        read_summary(trace, details, &axis, sideways ? x : y, row);
}
