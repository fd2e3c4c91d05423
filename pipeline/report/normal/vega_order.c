/* Vega-Lite's row order: sorts the rows of a chart that is one view of bars, cells or lines.
 *
 * Sound because Vega-Lite sorts an axis's categories and a line's points itself. Rows in one place keep their
 * order, since they stack in it, and so do lines, which cross in it, and categories that tie in the value
 * they are sorted by. It stops at every mark, channel and property that is not listed here. */
#include "report/normal/normal.h"

#include <string.h>

#include "report/normal/points.h"

static gboolean has_only(const json_t *object, const char *keys)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        if (!word_in(key, keys))
            return FALSE;
    return TRUE;
}

static gboolean is_plain(const json_t *chart)
{
    const json_t *encoding = json_object_get(chart, "encoding");
    const char *placing = "field type title axis sort";
    return has_only(chart, "$schema config data datasets mark encoding title description width height") &&
           has_only(json_object_get(chart, "config"), "view axis axisX axisY legend title font") &&
           has_only(json_object_get(chart, "data"), "name values") &&
           has_only(json_object_get(chart, "mark"), "type color tooltip") &&
           has_only(encoding, "x y color tooltip") && has_only(json_object_get(encoding, "x"), placing) &&
           has_only(json_object_get(encoding, "y"), placing) &&
           has_only(json_object_get(encoding, "color"), "field type title legend scale value");
}

static gboolean is_discrete(const json_t *channel)
{
    return word_in(json_text(channel, "type"), "nominal ordinal");
}

/* Each row's value on a channel. NULL unless values that differ here also differ to Vega. */
static json_t *column(const json_t *rows, const json_t *channel)
{
    const char *field = json_text_or(channel, "field", ".");
    g_autoptr(json_t) values = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_array_append(values, json_object_get(json_array_get(rows, i), field));
        const json_t *value = json_array_get(values, i), *first = json_array_get(values, 0);
        gboolean dated = word_in(json_text(channel, "type"), "temporal") &&
                         json_string_length(value) == json_string_length(first) &&
                         json_string_length(value) <= strlen("2013-01-01T00:00:00");
        if (json_is_number(first) ? !json_is_number(value)
                                  : !json_is_string(value) || !(dated || is_discrete(channel)))
            return NULL;
    }
    return strpbrk(field, ".[\\") ? NULL : g_steal_pointer(&values);
}

/* For each value, how many different ones came before its first mention. Sets `*count` to how many there are.
 */
static json_t *first_mentions(const json_t *values, size_t *count)
{
    g_autoptr(json_t) seen = json_object();
    json_t *mentions = values ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *label = entry_label(json_array_get(values, i));
        if (!json_object_get(seen, label))
            json_object_set_new(seen, label, json_real((double)json_object_size(seen)));
        json_array_append(mentions, json_object_get(seen, label));
    }
    *count = json_object_size(seen);
    return mentions;
}

/* The one or two columns by which the rows can be sorted unseen, or NULL. */
static json_t *sort_keys(const json_t *chart, const json_t *rows)
{
    const json_t *encoding = json_object_get(chart, "encoding"), *colour = json_object_get(encoding, "color"),
                 *x = json_object_get(encoding, "x"), *y = json_object_get(encoding, "y");
    const char *mark = json_text_or(chart, "mark", json_text(json_object_get(chart, "mark"), "type"));
    gboolean lying = word_in(mark, "bar") && is_discrete(y);
    const json_t *place = lying ? y : x, *length = lying ? x : y, *sort = json_object_get(place, "sort");
    g_autoptr(json_t) places = column(rows, place), lengths = column(rows, length);
    size_t count;
    if (!places || json_object_get(length, "sort"))
        return NULL;
    if (word_in(mark, "rect") && is_discrete(x) && is_discrete(y) && !sort)
        return json_pack("[OO]", places, lengths);
    if (!word_in(json_text(length, "type"), "quantitative"))
        return NULL;
    if (word_in(mark, "line") && !sort) {
        g_autoptr(json_t) series = is_discrete(colour) ? column(rows, colour) : NULL;
        return colour ? json_pack("[oO]", first_mentions(series, &count), places) : json_pack("[O]", places);
    }
    if (!word_in(mark, "bar") || !is_discrete(place))
        return NULL;
    if (!sort)
        return json_pack("[O]", places);
    json_decref(first_mentions(places, &count));
    return word_in(json_string_value(sort), lying ? "x -x" : "y -y") && count == json_array_size(rows)
               ? json_pack("[O]", lengths)
               : NULL;
}

void normal_vega_order(Token *token)
{
    const char *name = json_text(json_object_get(token->data, "data"), "name");
    gboolean named = name && !json_object_get(json_object_get(token->data, "data"), "values");
    const char *holder = named ? "datasets" : "data", *key = named ? name : "values";
    json_t *rows = json_object_get(json_object_get(token->data, holder), key);
    g_autoptr(json_t) keys =
        json_array_size(rows) && is_plain(token->data) ? sort_keys(token->data, rows) : NULL;
    if (!keys)
        return;
    g_autoptr(json_t) trace = json_pack("{sO}", "values", rows);
    g_autoptr(Points) points = points_new(trace, "values");
    points_sort(points, (const json_t *[]){json_array_get(keys, 0), json_array_get(keys, 1), NULL});
    /* Copies, since a script may put this chart or its data inside another. */
    g_autoptr(json_t) shared = token->data;
    token->data = json_copy(shared);
    json_object_set_new(token->data, holder, json_copy(json_object_get(shared, holder)));
    json_object_set(json_object_get(token->data, holder), key, json_object_get(trace, "values"));
}
