#include "stages/compare/match/explain.h"

#include <string.h>

#include "core/base/text.h"

enum {
    GROUPS_LISTED = 4,
    LINES_PER_KIND = 5,
    JSON_LISTED = 20,
    NAME_WIDTH = 70,
    QUOTE_WIDTH = 160,
    LABEL_WIDTH = 44
};

static const char *const KIND_NAMES[] = {"value", "missing", "extra", "highlight", "name",
                                         "value", "tie",     "name",  "order",     "extra"};

static gboolean same_place(const Place *a, const Place *b)
{
    return a->figure == b->figure && g_str_equal(a->title, b->title) && g_str_equal(a->series, b->series);
}

static double ratio_of(const Difference *difference)
{
    return (difference->candidate.number - difference->current.number) / fabs(difference->current.number);
}

/* By kind, and then those that moved most. */
static int order_differences(gconstpointer left, gconstpointer right)
{
    const Difference *a = *(Difference *const *)left, *b = *(Difference *const *)right;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    return numbers_order(-fabs(a->candidate.number - a->current.number),
                         -fabs(b->candidate.number - b->current.number));
}

/* The run of differences at one place that starts at `*next`, in the order in which to list them. */
static GPtrArray *next_group(const GArray *differences, guint *next)
{
    GPtrArray *group = g_ptr_array_new();
    const Place *place = &difference_at(differences, *next)->place;
    for (; *next < differences->len && same_place(place, &difference_at(differences, *next)->place); ++*next)
        g_ptr_array_add(group, difference_at(differences, *next));
    g_ptr_array_sort(group, order_differences);
    return group;
}

/* Those worth listing: a few of each kind. */
static gboolean is_listed(const GPtrArray *group, guint index)
{
    const Difference *difference = group->pdata[index];
    return index < LINES_PER_KIND ||
           ((const Difference *)group->pdata[index - LINES_PER_KIND])->kind != difference->kind;
}

static char *value_text(const Difference *difference, const Value *value)
{
    if (!value->text) {
        g_autofree char *number = fact_number_text(value->number);
        return g_strconcat(number, value->percent ? "%" : "", value->suffix ? " " : NULL, value->suffix,
                           NULL);
    }
    g_autofree char *line = text_one_line(value->text, QUOTE_WIDTH);
    gboolean describes = difference->is_part || difference->kind == DIFFERENCE_HIGHLIGHT ||
                         difference->kind >= REMARK_LINE_ORDER;
    return g_strdup_printf(describes ? "%s" : "\"%s\"", line);
}

static char *label_text(const Difference *difference)
{
    g_autofree char *label = text_one_line(difference->label, LABEL_WIDTH);
    g_autofree char *measure = text_one_line(difference->measure, LABEL_WIDTH);
    if (!*measure || g_str_equal(measure, "value") || difference->place.source == FACT_TEXT)
        return g_steal_pointer(&label);
    return *label ? g_strdup_printf("%s (%s)", label, measure) : g_steal_pointer(&measure);
}

static void append_line(GString *text, const Difference *difference, long width, Sides sides)
{
    g_autofree char *label = label_text(difference);
    g_autofree char *ours = value_text(difference, &difference->current),
                    *theirs = value_text(difference, &difference->candidate);
    int padding = width ? (int)(width - g_utf8_strlen(label, -1)) + 3 : 0;
    g_string_append_printf(text, "\n  %s%*s%s %s   %s %s", label, padding, "", sides.current, ours,
                           sides.candidate, theirs);
    if (isfinite(ratio_of(difference)))
        g_string_append_printf(text, fabs(ratio_of(difference)) < 0.001 ? "   (%+.1g%%)" : "   (%+.1f%%)",
                               100 * ratio_of(difference));
}

static void append_quoted(GString *text, const char *before, const char *quote, long width)
{
    g_autofree char *line = text_one_line(quote, width);
    g_string_append_printf(text, "%s\"%s\"", before, line);
}

static void append_count(GString *text, guint count, const char *one, const char *many)
{
    g_autofree char *number = text_count(count);
    if (count)
        g_string_append_printf(text, ", %s %s", number, count == 1 ? one : many);
}

static void append_counts(GString *text, const GPtrArray *group, const Place *place)
{
    guint counts[REMARK_UNCHECKED + 1] = {0};
    for (guint i = 0; i < group->len; i++)
        counts[((const Difference *)group->pdata[i])->kind] +=
            !((const Difference *)group->pdata[i])->is_part;
    guint changed = counts[DIFFERENCE_VALUE] + counts[REMARK_WHOLE_NUMBER];
    append_count(text, changed, "value differs", "values differ");
    append_count(text, counts[DIFFERENCE_MISSING], "label is missing", "labels are missing");
    append_count(text, counts[DIFFERENCE_EXTRA], "label is extra", "labels are extra");
    g_autofree char *size = text_count(place->size);
    if (changed || counts[DIFFERENCE_MISSING] || counts[DIFFERENCE_EXTRA])
        g_string_append_printf(text, " among %s %s%s", size, place->source == FACT_TABLE ? "row" : "mark",
                               place->size == 1 ? "" : "s");
}

