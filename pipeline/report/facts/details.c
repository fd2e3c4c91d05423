/* What a mark shows besides its value: its size, shade, error bars, text and hover data. */
#include <string.h>

#include "report/facts/prose.h"
#include "report/facts/trace.h"

enum {
    NAME_LENGTH = 80,
    LINE_LENGTH = 2000,
    MOST_DECIMALS = 4
};

static void add_detail(Trace *trace, Detail detail)
{
    if (detail.array && trace->detail_count < MOST_DETAILS)
        trace->details[trace->detail_count++] = detail;
}

/* Names the value between `start` and `end` in `text`. The name is its caption, as in
 * "delay=%{customdata[0]}", or else the words on both sides of it. */
static const char *name_around(Page *page, const char *text, const char *start, const char *end)
{
    const char *from = start;
    while (from > text && start - from < NAME_LENGTH && from[-1] != '>' && from[-1] != '}')
        from = g_utf8_prev_char(from);
    g_autofree char *before = g_strndup(from, (size_t)(start - from));
    g_autofree char *after = g_strndup(end, strpbrk(before, ":=") ? 0 : strcspn(end, "<{"));
    g_autofree char *around = g_strconcat(before, " ", after, NULL);
    g_auto(GStrv) words = words_of(around);
    g_autofree char *name = g_strjoinv(" ", words);
    return g_string_chunk_insert_const(page->strings, name);
}

/* Custom data shows only where a template asks for it. */
static void find_custom_data(Trace *trace, const char *key)
{
    static const char FIELD[] = "%{customdata";
    const json_t *data = trace_array(trace, "customdata");
    const char *template = json_text_or(trace->json, key, json_string_value(trace_item(trace, key, 0)));
    if (!data || !template || !page_spend(trace->page, strlen(template)))
        return;
    for (const char *at = template; trace->detail_count < MOST_DETAILS && (at = strstr(at, FIELD)); at++) {
        const char *after = at + strlen(FIELD);
        add_detail(trace, (Detail){name_around(trace->page, template, at, after + strcspn(after, "}")), data,
                                   *after == '[' ? g_ascii_strtoull(after + 1, NULL, 10) : 0, TRUE});
    }
}

/* Whether the array only highlights some marks, rather than measuring something. That is so if it has at most
 * two distinct sizes or shades, and both are constants in the script. */
static gboolean is_emphasis(const Trace *trace, const json_t *array)
{
    double first = number_of_json(json_array_get(array, 0)), second = first;
    for (size_t i = 1; i < json_array_size(array); i++) {
        double number = number_of_json(json_array_get(array, i));
        second = second == first ? number : second;
        if (number != first && number != second)
            return FALSE;
    }
    return json_array_size(array) > 2 && !json_at(trace->json, "marker.sizeref") &&
           !json_at(trace->json, "marker.coloraxis") && wording_has_number(trace->page->wording, first) &&
           wording_has_number(trace->page->wording, second);
}

void details_find(Trace *trace)
{
    static const char *const MEASURES[][2] = {{"marker.size", "size"},
                                              {"marker.color", "color"},
                                              {"marker.colors", "color"},
                                              {"error_y.array", "error"},
                                              {"error_x.array", "error"},
                                              {"error_y.arrayminus", "error below"},
                                              {"error_x.arrayminus", "error below"}};
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++) {
        const json_t *array = trace_array(trace, MEASURES[i][0]);
        if (holds_numbers(array) &&
            !(g_str_has_prefix(MEASURES[i][0], "marker") && is_emphasis(trace, array)))
            add_detail(trace, (Detail){.name = MEASURES[i][1], .array = array});
    }
    add_detail(trace, (Detail){"", json_object_get(trace->json, "hovertext"), 0, TRUE});
    add_detail(trace, (Detail){"", json_object_get(trace->json, "text"), 0, TRUE});
    add_detail(trace, (Detail){"", trace_array(trace, "hovertemplate"), 0, TRUE});
    find_custom_data(trace, "hovertemplate");
    find_custom_data(trace, "texttemplate");
}

