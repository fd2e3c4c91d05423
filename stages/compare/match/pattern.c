#include "stages/compare/match/pattern.h"

/* How many of a figure's differences are of each sort. */
typedef struct {
    guint all, missing, extra, parts, zeros_added, zeros_dropped, null_groups;
    guint numbers, whole, lower, higher, cut, rounded, zero, last_place, same_ratio, same_gap;
    double ratio, gap;
    GArray *ours, *theirs; /* their numbers */
} Census;

static gboolean nearly(double a, double b)
{
    return fabs(a - b) <= 2e-3 * fabs(a);
}

static void count_numbers(Census *census, const Value *current, const Value *candidate)
{
    double ours = current->number, theirs = candidate->number;
    if (census->numbers++ == 0) {
        census->ratio = theirs / ours;
        census->gap = theirs - ours;
    }
    census->whole += number_is_whole(ours) && number_is_whole(theirs);
    census->lower += theirs < ours;
    census->higher += theirs > ours;
    census->cut += theirs == trunc(ours);
    census->rounded += theirs == round(ours) || nearly(theirs, round(ours * 10) / 10) ||
                       nearly(theirs, round(ours * 100) / 100);
    census->zero += theirs == 0;
    census->last_place +=
        current->unit > 0 && current->unit < 1 && nearly(current->unit, fabs(theirs - ours));
    census->same_ratio += nearly(census->ratio, theirs / ours);
    census->same_gap += nearly(census->gap, theirs - ours);
}

static void count(Census *census, const Difference *difference)
{
    const Value *current = &difference->current, *candidate = &difference->candidate;
    census->all++;
    census->missing += difference->kind == DIFFERENCE_MISSING;
    census->extra += difference->kind == DIFFERENCE_EXTRA;
    census->parts += difference->is_part;
    census->null_groups +=
        difference->kind == DIFFERENCE_EXTRA && words_contain(difference->label, LABEL_MISSING);
    census->zeros_added += value_is_missing(current) && candidate->number == 0;
    census->zeros_dropped += value_is_missing(candidate) && current->number == 0;
    if (!isnan(current->number))
        g_array_append_val(census->ours, current->number);
    if (!isnan(candidate->number))
        g_array_append_val(census->theirs, candidate->number);
    if (!isnan(current->number) && !isnan(candidate->number))
        count_numbers(census, current, candidate);
}

static int order_doubles(gconstpointer a, gconstpointer b)
{
    return numbers_order(*(const double *)a, *(const double *)b);
}

static gboolean same_numbers(GArray *ours, GArray *theirs)
{
    g_array_sort(ours, order_doubles);
    g_array_sort(theirs, order_doubles);
    for (guint i = 0; ours->len == theirs->len && i < ours->len; i++)
        if (!nearly(g_array_index(ours, double, i), g_array_index(theirs, double, i)))
            return FALSE;
    return ours->len > 0 && ours->len == theirs->len;
}

static Pattern pattern(const char *name, const char *hint)
{
    return (Pattern){name, g_strdup(hint)};
}

static Pattern in_labels(const Census *census)
{
    if (census->null_groups)
        return pattern("null_group", "the candidate has a group with no label. GROUP BY keeps NULL as a "
                                     "group, where pandas drops it: add IS NOT NULL.");
    if (census->zeros_added == census->all)
        return pattern("zero_for_missing",
                       "the candidate shows 0 where the current version shows nothing. Missing is not zero: "
                       "look for COALESCE, fillna(0) or a filled-in grid.");
    if (census->zeros_dropped == census->all)
        return pattern("missing_for_zero", "the candidate shows nothing where the current version shows 0. "
                                           "GROUP BY returns no row for an empty group: fill those in.");
    if (census->missing == census->all && census->parts)
        return pattern("truncated",
                       "draw all that the current version draws, with Plotly or as an HTML table. If the "
                       "data for it is missing, look for a LIMIT, a WHERE or an inner join.");
    if (census->missing == census->all)
        return pattern("truncated", "labels are missing and the rest agree. Look for a LIMIT, a WHERE or an "
                                    "inner join that drops rows.");
    if (census->extra == census->all)
        return pattern("extra_labels",
                       "the candidate shows more and the rest agree. Look for a filter that was left out, a "
                       "repeated row, or a NULL group, which SQL keeps and pandas drops.");
    return pattern(NULL, "the labels differ. Check what the candidate groups by, filters, and sorts by "
                         "before a LIMIT; dates and hours depend on the time zone.");
}