static void append_heading(GString *text, const GPtrArray *group, Sides sides)
{
    const Place *place = &((const Difference *)group->pdata[0])->place;
    if (place->source == FACT_TEXT) {
        g_string_append_printf(text, "\nin the text, %s says",
                               *place->title ? sides.current : sides.candidate);
        append_quoted(text, " ", *place->title ? place->title : place->quote, QUOTE_WIDTH);
        if (*place->title && *place->quote) {
            g_string_append_printf(text, " and %s says", sides.candidate);
            append_quoted(text, " ", place->quote, QUOTE_WIDTH);
        }
    } else {
        g_string_append_printf(text, "\n%s ", place->source == FACT_TABLE ? "table" : "figure");
        if (*place->title)
            append_quoted(text, "", place->title, NAME_WIDTH);
        else
            g_string_append_printf(text, "%u", place->figure);
        if (*place->series)
            append_quoted(text, place->source == FACT_TABLE ? ", column " : ", series ", place->series,
                          NAME_WIDTH);
        append_counts(text, group, &((const Difference *)group->pdata[group->len - 1])->place);
    }
    g_string_append_c(text, ':');
}

static void append_group(GString *text, const GPtrArray *group, Sides sides)
{
    append_heading(text, group, sides);
    long width = 0;
    for (guint i = 0; i < group->len; i++) {
        g_autofree char *label = is_listed(group, i) ? label_text(group->pdata[i]) : NULL;
        width = label ? MAX(width, g_utf8_strlen(label, -1)) : width;
    }
    for (guint i = 0; i < group->len; i++)
        if (is_listed(group, i))
            append_line(text, group->pdata[i], width, sides);
}

void explain_lines(GString *text, const GArray *differences, Sides sides)
{
    guint next = 0;
    for (guint listed = 0; next < differences->len && listed < GROUPS_LISTED; listed++) {
        g_autoptr(GPtrArray) group = next_group(differences, &next);
        append_group(text, group, sides);
    }
    g_autofree char *rest = text_count(differences->len - next);
    if (next < differences->len)
        g_string_append_printf(text, "\nand %s more elsewhere", rest);
}

static json_t *text_json(const char *text)
{
    g_autofree char *line = text && *text ? text_one_line(text, QUOTE_WIDTH) : NULL;
    return line ? json_from_text(line) : NULL;
}

static json_t *value_json(const Difference *difference, const Value *value)
{
    if (value_is_missing(value))
        return difference->kind == DIFFERENCE_VALUE ? json_null() : NULL;
    return value->text ? text_json(value->text) : json_real(value->number);
}

static json_t *difference_json(const char *output, const Difference *difference)
{
    const Place *place = &difference->place;
    gboolean in_text = place->source == FACT_TEXT;
    return json_pack("{ss ss so* so* so* so* so* so*}", "kind", KIND_NAMES[difference->kind], "output",
                     output, "figure", in_text ? NULL : text_json(place->title), "series",
                     text_json(place->series), "label", text_json(difference->label), "measure",
                     in_text ? NULL : text_json(difference->measure), "current",
                     value_json(difference, &difference->current), "candidate",
                     value_json(difference, &difference->candidate));
}

json_t *explain_json(const char *output, const GArray *differences)
{
    json_t *array = json_array();
    for (guint next = 0; next < differences->len && json_array_size(array) < JSON_LISTED;) {
        g_autoptr(GPtrArray) group = next_group(differences, &next);
        gboolean all = differences->len <= JSON_LISTED;
        for (guint i = 0; i < group->len && json_array_size(array) < JSON_LISTED; i++)
            if (all || is_listed(group, i))
                json_array_append_new(array, difference_json(output, group->pdata[i]));
    }
    return array;
}

Code explain_code(const GArray *differences)
{
    const Difference *first = difference_at(differences, 0);
    if (first->kind == DIFFERENCE_HIGHLIGHT)
        return CODE_HIGHLIGHT_DIFFERS;
    if (first->place.source == FACT_TEXT)
        return CODE_TEXT_DIFFERS;
    for (guint i = 0; i < differences->len; i++)
        if (difference_at(differences, i)->kind == DIFFERENCE_VALUE &&
            difference_at(differences, i)->place.source != FACT_TEXT)
            return CODE_VALUE_DIFFERS;
    return first->is_part ? CODE_PART_DIFFERS : CODE_LABELS_DIFFER;
}
