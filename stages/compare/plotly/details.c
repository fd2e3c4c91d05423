#include "stages/compare/plotly/details.h"

#include <string.h>

#include "stages/compare/report/prose.h"

enum {
    NAME_LENGTH = 80,
    MOST_DECIMALS = 4
};

typedef struct {
    const char *name;
    const json_t *array;
    gint64 item; /* the place in each point's own list; -1 for all of it */
    gboolean is_text;
} Channel;

struct Details {
    Trace *trace;
    GArray *channels;
    GPtrArray *looks; /* the arrays that set points' styles apart */
    const char *look; /* what all points share */
    GHashTable *selected;
    GArray *scratch;
    double total;
};

static const struct {
    const char *path, *name;
} MEASURES[] = {{"marker.size", "size"},
                {"marker.color", "color"},
                {"marker.colors", "color"},
                {"error_y.array", "error"},
                {"error_x.array", "error"},
                {"error_y.arrayminus", "error below"},
                {"error_x.arrayminus", "error below"}};

static const char *const LOOKS[] = {"line.color",           "fillcolor",     "opacity",
                                    "marker.opacity",       "marker.symbol", "marker.line.color",
                                    "marker.line.width",    "line.dash",     "line.width",
                                    "marker.pattern.shape", "pull",          "textfont.color"};

/* Two sizes or shades that the script spells out pick points out, and measure nothing. */
static gboolean is_emphasis(const Trace *trace, const json_t *array)
{
    double first = number_of_json(json_array_get(array, 0)), second = first;
    size_t i;
    json_t *item;
    json_array_foreach (array, i, item) {
        double number = number_of_json(item);
        if (second == first)
            second = number;
        if (number != first && number != second)
            return FALSE;
    }
    return json_array_size(array) > 2 &&
           !json_object_get(json_object_get(trace->json, "marker"), "sizeref") &&
           !member(trace->json, "marker.coloraxis") && wording_has_number(trace->report->wording, first) &&
           wording_has_number(trace->report->wording, second);
}

static void add_channel(Details *details, const char *name, const json_t *array, gint64 item,
                        gboolean is_text)
{
    Channel channel = {name, array, item, is_text};
    if (array && details->channels->len <= DRAFT_VALUES)
        g_array_append_val(details->channels, channel);
}

/* A value goes by its caption, as in "delay=%{customdata[0]}", or else by the words on both sides of it.
 * `start` and `end` enclose it. */
static const char *name_around(Report *report, const char *text, const char *start, const char *end)
{
    const char *from = start;
    while (from > text && start - from < NAME_LENGTH && from[-1] != '>' && from[-1] != '}')
        from = g_utf8_prev_char(from);
    g_autofree char *before = g_strndup(from, (size_t)(start - from));
    g_autofree char *after = g_strndup(end, strpbrk(before, ":=") ? 0 : strcspn(end, "<{"));
    g_autofree char *around = g_strconcat(before, " ", after, NULL);
    g_auto(GStrv) words = words_of(around);
    g_autofree char *name = g_strjoinv(" ", words);
    return g_string_chunk_insert_const(report->strings, name);
}

/* Custom data shows only where a template asks for it. */
static void add_custom_channels(Details *details, const char *key)
{
    static const char FIELD[] = "%{customdata";
    const Trace *trace = details->trace;
    const json_t *templates = json_object_get(trace->json, key);
    const char *template =
        json_string_value(json_is_array(templates) ? json_array_get(templates, 0) : templates);
    for (const char *at = template; at && details->channels->len <= DRAFT_VALUES && (at = strstr(at, FIELD));
         at++) {
        const char *after = at + strlen(FIELD);
        add_channel(details, name_around(trace->report, template, at, after + strcspn(after, "}")),
                    trace_array(trace, "customdata"),
                    *after == '[' ? g_ascii_strtoll(after + 1, NULL, 10) : -1, TRUE);
    }
}

static void append_look(GString *look, const json_t *item)
{
    if (json_is_number(item))
        g_string_append_printf(look, "%.4g", json_number_value(item));
    for (const char *at = json_is_string(item) ? json_string_value(item) : ""; *at; at++)
        if (*at != ' ')
            g_string_append_c(look, g_ascii_tolower(*at));
    if (item)
        g_string_append_c(look, ' ');
}

