#include "stages/compare/plotly/trace.h"

#include <string.h>

double number_of_json(const json_t *json)
{
    return json_is_number(json)   ? json_number_value(json)
           : json_is_string(json) ? number_of_text(json_string_value(json))
                                  : NAN;
}

Label label_of_json(Report *report, const json_t *json)
{
    if (json_is_string(json))
        return label_of_text(report->strings, json_string_value(json));
    if (json_is_boolean(json))
        return (Label){json_is_true(json) ? "true" : "false", NAN, FALSE};
    return label_of_number(report->strings, number_of_json(json));
}

Value value_of_json(Report *report, const char *name, const json_t *json)
{
    double number = number_of_json(json);
    if (!isnan(number) || !(json_is_string(json) || json_is_boolean(json)))
        return value_of_number(name, number);
    const char *text = label_of_json(report, json).text;
    return value_of_text(name, *text && !g_str_equal(text, LABEL_MISSING) ? text : NULL);
}

gboolean holds_numbers(const json_t *array)
{
    size_t i = 0;
    while (json_is_null(json_array_get(array, i)))
        i++;
    return !isnan(number_of_json(json_array_get(array, i)));
}

double sum_of(const json_t *array)
{
    double sum = 0;
    for (size_t i = 0; i < json_array_size(array); i++)
        sum += json_number_value(json_array_get(array, i));
    return sum;
}

Label label_join(Report *report, const char *first, const char *separator, const char *second)
{
    g_autofree char *text = g_strconcat(first, separator, second, NULL);
    return (Label){report_keep(report, text), NAN, FALSE};
}

void add_marked_up(Report *report, const char *text, gboolean numbers_only)
{
    g_autofree char *plain = without_markup(text ? text : "", '\n');
    report_add_sentence(report, plain, numbers_only);
}

const json_t *trace_array(const Trace *trace, const char *path)
{
    const json_t *array = member(trace->json, path);
    return json_is_array(array) ? array : NULL;
}

gboolean trace_says(const Trace *trace, const char *key, const char *text)
{
    return g_strcmp0(json_text(trace->json, key), text) == 0;
}

void draft_start(Draft *draft, Label label)
{
    draft->mark = (Mark){.label = label, .values = draft->values, .style = ""};
}

void draft_add(Trace *trace, Draft *draft, Value value)
{
    static const char TOO_MANY[] = "all past the first 64 values of a point";
    const GArray *unread = trace->report->unread;
    if (value_is_missing(&value))
        return;
    if (draft->mark.count < DRAFT_VALUES)
        draft->values[draft->mark.count++] = value;
    else if (!unread->len || g_array_index(unread, Unread, unread->len - 1).what != TOO_MANY)
        report_add_unread(trace->report, TOO_MANY, "");
}

GHashTable *sums_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static gboolean is_lone_number(const Mark *mark)
{
    for (guint i = 1; i < mark->count; i++)
        if (!mark->values[i].optional)
            return FALSE;
    return !isnan(mark_number(mark));
}

void draft_finish(Trace *trace, Draft *draft, GHashTable *sums)
{
    GArray *marks = trace->series->marks;
    if (sums && is_lone_number(&draft->mark) && !report_is_full(trace->report)) {
        g_autofree char *key = g_strconcat(draft->mark.label.text, "\n", draft->mark.style, NULL);
        guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(sums, key));
        if (earlier) {
            mark_at(marks, earlier - 1)->values[0].number += mark_number(&draft->mark);
            mark_at(marks, earlier - 1)->count = 1;
            trace->report->values++;
            return;
        }
        g_hash_table_insert(sums, g_steal_pointer(&key), GUINT_TO_POINTER(marks->len + 1));
    }
    series_add(trace->report, trace->series, &draft->mark);
}

static Label plain_label(const Axis *axis, size_t index)
{
    Report *report = axis->report;
    const json_t *outer = json_array_get(axis->array, 0), *inner = json_array_get(axis->array, 1);
    if (json_is_array(outer))
        return label_join(report, label_of_json(report, json_array_get(outer, index)).text, ", ",
                          label_of_json(report, json_array_get(inner, index)).text);
    const json_t *item = json_array_get(axis->array, index);
    if (axis->array && !json_is_number(item))
        return label_of_json(report, item);
    double position = item ? json_number_value(item) : axis->first.position + (double)index * axis->step;
    if (isnan(position))
        return axis->first;
    return axis->dated ? label_of_milliseconds(report->strings, position)
                       : label_of_number(report->strings, position);
}

static GHashTable *read_ticks(const Axis *axis, const json_t *settings)
{
    const json_t *places = json_object_get(settings, "tickvals"),
                 *texts = json_object_get(settings, "ticktext");
    size_t count = MIN(json_array_size(places), json_array_size(texts));
    if (!count)
        return NULL;
    axis->report->values += (guint)count;
    g_autoptr(GHashTable) ticks = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(ticks, (gpointer)label_of_json(axis->report, json_array_get(places, i)).text,
                            (gpointer)label_of_json(axis->report, json_array_get(texts, i)).text);
    for (size_t i = 0; i < MAX(json_array_size(axis->array), 1); i++)
        if (!g_hash_table_contains(ticks, plain_label(axis, i).text))
            return NULL;
    return g_steal_pointer(&ticks);
}

Axis axis_open(const Trace *trace, const char *key)
{
    g_autofree char *first = g_strconcat(key, "0", NULL), *step = g_strconcat("d", key, NULL);
    const json_t *settings = key[1] ? NULL : layout_axis(trace->layout, trace->json, key[0]);
    Axis axis = {trace->report, trace_array(trace, key), .first = {"0", 0, FALSE}, .step = 1};
    if (json_object_get(trace->json, first))
        axis.first = label_of_json(trace->report, json_object_get(trace->json, first));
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
