#include "stages/compare/match/ties.h"

#include "stages/compare/match/fit.h"

/* One of the marks' values, added up over the series. */
typedef struct {
    GHashTable *by_label; /* of double */
    double least, most;
} Totals;

static void totals_clear(Totals *totals)
{
    g_hash_table_unref(totals->by_label);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Totals, totals_clear)

/* What the labels may have been ranked by. */
typedef struct {
    guint column;
    const char *series;   /* its name, or NULL for all together */
    const char *left_out; /* a label, or NULL */
} Ranking;

static Totals totals_of(const Block *block, Ranking ranking)
{
    Totals totals = {g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free), NAN, NAN};
    for (guint i = 0; i < block->series->len; i++) {
        const GArray *marks = ((const Series *)block->series->pdata[i])->marks;
        for (guint j = 0; j < marks->len; j++) {
            const Mark *mark = mark_at(marks, j);
            if (g_strcmp0(mark->label.text, ranking.left_out) == 0 ||
                (ranking.series && !g_str_equal(mark->series, ranking.series)))
                continue;
            double *total = g_hash_table_lookup(totals.by_label, mark->label.text);
            if (!total)
                g_hash_table_insert(totals.by_label, (gpointer)mark->label.text, total = g_new0(double, 1));
            *total += ranking.column < mark->count ? mark->values[ranking.column].number : NAN;
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, totals.by_label);
    for (gpointer total; g_hash_table_iter_next(&each, NULL, &total);) {
        totals.least = fmin(totals.least, *(double *)total);
        totals.most = fmax(totals.most, *(double *)total);
    }
    return totals;
}

static gboolean same_number(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(a);
}

/* A label that one recipe alone spells out was renamed, not picked by rank. Nor was a missing one. */
static gboolean could_be_ranked(const Comparison *comparison, const char *label)
{
    return !words_contain(label, LABEL_MISSING) && g_ascii_strcasecmp(label, "nan") != 0 &&
           g_ascii_strcasecmp(label, "none") != 0 && *label &&
           (!isnan(number_of_text(label)) || wording_has_literal(comparison->rules->current, label) ==
                                                 wording_has_literal(comparison->rules->candidate, label));
}

/* Adds the labels that only `ours` has. FALSE unless each has the value `cutoff`. */
static gboolean add_own_labels(const Comparison *comparison, const Totals *ours, const Totals *theirs,
                               double cutoff, GHashTable *tied)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, ours->by_label);
    for (gpointer label, total; g_hash_table_iter_next(&each, &label, &total);) {
        if (g_hash_table_contains(theirs->by_label, label))
            continue;
        if (!same_number(cutoff, *(double *)total) || !could_be_ranked(comparison, label))
            return FALSE;
        g_hash_table_add(tied, label);
    }
    return TRUE;
}

static gboolean keeps_that_many(const Wording *wording, guint count)
{
    static const char *const CUTS[] = {"limit",     "fetch", "head",       "tail",       "nlargest",
                                       "nsmallest", "rank",  "row_number", "most_common"};
    g_autofree char *slice = g_strdup_printf("%u]", count);
    gboolean cuts = wording_has_phrase(wording, slice);
    for (size_t i = 0; i < G_N_ELEMENTS(CUTS); i++)
        cuts |= wording_has_words(wording, CUTS[i], -1);
    return cuts && wording_has_number(wording, count);
}

static GHashTable *ties_in_ranking(const Comparison *comparison, const Block *current, const Block *candidate,
                                   Ranking ranking)
{
    g_auto(Totals) ours = totals_of(current, ranking);
    g_auto(Totals) theirs = totals_of(candidate, ranking);
    guint count = g_hash_table_size(ours.by_label);
    if (count != g_hash_table_size(theirs.by_label) || !keeps_that_many(comparison->rules->current, count))
        return NULL;
    const double cutoffs[] = {ours.least, ours.most};
    for (size_t i = 0; i < G_N_ELEMENTS(cutoffs); i++) {
        g_autoptr(GHashTable) tied = g_hash_table_new(g_str_hash, g_str_equal);
        if (add_own_labels(comparison, &ours, &theirs, cutoffs[i], tied) &&
            add_own_labels(comparison, &theirs, &ours, cutoffs[i], tied) && g_hash_table_size(tied))
            return g_steal_pointer(&tied);
    }
    return NULL;
}

/* The column that a table is sorted by, else its first number; a chart's value. */
static guint ranking_column(const Block *block)
{
    const GArray *marks = ((const Series *)block->series->pdata[0])->marks;
    const Mark *top = mark_at(marks, 0);
    guint fallback = G_MAXUINT;
    for (guint column = 0; block->kind == BLOCK_TABLE && column < top->count; column++) {
        const Value *value = &top->values[column];
        if (value->is_label || value->text || (column == 0 && value->number == 1))
            continue;
        gboolean rises = FALSE, falls = FALSE;
        for (guint i = 1; i < marks->len; i++) {
            double step =
                mark_at(marks, i)->values[column].number - mark_at(marks, i - 1)->values[column].number;
            rises |= step > 0;
            falls |= step < 0;
        }
        if (rises != falls)
            return column;
        fallback = MIN(fallback, column);
    }
    return fallback == G_MAXUINT ? 0 : fallback;
}

/* A last bar or row that the recipe adds after its top N, such as "Other" or "Total"; else NULL. */
static const char *label_of_the_rest(const Comparison *comparison, const Block *block)
{
    const GArray *marks = ((const Series *)block->series->pdata[0])->marks;
    const char *ends[] = {mark_at(marks, marks->len - 1)->label.text, mark_at(marks, 0)->label.text};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (wording_has_literal(comparison->rules->current, ends[i]))
            return ends[i];
    return NULL;
}

GHashTable *ties_at_cutoff(const Comparison *comparison, const Block *current, const Block *candidate)
{
    if (current->is_grid || current->kind == BLOCK_GUIDES ||
        ((const Series *)current->series->pdata[0])->is_line)
        return NULL;
    guint column = ranking_column(current);
    const char *rest = label_of_the_rest(comparison, current);
    /* Stacks are ranked by their totals; bars with a second measure beside them, by the first. */
    const Ranking rankings[] = {{column, NULL, NULL},
                                {column, NULL, rest},
                                {column, ((const Series *)current->series->pdata[0])->name, rest}};
    GHashTable *tied = NULL;
    for (size_t i = 0; !tied && i < G_N_ELEMENTS(rankings); i++)
        tied = ties_in_ranking(comparison, current, candidate, rankings[i]);
    return tied;
}

gboolean ties_for_first(const Report *report, const char *first, const char *second)
{
    gboolean tied = FALSE;
    for (guint i = 0; i < report->blocks->len; i++) {
        const Block *block = report->blocks->pdata[i];
        g_auto(Totals) totals = totals_of(block, (Ranking){.column = ranking_column(block)});
        const double *a = g_hash_table_lookup(totals.by_label, first),
                     *b = g_hash_table_lookup(totals.by_label, second);
        if (a && b &&
            !(same_number(*a, *b) && (same_number(*a, totals.most) || same_number(*a, totals.least))))
            return FALSE;
        tied |= a && b;
    }
    return tied;
}