static gboolean is_from_palette(const Trace *trace, const json_t *color)
{
    size_t i;
    json_t *item;
    json_array_foreach (member(trace->layout, "template.layout.colorway"), i, item)
        if (json_is_string(item) && json_is_string(color) &&
            g_ascii_strcasecmp(json_string_value(item), json_string_value(color)) == 0)
            return TRUE;
    return FALSE;
}

static const char *shared_look(const Trace *trace)
{
    const json_t *color = member(trace->json, "marker.color");
    g_autoptr(GString) look = g_string_new(NULL);
    if (!color)
        color = member(trace->json, "line.color");
    if (!color && !member(trace->json, "marker.colors"))
        g_string_printf(look, "%c%zu ", STYLE_AUTOMATIC, trace->index);
    else if (is_from_palette(trace, color))
        g_string_append_c(look, STYLE_AUTOMATIC);
    if (json_is_string(color))
        append_look(look, color);
    for (size_t i = 0; i < G_N_ELEMENTS(LOOKS); i++)
        if (!trace_array(trace, LOOKS[i]))
            append_look(look, member(trace->json, LOOKS[i]));
    return report_keep(trace->report, look->len ? look->str : " ");
}

/* A colour of its own for each point sets none apart, and would hide a look that does. */
static void add_look(Details *details, const json_t *array)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t distinct = 0;
    for (const char *text; (text = json_string_value(json_array_get(array, distinct))) &&
                           g_hash_table_add(seen, (gpointer)text);)
        distinct++;
    if (array && (distinct < json_array_size(array) || distinct <= 2))
        g_ptr_array_add(details->looks, (gpointer)array);
}

static void find_looks(Details *details)
{
    const Trace *trace = details->trace;
    for (size_t i = 0; i < G_N_ELEMENTS(LOOKS); i++)
        add_look(details, trace_array(trace, LOOKS[i]));
    size_t i;
    json_t *item;
    json_array_foreach (trace_array(trace, "selectedpoints"), i, item)
        g_hash_table_add(details->selected,
                         GUINT_TO_POINTER((guint)CLAMP(json_number_value(item), 0, G_MAXINT)));
}

/* A width that the script worked out is a measure, as on a map of routes. */
static void find_width(Details *details)
{
    const json_t *width = member(details->trace->json, "line.width");
    if (!number_is_whole(json_number_value(width)) &&
        !wording_has_number(details->trace->report->wording, json_number_value(width)))
        add_channel(details, "width", width, -1, FALSE);
}

Details *details_new(Trace *trace)
{
    Details *details = g_new(Details, 1);
    *details = (Details){trace,
                         g_array_new(FALSE, FALSE, sizeof(Channel)),
                         g_ptr_array_new(),
                         shared_look(trace),
                         g_hash_table_new(NULL, NULL),
                         g_array_new(FALSE, FALSE, sizeof(Value)),
                         NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++) {
        const json_t *array = trace_array(trace, MEASURES[i].path);
        gboolean is_marker = g_str_has_prefix(MEASURES[i].path, "marker");
        if (array && is_marker && (!holds_numbers(array) || is_emphasis(trace, array)))
            add_look(details, array);
        else
            add_channel(details, MEASURES[i].name, array, -1, FALSE);
    }
    find_looks(details);
    find_width(details);
    add_channel(details, "", json_object_get(trace->json, "hovertext"), -1, TRUE);
    add_channel(details, "", json_object_get(trace->json, "text"), -1, TRUE);
    add_channel(details, "", trace_array(trace, "hovertemplate"), -1, TRUE);
    add_custom_channels(details, "hovertemplate");
    add_custom_channels(details, "texttemplate");
    return details;
}

void details_free(Details *details)
{
    g_array_unref(details->channels);
    g_array_unref(details->scratch);
    g_ptr_array_unref(details->looks);
    g_hash_table_unref(details->selected);
    g_free(details);
}

void details_set_total(Details *details, double total)
{
    details->total = total;
}

const char *details_style(Details *details, size_t index)
{
    gboolean selected = g_hash_table_contains(details->selected, GSIZE_TO_POINTER(index));
    if (!details->looks->len && !selected)
        return details->look;
    g_autoptr(GString) look = g_string_new(NULL);
    for (guint i = 0; i < details->looks->len; i++)
        append_look(look, json_array_get(details->looks->pdata[i], index));
    g_string_append(g_string_append(look, selected ? "selected " : ""), details->look);
    return g_string_chunk_insert_const(details->trace->report->strings, look->str);
}

