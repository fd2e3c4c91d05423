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
} DifferenceCounts;

static gboolean nearly(double a, double b)
{
    return fabs(a - b) <= 2e-3 * fabs(a);
}

static void count_numbers(DifferenceCounts *counts, double ours, double theirs, double unit)
{
    if (counts->numbers++ == 0) {
        counts->ratio = theirs / ours;
        counts->gap = theirs - ours;
    }
    counts->whole += ours == floor(ours) && theirs == floor(theirs);
    counts->lower += theirs < ours;
    counts->higher += theirs > ours;
    counts->cut += theirs == trunc(ours);
    gboolean rounded = FALSE;
    for (int decimals = 0; decimals <= 8; decimals++)
        rounded |= fabs(theirs * pow(10, decimals) - round(ours * pow(10, decimals))) < 1e-6;
    counts->rounded += rounded;
    counts->zero += theirs == 0;
    counts->last_place += unit > 0 && unit < 1 && nearly(unit, fabs(theirs - ours));
    counts->same_ratio += nearly(counts->ratio, theirs / ours);
    counts->same_gap += nearly(counts->gap, theirs - ours);
}

static void count(DifferenceCounts *counts, const Contrast *contrast)
{
    gboolean has_ours = json_is_number(contrast->current), has_theirs = json_is_number(contrast->candidate);
    double ours = json_number_value(contrast->current), theirs = json_number_value(contrast->candidate);
    counts->all++;
    counts->missing += !contrast->candidate;
    counts->extra += !contrast->current;
    counts->null_groups += !contrast->current && contrast->label && strstr(contrast->label, "(missing)");
    counts->zeros_added += !has_ours && has_theirs && theirs == 0;
    counts->zeros_dropped += !has_theirs && has_ours && ours == 0;
    if (has_ours)
        g_array_append_val(counts->ours, ours);
    if (has_theirs)
        g_array_append_val(counts->theirs, theirs);
    if (has_ours && has_theirs)
        count_numbers(counts, ours, theirs, contrast->unit);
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

static Pattern in_labels(const DifferenceCounts *counts)
{
    if (counts->null_groups)
        return pattern("null_group", "the candidate has a group with no label. GROUP BY keeps NULL as a "
                                     "group, where pandas drops it: add IS NOT NULL.");
    if (counts->zeros_added == counts->all)
        return pattern("zero_for_missing",
                       "the candidate shows 0 where the current version shows nothing. Missing is not zero: "
                       "look for COALESCE, fillna(0) or a filled-in grid.");
    if (counts->zeros_dropped == counts->all)
        return pattern("missing_for_zero", "the candidate shows nothing where the current version shows 0. "
                                           "GROUP BY returns no row for an empty group: fill those in.");
    if (counts->missing == counts->all && counts->parts)
        return pattern("truncated", "draw all that the current version draws. If the "
                                    "data for it is missing, look for a LIMIT, a WHERE or an inner join.");
    if (counts->missing == counts->all)
        return pattern("truncated", "labels are missing and the rest agree. Look for a LIMIT, a WHERE or an "
                                    "inner join that drops rows.");
    if (counts->extra == counts->all)
        return pattern("extra_labels",
                       "the candidate shows more and the rest agree. Look for a filter that was left out, a "
                       "repeated row, or a NULL group, which SQL keeps and pandas drops.");
    return pattern(NULL, "the labels differ. Check what the candidate groups by, filters, and sorts by "
                         "before a LIMIT; dates and hours depend on the time zone.");
}

static Pattern in_numbers(const DifferenceCounts *counts)
{
    guint all = counts->numbers;
    if (counts->zero == all)
        return pattern(
            "truncated_to_whole",
            "each of these is 0. Dividing one integer by another truncates in SQL: cast one to numeric.");
    if (counts->cut == all)
        return pattern("truncated_to_whole", "each value has lost its fraction. Dividing one integer by "
                                             "another truncates in SQL: cast one to numeric.");
    if (counts->rounded == all)
        return pattern(
            "rounded",
            "each value is rounded. Take ROUND out of the SQL, and leave rounding to the drawing code.");
    if (all > 1 && counts->same_ratio == all && !nearly(1, counts->ratio))
        return (Pattern){"constant_ratio",
                         g_strdup_printf("each value is %.4g times the current one. Check units and "
                                         "percentages, and whether a join repeats rows.",
                                         counts->ratio)};
    if (all > 2 && counts->same_gap == all)
        return (Pattern){"constant_offset", g_strdup_printf("each value is off by %+.4g.", counts->gap)};
    if (counts->last_place == all)
        return pattern("last_place",
                       "only the last printed digit differs. Check that both work out the same quantity, and "
                       "leave rounding to the script: SQL rounds a half up, Python to even.");
    if (counts->whole == all && counts->lower == all)
        return pattern("all_lower", "each of these is lower. COUNT(column) skips NULLs, where COUNT(*) does "
                                    "not; a WHERE, a LIMIT or an inner join also drops rows.");
    if (counts->whole == all && counts->higher == all)
        return pattern("all_higher", "each of these is higher. A join may repeat rows, a filter may be "
                                     "missing, and distinct counts do not add up across groups.");
    return pattern(NULL, "work out each value as the current version does. Check how NULLs are counted, the "
                         "edges of ranges, time zones, and averages of averages, which need weights.");
}

static Pattern in_figure(const DifferenceCounts *counts)
{
    gboolean relabelled = counts->all > 1 && same_numbers(counts->ours, counts->theirs);
    if (relabelled && !counts->numbers)
        return pattern("relabelled",
                       "the same numbers are under other labels. Spell each label as the current "
                       "version does, and take it from the same row as its value.");
    if (relabelled)
        return pattern("relabelled",
                       "the same numbers are under other labels. Take each label from the same row as its "
                       "value, and check the order of any list of names, and where numbering starts.");
    return counts->numbers ? in_numbers(counts) : in_labels(counts);
}

char *pattern_find(const Contrasts *contrasts, const char **name)
{
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(double));
    DifferenceCounts counts = {.ours = ours, .theirs = theirs, .parts = contrasts->code == CODE_PART_DIFFERS};
    for (guint i = 0; i < contrasts->list->len; i++)
        if (g_strcmp0(contrast_at(contrasts, i)->figure, contrast_at(contrasts, 0)->figure) == 0)
            count(&counts, contrast_at(contrasts, i));
    Pattern found = in_figure(&counts);
    *name = found.name;
    return found.hint;
}
