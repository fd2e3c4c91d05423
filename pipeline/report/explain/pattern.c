#include "report/explain/contrast.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    char *hint;
} Pattern;

/* How many of a figure's differences are of each sort. */
typedef struct {
    guint all, missing, extra, zeros_added, zeros_dropped, null_groups;
    guint numbers, whole, lower, higher, cut, rounded, zero, last_place, same_ratio, same_gap;
    gboolean parts; /* whole series or columns are among them */
    double ratio, gap;
    GArray *ours, *theirs; /* their numbers */
} Census;

static gboolean nearly(double a, double b)
{
    return fabs(a - b) <= 2e-3 * fabs(a);
}

static void count_numbers(Census *census, double ours, double theirs, double unit)
{
    if (census->numbers++ == 0) {
        census->ratio = theirs / ours;
        census->gap = theirs - ours;
    }
    census->whole += ours == floor(ours) && theirs == floor(theirs);
    census->lower += theirs < ours;
    census->higher += theirs > ours;
    census->cut += theirs == trunc(ours);
    gboolean rounded = FALSE;
    for (int decimals = 0; decimals <= 8; decimals++)
        rounded |= fabs(theirs * pow(10, decimals) - round(ours * pow(10, decimals))) < 1e-6;
    census->rounded += rounded;
    census->zero += theirs == 0;
    census->last_place += unit > 0 && unit < 1 && nearly(unit, fabs(theirs - ours));
    census->same_ratio += nearly(census->ratio, theirs / ours);
    census->same_gap += nearly(census->gap, theirs - ours);
}

static void count(Census *census, const Contrast *contrast)
{
    gboolean has_ours = json_is_number(contrast->current), has_theirs = json_is_number(contrast->candidate);
    double ours = json_number_value(contrast->current), theirs = json_number_value(contrast->candidate);
    census->all++;
    census->missing += !contrast->candidate;
    census->extra += !contrast->current;
    census->null_groups += !contrast->current && contrast->label && strstr(contrast->label, "(missing)");
    census->zeros_added += !has_ours && has_theirs && theirs == 0;
    census->zeros_dropped += !has_theirs && has_ours && ours == 0;
    if (has_ours)
        g_array_append_val(census->ours, ours);
    if (has_theirs)
        g_array_append_val(census->theirs, theirs);
    if (has_ours && has_theirs)
        count_numbers(census, ours, theirs, contrast->unit);
}

static int order_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gboolean same_numbers(GArray *ours, GArray *theirs)
{
    g_array_sort(ours, order_doubles);
    g_array_sort(theirs, order_doubles);
    for (guint i = 0; ours->len == theirs->len && i < ours->len; i++)
        if (fabs(g_array_index(ours, double, i) - g_array_index(theirs, double, i)) >
            1e-9 * fabs(g_array_index(ours, double, i)))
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
        return pattern("truncated", "draw all that the current version draws. If the "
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
            "each value is rounded. Take ROUND out of the SQL, and leave rounding to the drawing code.");
    if (all > 1 && census->same_ratio == all && !nearly(1, census->ratio))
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

static Pattern in_figure(const Census *census)
{
    gboolean relabelled = census->all > 1 && same_numbers(census->ours, census->theirs);
    if (relabelled && !census->numbers)
        return pattern("relabelled",
                       "the same numbers are under other labels. Spell each label as the current "
                       "version does, and take it from the same row as its value.");
    if (relabelled)
        return pattern("relabelled",
                       "the same numbers are under other labels. Take each label from the same row as its "
                       "value, and check the order of any list of names, and where numbering starts.");
    return census->numbers ? in_numbers(census) : in_labels(census);
}

char *pattern_find(const Contrasts *contrasts, const char **name)
{
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(double));
    Census census = {.ours = ours, .theirs = theirs, .parts = contrasts->code == CODE_PART_DIFFERS};
    for (guint i = 0; i < contrasts->list->len; i++)
        if (g_strcmp0(contrast_at(contrasts, i)->figure, contrast_at(contrasts, 0)->figure) == 0)
            count(&census, contrast_at(contrasts, i));
    Pattern found = in_figure(&census);
    *name = found.name;
    return found.hint;
}
