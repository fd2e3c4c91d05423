#include "report/typed_in/shown.h"

#include <math.h>

#include "report/typed_in/numerals.h"

#define SAME_RATIO 1e-9

enum {
    MAX_ALIKE = 10 /* points of one value that are looked at */
};

static void series_free(gpointer data)
{
    ShownSeries *series = data;
    g_array_unref(series->points);
    g_hash_table_unref(series->by_label);
    g_free(series);
}

static gboolean is_point(const Fact *fact)
{
    return fact->source != FACT_TEXT && !fact->clock && isfinite(fact->number) && fact->number != 0;
}

static gboolean share_series(const Facts *facts, guint first, guint second)
{
    const Fact *a = facts_at(facts, first), *b = second < facts->list->len ? facts_at(facts, second) : NULL;
    return b && g_str_equal(a->series, b->series) && g_str_equal(a->figure, b->figure);
}

/* Whether the fact is its series' only point. Such points are gathered into one series, since a chart may
 * have a trace for each bar. */
static gboolean is_lone_point(const Facts *facts, guint index)
{
    const Fact *fact = facts_at(facts, index);
    return g_str_equal(fact->series, fact->label) ||
           (!share_series(facts, index, index - 1) && !share_series(facts, index, index + 1));
}

static ShownSeries *series_for(GPtrArray *list, GHashTable *by_key, const Fact *fact, const char *name)
{
    g_autofree char *key =
        g_strjoin("\n", fact->output, fact->figure, name, fact->measure, fact->guide ? "guide" : "", NULL);
    ShownSeries *series = g_hash_table_lookup(by_key, key);
    if (series)
        return series;
    series = g_new(ShownSeries, 1);
    *series = (ShownSeries){.first = fact,
                            .name = name,
                            .points = g_array_new(FALSE, FALSE, sizeof(Point)),
                            .by_label = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(list, series);
    g_hash_table_insert(by_key, g_steal_pointer(&key), series);
    return series;
}

GPtrArray *shown_list(const Reading *reading)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(series_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; reading && i < reading->facts->list->len; i++) {
        const Fact *fact = facts_at(reading->facts, i);
        if (!is_point(fact))
            continue;
        gboolean lone = is_lone_point(reading->facts, i);
        Point point = {fabs(fact->number), lone && !*fact->label ? fact->series : fact->label, fact, FALSE};
        g_array_append_val(series_for(list, by_key, fact, lone ? "" : fact->series)->points, point);
    }
    for (guint i = 0; i < list->len; i++) {
        ShownSeries *series = list->pdata[i];
        g_array_sort(series->points, order_numbers);
        for (guint j = 0; j < series->points->len; j++)
            g_hash_table_insert(series->by_label, (gpointer)shown_point(series, j)->label,
                                shown_point(series, j));
    }
    return list;
}

gboolean shown_holds(const ShownSeries *series, double value)
{
    guint index = first_at_least(series->points, value * (1 - SAME_RATIO));
    return index < series->points->len && shown_point(series, index)->value <= value * (1 + SAME_RATIO);
}

/* Whether the series has the point's value under the point's label. A label can occur more than once, where
 * several traces without names share a figure. */
static gboolean holds_point(const ShownSeries *series, const Point *point)
{
    const Point *labelled = g_hash_table_lookup(series->by_label, point->label);
    if (!labelled || fabs(labelled->value - point->value) <= point->value * SAME_RATIO)
        return labelled != NULL;
    guint first = first_at_least(series->points, point->value * (1 - SAME_RATIO));
    for (guint i = first; i < MIN(series->points->len, first + MAX_ALIKE); i++)
        if (shown_point(series, i)->value <= point->value * (1 + SAME_RATIO) &&
            g_str_equal(shown_point(series, i)->label, point->label))
            return TRUE;
    return FALSE;
}

static void compare_with(ShownSeries *series, ShownSeries *altered)
{
    series->altered = altered;
    altered->paired = TRUE;
    series->still = TRUE;
    for (guint i = 0; i < altered->points->len; i++)
        series->still &= shown_holds(series, shown_point(altered, i)->value);
    for (guint i = 0; i < series->points->len; i++) {
        Point *point = shown_point(series, i);
        point->still = holds_point(altered, point);
        series->still_points += point->still;
    }
}

/* The key by which series are paired. A figure's title or a series' name may hold a number that changes with
 * the inputs. So the second attempt leaves out the title, and the third the name as well. */
static char *key_of(const ShownSeries *series, int attempt)
{
    const Fact *fact = series->first;
    return g_strjoin("\n", fact->output, fact->measure, fact->guide ? "guide" : "",
                     attempt < 2 ? series->name : "", attempt < 1 ? fact->figure : "", NULL);
}

static void pair_by_key(const GPtrArray *original, const GPtrArray *altered, int attempt)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < altered->len; i++) {
        g_autofree char *key = key_of(altered->pdata[i], attempt);
        if (!g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
        if (!((const ShownSeries *)altered->pdata[i])->paired)
            g_queue_push_tail(g_hash_table_lookup(waiting, key), altered->pdata[i]);
    }
    for (guint i = 0; i < original->len; i++) {
        ShownSeries *series = original->pdata[i];
        g_autofree char *key = key_of(series, attempt);
        GQueue *alike = series->altered ? NULL : g_hash_table_lookup(waiting, key);
        ShownSeries *other = alike ? g_queue_pop_head(alike) : NULL;
        if (other)
            compare_with(series, other);
    }
}

void shown_pair(const GPtrArray *original, const GPtrArray *altered)
{
    for (int attempt = 0; attempt < 3; attempt++)
        pair_by_key(original, altered, attempt);
}

char *shown_place(const ShownSeries *series)
{
    Fact whole = *series->first;
    whole.series = series->name;
    whole.label = "";
    return fact_place(&whole);
}
