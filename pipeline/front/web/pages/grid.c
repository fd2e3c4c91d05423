/* The grid of analyses by datasets, and the chart of one value's history. */
#include <math.h>

#include "core/base/text.h"
#include "core/facts/facts.h"
#include "front/web/pages/pages.h"

/* The chart's plotting area, in the units of trend.html's viewBox. */
enum {
    LEFT = 110,
    RIGHT = 880,
    TOP = 20,
    BOTTOM = 290,
};

/* Turns an array of texts into [{name, is_chosen}]. */
static void make_choices(json_t *data, const char *key, const char *chosen)
{
    json_t *choices = json_array(), *name;
    size_t i;
    json_array_foreach (json_object_get(data, key), i, name)
        json_array_append_new(choices, json_pack("{sO sb}", "name", name, "is_chosen",
                                                 g_strcmp0(json_string_value(name), chosen) == 0));
    json_object_set_new(data, key, choices);
}

gboolean page_grid(Visit *visit, GError **error)
{
    const char *tag = http_field(visit->exchange, "tag");
    g_autoptr(json_t) data = visit_call(visit, "grid", error, "tag", tag, NULL);
    if (!data)
        return FALSE;
    make_choices(data, "tags", tag);
    json_put_text(data, "tag", tag);
    json_put_text(data, "title", "Datasets");
    json_put_text(data, "section", "grid");
    return visit_render(visit, "grid.html", data);
}

static void put_number_text(json_t *object, const char *key, double number)
{
    g_autofree char *text = fact_number_text(number);
    json_put_text(object, key, text);
}

static json_t *scaled(double value, double least, double most, int from, int to)
{
    double share = most > least ? (value / 2 - least / 2) / (most / 2 - least / 2) : 0.5;
    return json_integer(lround(from + share * (to - from)));
}

/* Gives each point its `x` by time and its `y`, and the chart the labels of its axes. */
static void lay_out(json_t *data)
{
    json_t *points = json_object_get(data, "points"), *point;
    double least = INFINITY, most = -INFINITY, first = INFINITY, last = -INFINITY;
    size_t i;
    json_array_foreach (points, i, point) {
        double value = json_double(point, "value"), time = (double)text_parse_time(json_text(point, "time"));
        least = fmin(least, value);
        most = fmax(most, value);
        first = fmin(first, time);
        last = fmax(last, time);
    }
    /* If the value never moved, widen the range so that the axis has two different labels. */
    double margin = most > least ? 0 : fmax(fabs(most) / 100, 1);
    least -= margin;
    most += margin;
    json_array_foreach (points, i, point) {
        json_object_set_new(
            point, "x", scaled((double)text_parse_time(json_text(point, "time")), first, last, LEFT, RIGHT));
        json_object_set_new(point, "y", scaled(json_double(point, "value"), least, most, BOTTOM, TOP));
        put_number_text(point, "shown", json_double(point, "value"));
    }
    put_number_text(data, "least", least);
    put_number_text(data, "most", most);
    json_put(data, "first", json_array_get(points, 0));
    json_put(data, "last", json_array_get(points, json_array_size(points) - 1));
}

gboolean page_trend(Visit *visit, GError **error)
{
    const char *dataset = http_field(visit->exchange, "dataset");
    g_autoptr(json_t) data = visit_call(visit, "trend", error, "analysis", visit->parts[0], "dataset",
                                        dataset, "value", http_field(visit->exchange, "value"), NULL);
    if (!data)
        return FALSE;
    lay_out(data);
    make_choices(data, "values", json_text(data, "value"));
    json_put_text(data, "id", visit->parts[0]);
    json_put_text(data, "dataset", dataset);
    json_put_text(data, "section", "analyses");
    json_put_text(data, "title", "A value's history");
    return visit_render(visit, "trend.html", data);
}