static gboolean repeats_mark(const Details *details, const Mark *mark, const Value *value)
{
    static const Tolerance NOISE = {1e-9, 0};
    if (value->text)
        return words_contain(mark->label.text, value->text) ||
               words_contain(details->trace->series->name, value->text);
    Value own[] = {value_of_number("", mark_number(mark)), value_of_number("", mark->label.position),
                   value_of_number("", mark_number(mark) / details->total)};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (values_agree(&own[i], value, NOISE))
            return TRUE;
    return value->unit == 1 &&
           words_contain(mark->label.text,
                         label_of_number(details->trace->report->strings, value->number).text);
}

/* A number given as a mark's text may have been rounded first: 24.2 is then as good as "24.2". */
static Value as_printed(Value value)
{
    for (int decimals = 0; value.unit == 0 && decimals <= MOST_DECIMALS; decimals++) {
        double scaled = value.number * pow(10, decimals);
        if (fabs(scaled - round(scaled)) < 1e-6)
            value.unit = (float)pow(10, -decimals);
    }
    return value;
}

static void add_value(Details *details, Draft *draft, Value value)
{
    Value printed = *value.name ? value : as_printed(value);
    value.optional = !value_is_missing(&value) && repeats_mark(details, &draft->mark, &printed);
    if (value.text && !value.optional && !draft->mark.name && !isnan(draft->mark.label.position) &&
        !draft->mark.label.dated)
        draft->mark.name = value.text;
    draft_add(details->trace, draft, value);
}

/* A line that states no value is itself one, such as a status that the script spells out. */
static void add_line(Details *details, Draft *draft, const char *name, char *line)
{
    Report *report = details->trace->report;
    const char *colon = strstr(line, ": "), *stated = colon ? colon + 2 : line;
    g_array_set_size(details->scratch, 0);
    g_autofree char *pattern =
        strpbrk(stated, "0123456789")
            ? prose_split(&(Prose){report->strings, report->wording, NULL}, line, details->scratch)
            : NULL;
    const char *hole = pattern;
    for (guint i = 0; hole && i < MIN(details->scratch->len, DRAFT_VALUES + 1) && (hole = strstr(hole, "{}"));
         i++, hole += 2) {
        Value value = *value_at(details->scratch, i);
        value.name = g_str_equal(pattern, "{}") ? name : name_around(report, pattern, hole, hole + 2);
        add_value(details, draft, value);
    }
    if (!pattern && *stated && !g_str_equal(stated, "(?)") && !strstr(stated, "%{") &&
        !g_str_equal(stated, "nan"))
        add_value(details, draft,
                  value_of_text(colon ? name_around(report, line, stated, stated) : name,
                                label_of_text(report->strings, stated).text));
}

static void add_item(Details *details, Draft *draft, const Channel *channel, const json_t *item)
{
    if (json_is_array(item))
        item = json_array_get(item, (size_t)MAX(channel->item, 0));
    if (!channel->is_text || !json_is_string(item)) {
        add_value(details, draft, value_of_json(details->trace->report, channel->name, item));
        return;
    }
    g_autofree char *plain = without_markup(json_string_value(item), '\n');
    g_auto(GStrv) lines = g_strsplit(plain, "\n", DRAFT_VALUES);
    for (char **line = lines; *line; line++)
        add_line(details, draft, channel->name, squeeze_spaces(*line));
}

void details_add(Details *details, Draft *draft, size_t index)
{
    draft->mark.style = details_style(details, index);
    for (guint i = 0; i < details->channels->len; i++) {
        const Channel *channel = &g_array_index(details->channels, Channel, i);
        add_item(details, draft, channel,
                 json_is_array(channel->array) ? json_array_get(channel->array, index) : channel->array);
    }
}

void details_add_cell(Details *details, Draft *draft, size_t row, size_t column)
{
    for (guint i = 0; i < details->channels->len; i++) {
        const Channel *channel = &g_array_index(details->channels, Channel, i);
        add_item(details, draft, channel, json_array_get(json_array_get(channel->array, row), column));
    }
}
