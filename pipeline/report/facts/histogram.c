/* Histograms hold raw rows, which are counted here into the bars or cells that Plotly would draw. */
#include <string.h>

#include "report/facts/bins.h"
#include "report/facts/dates.h"
#include "report/facts/trace.h"

enum {
    EMPTY_BINS = 10000
};

/* One binned direction. */
typedef struct {
    Axis axis;
    gboolean by_category;
    Bins bins;
    GHashTable *numbers; /* of categories, from 1 */
    GPtrArray *categories;
} Scale;

typedef struct {
    gint64 key; /* its bin; in two dimensions, (row's bin << 32) | column's bin */
    double count, sum, least, most, value;
} Tally;

static const json_t *setting(const json_t *trace, const char *format, char direction)
{
    g_autofree char *key = g_strdelimit(g_strdup(format), "?", direction);
    return json_at(trace, key);
}

static double position_of(const json_t *item, gboolean *dated)
{
    gint64 moment;
    const char *text = json_string_value(item);
    size_t length = text ? date_scan(text, &moment) : 0;
    if (!length || text[length])
        return number_of_json(item);
    *dated = TRUE;
    return (double)moment / 1000;
}

/* Traces share bins if they name the same group, or else are stacked or grouped in one panel. */
static char *bin_group(const Trace *trace, const json_t *json, size_t index, char direction)
{
    const char *named =
        json_text_or(json, "bingroup", json_string_value(setting(json, "?bingroup", direction)));
    if (named)
        return g_strdup_printf("%c named %.80s", direction, named);
    if (g_strcmp0(json_text(trace->layout, "barmode"), "overlay") == 0 ||
        !g_str_equal(trace->type, "histogram"))
        return g_strdup_printf("%c trace %zu", direction, index);
    return g_strdup_printf("%c axes %.8s %.8s", direction, json_text_or(json, "xaxis", "x"),
                           json_text_or(json, "yaxis", "y"));
}

/* Reads the trace's bin settings into `bins` and `count`, except those that an earlier trace of its group has
 * set. */
static void read_bin_settings(const json_t *json, char direction, Bins *bins, double *count)
{
    const json_t *size = setting(json, "?bins.size", direction);
    const char *text = json_is_string(size) ? json_string_value(size) : "";
    if (size && !(bins->size > 0)) {
        bins->monthly = *text == 'M';
        bins->size = *text == 'M'   ? number_of_text(text + 1)
                     : *text == 'D' ? number_of_text(text + 1) * 86400e3
                                    : number_of_json(size);
    }
    if (isnan(bins->start))
        bins->start = position_of(setting(json, "?bins.start", direction), &bins->dated);
    if (isnan(bins->end))
        bins->end = position_of(setting(json, "?bins.end", direction), &bins->dated);
    if (*count == 0)
        *count = json_number_value(setting(json, "nbins?", direction));
}

static Bins choose_bins(const Trace *trace, const char *group, char direction)
{
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(double));
    Bins bins = {.start = NAN, .end = NAN};
    double count = 0;
    size_t i, j;
    json_t *sibling, *item;
    json_array_foreach (trace->siblings, i, sibling) {
        if (!page_spend(trace->page, FACT_COST))
            break;
        g_autofree char *its_group = bin_group(trace, sibling, i, direction);
        if (g_strcmp0(json_text(sibling, "type"), trace->type) != 0 || !g_str_equal(its_group, group))
            continue;
        read_bin_settings(sibling, direction, &bins, &count);
        const json_t *array = setting(sibling, "?", direction);
        json_array_foreach (array, j, item) {
            double position = position_of(item, &bins.dated);
            if (page_spend(trace->page, 4) && isfinite(position))
                g_array_append_val(observations, position);
        }
    }
    return bins_choose(bins, observations, count, !g_str_equal(trace->type, "histogram"));
}

