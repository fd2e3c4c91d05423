#include "report/explain/explain.h"

#include <math.h>

#include "core/base/text.h"
#include "report/explain/contrast.h"

enum {
    PLACES_LISTED = 4,
    LINES_PER_PLACE = 6,
    JSON_LISTED = 20,
    QUOTE_WIDTH = 160,
    LABEL_WIDTH = 60
};

void contrasts_add(Contrasts *contrasts, Contrast contrast)
{
    const char **texts[] = {&contrast.where, &contrast.figure, &contrast.series, &contrast.label,
                            &contrast.measure};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] =
            *texts[i] && **texts[i] ? g_string_chunk_insert_const(contrasts->strings, *texts[i]) : NULL;
    g_array_append_val(contrasts->list, contrast);
}

static void contrast_clear(gpointer data)
{
    json_decref(((Contrast *)data)->current);
    json_decref(((Contrast *)data)->candidate);
}

/* Formats a number, with more digits if it would otherwise look the same as `other`. */
static char *number_text(double number, const json_t *other)
{
    g_autofree char *text = fact_number_text(number), *rival = fact_number_text(json_number_value(other));
    return json_is_number(other) && g_str_equal(text, rival) ? g_strdup_printf("%.15g", number)
                                                             : g_steal_pointer(&text);
}

static char *value_text(const json_t *value, const json_t *other)
{
    if (!value || json_is_null(value))
        return g_strdup("missing");
    if (json_is_number(value))
        return number_text(json_number_value(value), other);
    g_autofree char *whole = json_is_string(value) ? g_strdup(json_string_value(value)) : json_line(value);
    g_autofree char *line = text_one_line(whole, QUOTE_WIDTH);
    return json_is_string(value) ? g_strdup_printf("\"%s\"", line) : g_steal_pointer(&line);
}

static char *label_text(const Contrast *contrast)
{
    g_autofree char *label = text_one_line(contrast->label ? contrast->label : "", LABEL_WIDTH);
    if (!contrast->measure || g_str_equal(contrast->measure, "value"))
        return g_steal_pointer(&label);
    g_autofree char *measure = text_one_line(contrast->measure, LABEL_WIDTH);
    return *label ? g_strdup_printf("%s (%s)", label, measure) : g_steal_pointer(&measure);
}

static void append_place(GString *text, const Contrast *first, guint count, const char *current,
                         const char *candidate)
{
    g_autofree char *amount = text_amount(count, "difference");
    g_string_append_printf(text, "\n%s, %s:", first->where, amount);
    long width = 0;
    for (guint i = 0; i < MIN(count, LINES_PER_PLACE); i++) {
        g_autofree char *label = label_text(first + i);
        width = MAX(width, *label ? g_utf8_strlen(label, -1) + 3 : 0);
    }
    for (const Contrast *contrast = first; contrast < first + MIN(count, LINES_PER_PLACE); contrast++) {
        g_autofree char *label = label_text(contrast),
                        *ours = value_text(contrast->current, contrast->candidate),
                        *theirs = value_text(contrast->candidate, contrast->current);
        g_string_append_printf(text, "\n  %s%*s%s %s   %s %s", label, (int)(width - g_utf8_strlen(label, -1)),
                               "", current, ours, candidate, theirs);
        double before = json_number_value(contrast->current),
               ratio = (json_number_value(contrast->candidate) - before) / fabs(before);
        if (json_is_number(contrast->candidate) && fabs(ratio) < 1e4 && g_str_equal(contrast->kind, "value"))
            g_string_append_printf(text, fabs(ratio) < 0.001 ? "   (%+.1g%%)" : "   (%+.1f%%)", 100 * ratio);
    }
}

static char *list_lines(const Contrasts *contrasts, const char *current, const char *candidate)
{
    GString *text = g_string_new(NULL);
    guint next = 0;
    for (guint places = 0; next < contrasts->list->len && places < PLACES_LISTED; places++) {
        guint first = next;
        while (next < contrasts->list->len &&
               contrast_at(contrasts, next)->where == contrast_at(contrasts, first)->where)
            next++;
        append_place(text, contrast_at(contrasts, first), next - first, current, candidate);
    }
    g_autofree char *rest = text_count(contrasts->list->len - next);
    if (next < contrasts->list->len)
        g_string_append_printf(text, "\nand %s more elsewhere", rest);
    return g_string_free(text, FALSE);
}

static json_t *short_text(const char *text)
{
    g_autofree char *line = text ? text_one_line(text, QUOTE_WIDTH) : NULL;
    return line ? json_from_text(line) : NULL;
}

static json_t *short_value(json_t *value)
{
    g_autofree char *text = json_is_array(value) || json_is_object(value) ? json_line(value) : NULL;
    return text                    ? short_text(text)
           : json_is_string(value) ? short_text(json_string_value(value))
                                   : json_incref(value);
}

static json_t *list_json(const Contrasts *contrasts, const char *output)
{
    json_t *list = json_array();
    for (guint i = 0; i < MIN(contrasts->list->len, JSON_LISTED); i++) {
        const Contrast *one = contrast_at(contrasts, i);
        json_array_append_new(list,
                              json_pack("{ss so so* so* so* so* so* so*}", "kind", one->kind, "output",
                                        json_from_text(output), "figure", short_text(one->figure), "series",
                                        short_text(one->series), "label", short_text(one->label), "measure",
                                        short_text(one->measure), "current", short_value(one->current),
                                        "candidate", short_value(one->candidate)));
    }
    return list;
}

static Reading *read_page(const Document *page)
{
    Reading *reading = reading_new(NULL, -1);
    reading_add(reading, "", page);
    return reading;
}

Explanation *explain(const Verdict *verdict, const Rules *rules, const char *output, const char *current,
                     const char *candidate)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Contrast));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_array_set_clear_func(list, contrast_clear);
    Contrasts contrasts = {.list = list, .strings = strings};
    g_autoptr(Reading) ours = read_page(verdict->current), theirs = read_page(verdict->candidate);
    contrast_values(&contrasts, ours->facts, theirs->facts, rules);
    if (!list->len)
        contrast_words(&contrasts, ours, theirs, verdict);
    if (!list->len)
        contrast_source(&contrasts, verdict);
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){.code = contrasts.code,
                                 .lines = list_lines(&contrasts, current, candidate),
                                 .count = list->len,
                                 .only_order = contrasts.only_order,
                                 .differences = list_json(&contrasts, output)};
    explanation->hint =
        contrasts.hint ? g_strdup(contrasts.hint) : pattern_find(&contrasts, &explanation->pattern);
    return explanation;
}

void explanation_attach(const Explanation *explanation, const char *output, json_t *reason)
{
    json_put_text(reason, "hint", explanation->hint);
    json_put_text(reason, "pattern", explanation->pattern);
    json_put_text(reason, "output", output);
    json_object_set_new(reason, "count", json_integer(explanation->count));
    json_put(reason, "differences", explanation->differences);
}

void explanation_free(Explanation *explanation)
{
    g_free(explanation->lines);
    g_free(explanation->hint);
    json_decref(explanation->differences);
    g_free(explanation);
}