static Pattern in_numbers(const Census *census)
{
    guint all = census->numbers;
    if (census->zero == all)
        return pattern(
            "truncated_to_whole",
            "each of these is 0. Dividing one integer by another truncates in SQL: cast one to numeric.");
    if (census->cut == all)
        return pattern("truncated_to_whole", "each value has lost its fraction. Dividing one integer by "
                                             "another truncates in SQL: cast one to numeric.");
    if (census->rounded == all)
        return pattern(
            "rounded",
            "each value is rounded further than the tolerance allows. Round as the current version does.");
    if (all > 1 && census->same_ratio == all)
        return (Pattern){"constant_ratio",
                         g_strdup_printf("each value is %.4g times the current one. Check units and "
                                         "percentages, and whether a join repeats rows.",
                                         census->ratio)};
    if (all > 2 && census->same_gap == all)
        return (Pattern){"constant_offset", g_strdup_printf("each value is off by %+.4g.", census->gap)};
    if (census->last_place == all)
        return pattern("last_place",
                       "only the last printed digit differs. Check that both work out the same quantity, and "
                       "leave rounding to the script: SQL rounds a half up, Python to even.");
    if (census->whole == all && census->lower == all)
        return pattern("all_lower", "each of these is lower. COUNT(column) skips NULLs, where COUNT(*) does "
                                    "not; a WHERE, a LIMIT or an inner join also drops rows.");
    if (census->whole == all && census->higher == all)
        return pattern("all_higher", "each of these is higher. A join may repeat rows, a filter may be "
                                     "missing, and distinct counts do not add up across groups.");
    return pattern(NULL, "work out each value as the current version does. Check how NULLs are counted, the "
                         "edges of ranges, time zones, and averages of averages, which need weights.");
}

static Pattern in_figure(const Census *census, const Difference *first)
{
    if (first->kind == DIFFERENCE_HIGHLIGHT)
        return pattern(
            NULL, "the values agree, but other marks stand out. Use the current version's conditions, and "
                  "pick marks by their values, not by "
                  "their place in the rows: SQL returns rows in no order unless told.");
    if (first->kind == DIFFERENCE_NAME)
        return pattern(NULL,
                       "name each series, column, axis and panel after the data that it shows, spelled as "
                       "the current version does.");
    gboolean relabelled = census->all > 1 && same_numbers(census->ours, census->theirs);
    if (relabelled && !census->numbers)
        return pattern("relabelled",
                       "the same numbers are under other labels. Spell each label as the current "
                       "version does, and take it from the same row as its value.");
    if (relabelled)
        return pattern("relabelled",
                       "the same numbers are under other labels. Take each label from the same row as its "
                       "value, and check the order of any list of names, and where numbering starts.");
    if (first->place.source == FACT_TEXT && !census->numbers)
        return pattern(NULL, "the wording may change, but the text must state the same values and labels. "
                             "Work them out from the data as the current version does.");
    return census->numbers ? in_numbers(census) : in_labels(census);
}

Pattern pattern_find(const GArray *differences)
{
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(double));
    Census census = {.ours = ours, .theirs = theirs};
    const Difference *first = difference_at(differences, 0);
    for (guint i = 0; i < differences->len; i++)
        if (difference_at(differences, i)->place.figure == first->place.figure)
            count(&census, difference_at(differences, i));
    return in_figure(&census, first);
}
