#include "report/facts/trace.h"

#include <string.h>

json_t *json_at(const json_t *object, const char *path)
{
    for (const char *dot; object && (dot = strchr(path, '.')); path = dot + 1)
        object = json_object_getn(object, path, (size_t)(dot - path));
    return json_object_get(object, path);
}

const char *title_of(const json_t *object)
{
    return json_text_or(object, "title", json_text_or(json_object_get(object, "title"), "text", ""));
}

/* "y2" is set up under "yaxis2". */
const json_t *layout_axis(const json_t *layout, const json_t *trace, char direction)
{
    const char *name = json_text_or(trace, direction == 'x' ? "xaxis" : "yaxis", "");
    char key[16];
    g_snprintf(key, sizeof key, "%caxis%.8s", direction,
               !*name || g_str_equal(name + 1, "1") ? "" : name + 1);
    return json_object_get(layout, key);
}

const json_t *trace_array(const Trace *trace, const char *path)
{
    const json_t *array = json_at(trace->json, path);
    return json_is_array(array) ? array : NULL;
}

const json_t *trace_item(const Trace *trace, const char *path, size_t index)
{
    return json_array_get(json_at(trace->json, path), index);
}

gboolean trace_says(const Trace *trace, const char *path, const char *text)
{
    return g_strcmp0(json_string_value(json_at(trace->json, path)), text) == 0;
}

double number_of_json(const json_t *json)
{
    if (json_is_string(json))
        return json_string_length(json) < G_ASCII_DTOSTR_BUF_SIZE ? number_of_text(json_string_value(json))
                                                                  : NAN;
    return json_is_number(json) ? json_number_value(json) : NAN;
}

Label label_of_json(Page *page, const json_t *json)
{
    if (json_is_string(json) && page_spend(page, json_string_length(json)))
        return label_of_text(page->strings, json_string_value(json));
    if (json_is_boolean(json))
        return label_of_words(json_is_true(json) ? "true" : "false");
    return label_of_number(page->strings, page->budget > 0 ? number_of_json(json) : NAN);
}

Value value_of_json(Page *page, const json_t *json)
{
    double number = number_of_json(json);
    if (!isnan(number) || !(json_is_string(json) || json_is_boolean(json)))
        return value_of_number(number);
    const char *text = label_of_json(page, json).text;
    return value_of_text(*text && !g_str_equal(text, LABEL_MISSING) ? text : NULL);
}

gboolean holds_numbers(const json_t *array)
{
    size_t i = 0;
    while (json_is_null(json_array_get(array, i)))
        i++;
    return !isnan(number_of_json(json_array_get(array, i)));
}

void mark_start(Trace *trace, Label label)
{
    trace->label = label;
    trace->first = trace->page->facts->len;
    trace->named = FALSE;
    trace->page->key.label = label.text;
    if (isnan(label.position) && !trace->is_grid)
        g_hash_table_add(trace->page->labels, (gpointer)label.text);
}

gboolean mark_add(Trace *trace, const char *measure, Value value)
{
    if (value_is_missing(value))
        page_spend(trace->page, ITEM_COST);
    else
        page_add_fact(trace->page, measure, value);
    return !value_is_missing(value);
}

void mark_stack(Trace *trace, GHashTable *sums)
{
    Page *page = trace->page;
    if (page->facts->len != trace->first + 1 || page_fact(page, trace->first)->text)
        return;
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(sums, trace->label.text));
    if (!earlier) {
        g_hash_table_insert(sums, (gpointer)trace->label.text, GUINT_TO_POINTER(trace->first + 1));
        return;
    }
    page_fact(page, earlier - 1)->number += page_fact(page, trace->first)->number;
    g_array_set_size(page->facts, trace->first);
}

static Label plain_label(const Axis *axis, size_t index)
{
    Page *page = axis->page;
    const json_t *outer = json_array_get(axis->array, 0), *inner = json_array_get(axis->array, 1);
    if (json_is_array(outer))
        return label_of_words(page_join(page, label_of_json(page, json_array_get(outer, index)).text, ", ",
                                        label_of_json(page, json_array_get(inner, index)).text));
    const json_t *item = json_array_get(axis->array, index);
    if (axis->array && !json_is_number(item))
        return label_of_json(page, item);
    double position = item ? json_number_value(item) : axis->first.position + (double)index * axis->step;
    if (isnan(position))
        return axis->first;
    return (axis->dated ? label_of_milliseconds : label_of_number)(page->strings, position);
}

static GHashTable *read_ticks(const Axis *axis, const json_t *settings)
{
    const json_t *places = json_object_get(settings, "tickvals"),
                 *texts = json_object_get(settings, "ticktext");
    size_t count = MIN(json_array_size(places), json_array_size(texts));
    if (!count || !page_spend(axis->page, count * ITEM_COST))
        return NULL;
    g_autoptr(GHashTable) ticks = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(ticks, (gpointer)label_of_json(axis->page, json_array_get(places, i)).text,
                            (gpointer)label_of_json(axis->page, json_array_get(texts, i)).text);
    for (size_t i = 0; i < MAX(json_array_size(axis->array), 1); i++)
        if (!g_hash_table_contains(ticks, plain_label(axis, i).text))
            return NULL;
    return g_steal_pointer(&ticks);
}

Axis axis_open(const Trace *trace, const char *key)
{
    g_autofree char *first = g_strconcat(key, "0", NULL), *step = g_strconcat("d", key, NULL);
    const json_t *settings = key[1] ? NULL : layout_axis(trace->layout, trace->json, key[0]);
    Axis axis = {trace->page, trace_array(trace, key), .first = {"0", 0, FALSE}, .step = 1};
    if (json_object_get(trace->json, first))
        axis.first = label_of_json(trace->page, json_object_get(trace->json, first));
    if (json_double(trace->json, step) != 0)
        axis.step = json_double(trace->json, step);
    axis.dated = axis.first.dated || g_strcmp0(json_text(settings, "type"), "date") == 0;
    axis.ticks = read_ticks(&axis, settings);
    return axis;
}

void axis_close(Axis *axis)
{
    g_clear_pointer(&axis->ticks, g_hash_table_unref);
}

Label axis_label(const Axis *axis, size_t index)
{
    Label label = plain_label(axis, index);
    const char *tick = axis->ticks ? g_hash_table_lookup(axis->ticks, label.text) : NULL;
    label.text = tick ? tick : label.text;
    return label;
}
