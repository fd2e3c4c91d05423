#include "core/facts/facts.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/outcome.h"
#include "core/base/text.h"

enum {
    FORMAT = 2,
    NAME_WIDTH = 70
};

static const char *const SOURCE_NAMES[] = {"chart", "table", "text"};

Facts *facts_new(void)
{
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){.list = g_array_new(FALSE, FALSE, sizeof(Fact)),
                     .strings = g_string_chunk_new(65536),
                     .format = FORMAT};
    return facts;
}

void facts_free(Facts *facts)
{
    g_array_unref(facts->list);
    g_string_chunk_free(facts->strings);
    g_free(facts);
}

/* Returns a copy of `text` that the list owns. Neighbouring facts share most of their key, so the copy for
 * the previous fact is reused if it is equal. */
static const char *copy_text(Facts *facts, const char *text, const char *previous)
{
    if (!text || !*text)
        return "";
    return g_strcmp0(text, previous) == 0 ? previous : g_string_chunk_insert(facts->strings, text);
}

void facts_add(Facts *facts, const Fact *fact)
{
    const Fact *last = facts->list->len ? facts_at(facts, facts->list->len - 1) : &(Fact){0};
    Fact copy = *fact;
    copy.output = copy_text(facts, fact->output, last->output);
    copy.figure = copy_text(facts, fact->figure, last->figure);
    copy.series = copy_text(facts, fact->series, last->series);
    copy.label = copy_text(facts, fact->label, last->label);
    copy.measure = copy_text(facts, fact->measure, last->measure);
    copy.text = fact->text ? copy_text(facts, fact->text, last->text) : NULL;
    g_array_append_val(facts->list, copy);
}

static void load_group(Facts *facts, const json_t *group)
{
    Fact fact = {.output = json_text(group, "output"),
                 .figure = json_text(group, "figure"),
                 .series = json_text(group, "series")};
    for (size_t source = 0; source < G_N_ELEMENTS(SOURCE_NAMES); source++)
        if (g_strcmp0(json_text(group, "source"), SOURCE_NAMES[source]) == 0)
            fact.source = (FactSource)source;
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(group, "facts"), i, row) {
        const json_t *value = json_array_get(row, 2);
        fact.label = json_string_value(json_array_get(row, 0));
        fact.measure = json_string_value(json_array_get(row, 1));
        fact.text = json_string_value(value);
        fact.number = json_is_number(value) ? json_number_value(value) : NAN;
        fact.clock = json_array_size(row) > 3;
        facts_add(facts, &fact);
    }
}

Facts *facts_load(const char *path, GError **error)
{
    json_auto_t *json = json_read(path, error);
    if (!json)
        return NULL;
    gint64 format = json_count(json, "format");
    if (format < 1 || format > FORMAT) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "%s does not hold facts in format 1 to %d", path,
                    FORMAT);
        return NULL;
    }
    Facts *facts = facts_new();
    facts->format = (int)format;
    size_t i;
    json_t *group;
    json_array_foreach (json_object_get(json, "groups"), i, group)
        load_group(facts, group);
    return facts;
}

static void append_string(GString *out, const char *before, const char *text)
{
    g_string_append(out, before);
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c++) {
        if ((guchar)*c < ' ' || *c == '"' || *c == '\\')
            g_string_append_printf(out, "\\u%04x", (unsigned)*c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

char *number_spell(double number, int digits, char text[G_ASCII_DTOSTR_BUF_SIZE])
{
    static const double POWERS[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double size = fabs(number);
    int places = digits - 1;
    while (places > 0 && size >= POWERS[digits - places])
        places--;
    long double scaled = (long double)size * POWERS[places];
    gint64 rest = size >= 1 && size < POWERS[digits] - 1 ? llrintl(scaled) : 0;
    /* Leave the hard cases to printf(): a number below 1 or too large for plain digits, a number close to
     * halfway between two results, and a long double that is too short to be exact. */
    if (!rest || fabsl(scaled - (long double)rest) > 0.49 || LDBL_MANT_DIG < 64) {
        char format[8];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, format, number);
    }
    for (; places > 0 && rest % 10 == 0; places--)
        rest /= 10;
    char *at = text + G_ASCII_DTOSTR_BUF_SIZE;
    for (*--at = '\0'; rest; rest /= 10) {
        *--at = (char)('0' + rest % 10);
        if (--places == 0)
            *--at = '.';
    }
    if (number < 0)
        *--at = '-';
    return at;
}

static void append_fact(GString *out, const Fact *fact)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    append_string(out, "  [", fact->label);
    append_string(out, ", ", fact->measure);
    g_string_append(out, ", ");
    if (fact->text)
        append_string(out, "", fact->text);
    else if (isfinite(fact->number))
        g_string_append(out, number_spell(fact->number, 15, number));
    else
        g_string_append(out, "null");
    g_string_append(out, fact->clock ? ", \"clock\"]" : "]");
}

static gboolean same_group(const Fact *a, const Fact *b)
{
    return a->source == b->source && g_str_equal(a->series, b->series) && g_str_equal(a->figure, b->figure) &&
           g_str_equal(a->output, b->output);
}

/* Writes the JSON by hand, one fact on each line. Building jansson values first takes several times as long
 * for a large chart. */
gboolean facts_publish(const char *path, const Facts *facts, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "{\"format\": %d, \"groups\": [", FORMAT);
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts_at(facts, i);
        if (i > 0 && same_group(fact, fact - 1)) {
            g_string_append(out, ",\n");
        } else {
            append_string(out, i > 0 ? "]},\n {\"output\": " : "\n {\"output\": ", fact->output);
            append_string(out, ", \"source\": ", SOURCE_NAMES[fact->source]);
            append_string(out, ", \"figure\": ", fact->figure);
            append_string(out, ", \"series\": ", fact->series);
            g_string_append(out, ", \"facts\": [\n");
        }
        append_fact(out, fact);
    }
    g_string_append(out, facts->list->len ? "]}\n]}\n" : "]}\n");
    return file_publish(path, out->str, out->len, PUBLISH_PLAIN, error);
}

static void append_name(GString *place, const char *before, const char *name, const char *after)
{
    if (!*name)
        return;
    g_autofree char *line = text_one_line(name, NAME_WIDTH);
    g_string_append_printf(place, "%s%s%s", before, line, after);
}

char *fact_place(const Fact *fact)
{
    GString *place = g_string_new(NULL);
    append_name(place, "", fact->output, "");
    append_name(place, ", \"", fact->figure, "\"");
    append_name(place, fact->source == FACT_TEXT ? ", text \"" : ", series \"", fact->series, "\"");
    append_name(place, ", ", fact->label, "");
    if (!g_str_equal(fact->measure, "value"))
        append_name(place, " (", fact->measure, ")");
    return g_string_free(place, FALSE);
}

char *fact_number_text(double number)
{
    if (isnan(number))
        return g_strdup("missing");
    double size = fabs(number);
    if (size < 1000 || size >= 1e15)
        return g_strdup_printf("%.6g", number + 0.0);
    gint64 hundredths = llround(size * 100);
    g_autofree char *whole = text_count(hundredths / 100);
    const char *sign = number < 0 ? "-" : "";
    if (hundredths % 100 == 0)
        return g_strconcat(sign, whole, NULL);
    return g_strdup_printf("%s%s.%02d", sign, whole, (int)(hundredths % 100));
}

char *fact_value_text(const Fact *fact)
{
    if (!fact || !fact->text)
        return fact_number_text(fact ? fact->number : NAN);
    g_autofree char *line = text_one_line(fact->text, NAME_WIDTH);
    return g_strdup_printf("\"%s\"", line);
}