static gboolean holds_categories(const json_t *array)
{
    size_t i;
    json_t *item;
    gboolean dated;
    json_array_foreach (array, i, item)
        if (!json_is_null(item) && g_strcmp0(json_string_value(item), "NaT") != 0 &&
            isnan(position_of(item, &dated)))
            return TRUE;
    return FALSE;
}

static Scale scale_open(const Trace *trace, char direction)
{
    Scale scale = {.axis = axis_open(trace, (char[]){direction, '\0'}),
                   .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                   .categories = g_ptr_array_new()};
    const char *type = json_text(layout_axis(trace->layout, trace->json, direction), "type");
    scale.by_category = g_strcmp0(type, "category") == 0 || holds_categories(scale.axis.array);
    if (scale.by_category)
        return scale;
    g_autofree char *group = bin_group(trace, trace->json, trace->index, direction);
    if (!g_hash_table_contains(trace->shared_bins, group)) {
        Bins bins = choose_bins(trace, group, direction);
        g_hash_table_insert(trace->shared_bins, g_strdup(group), g_memdup2(&bins, sizeof bins));
    }
    scale.bins = *(Bins *)g_hash_table_lookup(trace->shared_bins, group);
    return scale;
}

static void scale_close(Scale *scale)
{
    axis_close(&scale->axis);
    g_clear_pointer(&scale->numbers, g_hash_table_unref);
    g_clear_pointer(&scale->categories, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scale, scale_close)

static double scale_position(const Scale *scale, size_t row)
{
    gboolean dated;
    return position_of(json_array_get(scale->axis.array, row), &dated);
}

/* -1 when the row falls in no bin. */
static gint64 scale_find(Scale *scale, size_t row)
{
    if (!scale->by_category)
        return bins_find(&scale->bins, scale_position(scale, row));
    const char *label = axis_label(&scale->axis, row).text;
    if (g_str_equal(label, LABEL_MISSING))
        return -1;
    if (!g_hash_table_contains(scale->numbers, label)) {
        g_ptr_array_add(scale->categories, (gpointer)label);
        g_hash_table_insert(scale->numbers, (gpointer)label, GUINT_TO_POINTER(scale->categories->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(scale->numbers, label)) - 1;
}

static Label scale_label(const Scale *scale, gint64 bin)
{
    GStringChunk *strings = scale->axis.page->strings;
    return scale->by_category ? label_of_text(strings, scale->categories->pdata[bin])
                              : bins_label(&scale->bins, strings, bin);
}

/* Labels a bin by its middle, which is how a heatmap of the same counts would label its cells. */
static const char *scale_middle(const Scale *scale, gint64 bin)
{
    Label label = scale_label(scale, bin);
    return scale->by_category || label.dated
               ? label.text
               : label_of_number(scale->axis.page->strings, label.position).text;
}

static Tally *find_tally(GHashTable *tallies, gint64 key)
{
    Tally *tally = g_hash_table_lookup(tallies, &key);
    if (!tally) {
        tally = g_memdup2(&(Tally){.key = key, .least = NAN, .most = NAN}, sizeof(Tally));
        g_hash_table_add(tallies, tally);
    }
    return tally;
}

static GHashTable *count_rows(Trace *trace, Scale *across, Scale *up, const json_t *weights)
{
    GHashTable *tallies = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t row = 0; row < json_array_size(across->axis.array) && trace->page->budget > 0; row++) {
        gint64 column = scale_find(across, row), level = up ? scale_find(up, row) : 0;
        double weight = weights ? number_of_json(json_array_get(weights, row)) : 1;
        if (column < 0 || level < 0 || isnan(weight))
            continue;
        Tally *tally = find_tally(tallies, level << 32 | column);
        tally->count++;
        tally->sum += weight;
        tally->least = fmin(tally->least, weight);
        tally->most = fmax(tally->most, weight);
    }
    return tallies;
}

static int order_tallies(gconstpointer left, gconstpointer right)
{
    const Tally *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* Adds a tally for each empty bin, since that is shown as a bar of no height. */
static void add_empty_bins(GHashTable *tallies, gboolean only_between)
{
    gint64 first = G_MAXINT64, columns = 0, levels = 0;
    g_autoptr(GList) list = g_hash_table_get_keys(tallies);
    for (const GList *item = list; item; item = item->next) {
        gint64 key = ((const Tally *)item->data)->key;
        first = MIN(first, key);
        columns = MAX(columns, (key & G_MAXUINT32) + 1);
        levels = MAX(levels, (key >> 32) + 1);
    }
    for (gint64 level = 0; columns * levels <= EMPTY_BINS && level < levels; level++)
        for (gint64 column = only_between ? first : 0; column < columns; column++)
            find_tally(tallies, level << 32 | column);
}

static void settle_values(const Trace *trace, GList *tallies, double bin_size)
{
    const char *function = json_text_or(trace->json, "histfunc", ""),
               *norm = json_text_or(trace->json, "histnorm", "");
    gboolean cumulative = json_is_true(json_at(trace->json, "cumulative.enabled"));
    double total = 0, running = 0;
    for (GList *item = tallies; item; item = item->next) {
        Tally *tally = item->data;
        tally->value = g_str_equal(function, "avg")   ? tally->sum / tally->count
                       : g_str_equal(function, "min") ? tally->least
                       : g_str_equal(function, "max") ? tally->most
                                                      : tally->sum;
        total += isnan(tally->value) ? 0 : tally->value;
    }
    double divisor = g_str_equal(norm, "percent")            ? total / 100
                     : g_str_has_prefix(norm, "probability") ? total
                                                             : 1;
    divisor *= g_str_has_suffix(norm, "density") && !cumulative ? bin_size : 1;
    gboolean falling =
        g_strcmp0(json_string_value(json_at(trace->json, "cumulative.direction")), "decreasing") == 0;
    for (GList *item = tallies; item; item = item->next) {
        Tally *tally = item->data;
        double before = running;
        running += isnan(tally->value) ? 0 : tally->value;
        tally->value = (!cumulative ? tally->value : falling ? total - before : running) / divisor;
    }
}

static void add_marks(Trace *trace, const GList *tallies, const Scale *across, const Scale *up)
{
    for (; tallies && trace->page->budget > 0; tallies = tallies->next) {
        const Tally *tally = tallies->data;
        gint64 column = tally->key & G_MAXUINT32;
        mark_start(trace, up ? label_of_words(page_join(trace->page, scale_middle(up, tally->key >> 32),
                                                        LABEL_CROSS, scale_middle(across, column)))
                             : scale_label(across, column));
        mark_add(trace, "value", value_of_number(tally->value));
    }
}

static double scale_size(const Scale *scale)
{
    return scale && !scale->by_category ? scale->bins.size : 1;
}

void read_histogram(Trace *trace)
{
    gboolean flat = g_str_equal(trace->type, "histogram");
    gboolean sideways = flat && (trace_says(trace, "orientation", "h") || !trace_array(trace, "x"));
    g_auto(Scale) across = scale_open(trace, sideways ? 'y' : 'x');
    g_auto(Scale) second = flat ? (Scale){0} : scale_open(trace, 'y');
    Scale *up = flat ? NULL : &second;
    const char *function = json_text_or(trace->json, "histfunc", "count");
    const json_t *weights = g_str_equal(function, "count") ? NULL
                                                           : trace_array(trace, !flat      ? "z"
                                                                                : sideways ? "x"
                                                                                           : "y");
    g_autoptr(GHashTable) tallies = count_rows(trace, &across, up, weights);
    add_empty_bins(tallies, flat);
    g_autoptr(GList) list = g_list_sort(g_hash_table_get_keys(tallies), order_tallies);
    settle_values(trace, list, scale_size(&across) * scale_size(up));
    trace->is_grid = !flat;
    add_marks(trace, list, &across, up);
}