/* A number given as a mark's text may have been rounded first: 24.2 is then as good as "24.2". */
static double last_place(double number)
{
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++)
        if (fabs(remainder(number * pow(10, decimals), 1)) < 1e-6)
            return pow(10, -decimals);
    return 0;
}

static gboolean repeats_mark(const Trace *trace, Value value)
{
    const Page *page = trace->page;
    if (value.text)
        return words_find(trace->label.text, value.text, FALSE) ||
               words_find(page->key.series, value.text, FALSE);
    double number =
        page->facts->len > trace->first ? page_fact(page, trace->first + trace->named)->number : NAN;
    double own[] = {number, trace->label.position, number / trace->total};
    double reach = MAX(value.unit * 0.50001, fabs(value.number) * 1e-9);
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (fabs(own[i] - value.number) <= reach ||
            (value.percent && fabs(100 * own[i] - value.number) <= reach))
            return TRUE;
    return value.unit == 1 &&
           words_find(trace->label.text, label_of_number(page->strings, value.number).text, FALSE);
}

/* People know a point on a numeric axis by its hover name, so that becomes its label. */
static void name_mark(Trace *trace, const char *name)
{
    Page *page = trace->page;
    page_add_fact(page, trace_array(trace, "lon") ? "longitude" : "x",
                  value_of_number(trace->label.position));
    if (page->budget <= 0)
        return;
    Fact position = *page_fact(page, page->facts->len - 1);
    g_array_insert_val(page->facts, trace->first, position);
    g_array_set_size(page->facts, page->facts->len - 1);
    for (guint i = trace->first; i < page->facts->len; i++)
        page_fact(page, i)->label = name;
    page->key.label = name;
    g_hash_table_add(page->labels, (gpointer)name);
    trace->named = page->facts->len > trace->first + 1;
}

static void add_value(Trace *trace, const char *name, Value value)
{
    Value printed = value;
    if (!*name && value.unit == 0)
        printed.unit = last_place(value.number);
    if (value_is_missing(value) || repeats_mark(trace, printed))
        return;
    if (value.text && trace->page->key.label == trace->label.text && !isnan(trace->label.position) &&
        !trace->label.dated)
        name_mark(trace, value.text);
    else
        mark_add(trace, *name ? name : "text", value);
}

static void add_line(Trace *trace, const char *name, const char *line)
{
    Page *page = trace->page;
    const char *colon = strstr(line, ": "), *stated = colon ? colon + 2 : line;
    if (!strpbrk(stated, "0123456789") || strlen(line) > LINE_LENGTH) {
        if (*stated && !g_str_equal(stated, "(?)") && !g_str_equal(stated, "nan") && !strstr(stated, "%{"))
            add_value(trace, colon ? name_around(page, line, stated, stated) : name,
                      value_of_text(label_of_text(page->strings, stated).text));
        return;
    }
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    g_autofree char *pattern = prose_split(page, line, NULL, values);
    const char *hole = pattern;
    for (guint i = 0; i < MIN(values->len, MOST_DETAILS) && (hole = strstr(hole, "{}")); i++, hole += 2)
        add_value(trace, g_str_equal(pattern, "{}") ? name : name_around(page, pattern, hole, hole + 2),
                  g_array_index(values, Value, i));
}

void details_add(Trace *trace, size_t row, gssize column)
{
    for (const Detail *detail = trace->details; detail < trace->details + trace->detail_count; detail++) {
        const json_t *item =
            json_is_array(detail->array) ? json_array_get(detail->array, row) : detail->array;
        item = column < 0 ? item : json_array_get(item, (size_t)column);
        item = json_is_array(item) ? json_array_get(item, detail->item) : item;
        if (!page_spend(trace->page, ITEM_COST + 4 * json_string_length(item)))
            return;
        if (!detail->is_text || !json_is_string(item)) {
            add_value(trace, detail->name, value_of_json(trace->page, item));
            continue;
        }
        g_autofree char *plain = without_markup(json_string_value(item), '\n');
        for (char *rest = plain; rest;)
            add_line(trace, detail->name, squeeze_spaces(strsep(&rest, "\n")));
    }
}
