#include "stages/compare/match/series.h"

#include <string.h>

#include "stages/compare/match/cells.h"
#include "stages/compare/match/highlight.h"
#include "stages/compare/match/pairing.h"
#include "stages/compare/report/gist.h"

typedef struct {
    Comparison *comparison;
    const Block *current, *candidate;
    GHashTable *left_out;
} Panel;

static const Series *series_at(const Block *block, guint index)
{
    return block->series->pdata[index];
}

void series_sign(gconstpointer series, GArray *hashes)
{
    const GArray *marks = ((const Series *)series)->marks;
    for (guint i = 0; i < marks->len; i++)
        sign_value(hashes, mark_at(marks, i)->label.text, mark_at(marks, i)->values);
}

static void gather(const Panel *panel, GArray *marks, const Series *series)
{
    for (guint i = 0; i < series->marks->len; i++)
        if (!panel->left_out ||
            !g_hash_table_contains(panel->left_out, mark_at(series->marks, i)->label.text))
            g_array_append_vals(marks, mark_at(series->marks, i), 1);
}

/* A bar stands at its bin's left edge or middle, or is labelled with its range, such as "[0, 5)". */
static double bar_position(const Mark *mark)
{
    Value value;
    const char *text = mark->label.text + strspn(mark->label.text, "[(");
    return !isnan(mark->label.position) ? mark->label.position
           : number_scan(text, &value)  ? value.number
                                        : NAN;
}

/* Gives bars the labels of the histogram's bins that they stand in. */
static void put_in_bins(Comparison *comparison, GArray *marks, const Bins *bins)
{
    for (guint i = 0; i < marks->len; i++) {
        Mark *mark = mark_at(marks, i);
        gint64 bin = bins_find(bins, bar_position(mark));
        if (bin >= 0)
            mark->label = bins_label(bins, comparison->scratch->strings, bin);
        mark->optional |= mark_number(mark) == 0;
    }
}

static char *flipped(const char *label)
{
    const char *cross = strstr(label, LABEL_CROSS);
    return cross ? g_strdup_printf("%s" LABEL_CROSS "%.*s", cross + strlen(LABEL_CROSS), (int)(cross - label),
                                   label)
                 : g_strdup(label);
}

/* A grid may have its rows for columns, if its labels turned with it. */
static void turn_if_needed(Comparison *comparison, const GArray *current, GArray *candidate)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < current->len; i++)
        g_hash_table_add(labels, (gpointer)mark_at(current, i)->label.text);
    guint straight = 0, turned = 0;
    for (guint i = 0; i < candidate->len; i++)
        straight += g_hash_table_contains(labels, mark_at(candidate, i)->label.text);
    for (guint i = 0; straight < candidate->len && i < candidate->len; i++) {
        g_autofree char *label = flipped(mark_at(candidate, i)->label.text);
        turned += g_hash_table_contains(labels, label);
    }
    for (guint i = 0; turned > straight && i < candidate->len; i++) {
        g_autofree char *label = flipped(mark_at(candidate, i)->label.text);
        mark_at(candidate, i)->label.text = report_keep(comparison->scratch, label);
    }
}

static gboolean may_be_respelled(const Label *label)
{
    return !label->dated && (isnan(label->position) || number_is_whole(label->position));
}

/* Each label by its gist; NULL for a gist that two labels have. */
static GHashTable *index_gists(GHashTable *labels)
{
    GHashTable *gists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, labels);
    for (gpointer label; g_hash_table_iter_next(&each, &label, NULL);) {
        char *gist = gist_of(label);
        g_hash_table_insert(gists, gist, g_hash_table_contains(gists, gist) ? NULL : label);
    }
    return gists;
}

/* Writes the candidate's labels as the current version writes them. */
static void respell(const GArray *current, GArray *candidate)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) gists = NULL;
    for (guint i = 0; i < current->len; i++)
        if (may_be_respelled(&mark_at(current, i)->label))
            g_hash_table_add(labels, (gpointer)mark_at(current, i)->label.text);
    for (guint i = 0; i < candidate->len; i++) {
        Label *label = &mark_at(candidate, i)->label;
        if (!may_be_respelled(label) || g_hash_table_contains(labels, label->text))
            continue;
        gists = gists ? gists : index_gists(labels);
        g_autofree char *gist = gist_of(label->text);
        const char *spelling = g_hash_table_lookup(gists, gist);
        label->text = spelling ? spelling : label->text;
    }
}

/* The series give only their bins. */
static void compare_marks(const Panel *panel, GArray *ours, const Series *current, GArray *theirs,
                          const Series *candidate, Looks looks)
{
    if (current->bins.size > 0 && (candidate->bins.size == 0 || candidate->bins.size == current->bins.size))
        put_in_bins(panel->comparison, theirs, &current->bins);
    else if (candidate->bins.size > 0 && current->bins.size == 0)
        put_in_bins(panel->comparison, ours, &candidate->bins);
    if (panel->current->is_grid && panel->candidate->is_grid)
        turn_if_needed(panel->comparison, ours, theirs);
    if (panel->current->kind == BLOCK_TABLE) {
        cells_drop_stripes(panel->comparison->scratch->strings, ours);
        cells_drop_stripes(panel->comparison->scratch->strings, theirs);
    }
    respell(ours, theirs);
    guint before = panel->comparison->differences->len;
    g_autoptr(GArray) pairs = marks_compare(panel->comparison, ours, theirs);
    if (panel->comparison->differences->len == before)
        highlights_compare(panel->comparison, pairs, panel->current->is_parts ? LOOKS_OF_NAMED : looks);
    if (panel->comparison->differences->len == before && panel->current->kind == BLOCK_TABLE)
        cells_compare(panel->comparison, ours, theirs, pairs);
}

static void compare_pair(const Panel *panel, const Series *current, const Series *candidate)
{
    Comparison *comparison = panel->comparison;
    comparison->place.series = current->name;
    if (!(current->unlisted || candidate->unlisted) ||
        (*current->name && *candidate->name && !(current->unlisted && candidate->unlisted)))
        comparison_check_names(comparison, "series", current->name, candidate->name);
    if (current->is_line && candidate->is_line && current->doubles_back != candidate->doubles_back)
        comparison_note_texts(comparison, REMARK_LINE_ORDER, "line",
                              current->doubles_back ? "doubles back" : "in order",
                              candidate->doubles_back ? "doubles back" : "in order");
    /* The same observations, even if Plotly picks other bins when it is given them counted. */
    if (current->fingerprint != 0 && fabs(candidate->fingerprint / current->fingerprint - 1) < 1e-11)
        return;
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(Mark));
    gather(panel, ours, current);
    gather(panel, theirs, candidate);
    compare_marks(panel, ours, current, theirs, candidate, LOOKS_OF_MARKS);
}

static void note_unpaired(const Panel *panel, DifferenceKind kind, const GArray *parties)
{
    for (guint i = 0; i < parties->len; i++) {
        const Series *series = party_at(parties, i)->item;
        if (party_at(parties, i)->partner >= 0)
            continue;
        g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Mark));
        gather(panel, marks, series);
        panel->comparison->place.series = series->name;
        if (marks->len)
            comparison_note_part(panel->comparison, kind, "a series", marks->len);
    }
}

/* One line in red among grey ones. */
static void compare_series_looks(const Panel *panel, const GArray *ours, const GArray *theirs)
{
    g_autofree Mark *marks = g_new(Mark, 2 * ours->len);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(MarkPair));
    for (guint i = 0; i < ours->len; i++) {
        const Party *party = party_at(ours, i);
        if (party->partner < 0)
            continue;
        const Series *sides[] = {party->item, party_at(theirs, (guint)party->partner)->item};
        for (guint side = 0; side < 2; side++)
            marks[2 * i + side] = (Mark){
                .label.text = party->name, .series = "", .style = mark_at(sides[side]->marks, 0)->style};
        MarkPair pair = {&marks[2 * i], &marks[2 * i + 1]};
        g_array_append_val(pairs, pair);
    }
    panel->comparison->place.series = "";
    highlights_compare(panel->comparison, pairs, LOOKS_OF_NAMED);
}

static GArray *list_series(const Block *block)
{
    GArray *parties = parties_new();
    for (guint i = 0; i < block->series->len; i++)
        parties_add(parties, series_at(block, i)->name, NULL, series_at(block, i));
    return parties;
}

static void compare_one_by_one(const Panel *panel)
{
    g_autoptr(GArray) ours = list_series(panel->current);
    g_autoptr(GArray) theirs = list_series(panel->candidate);
    guint before = panel->comparison->differences->len;
    parties_pair(ours, theirs, series_sign);
    for (guint i = 0; i < ours->len; i++)
        if (party_at(ours, i)->partner >= 0)
            compare_pair(panel, party_at(ours, i)->item,
                         party_at(theirs, (guint)party_at(ours, i)->partner)->item);
    note_unpaired(panel, DIFFERENCE_MISSING, ours);
    note_unpaired(panel, DIFFERENCE_EXTRA, theirs);
    if (panel->comparison->differences->len == before)
        compare_series_looks(panel, ours, theirs);
}

/* One trace with a colour for each point is the same picture as a trace for each colour. */
static void compare_together(const Panel *panel)
{
    g_autoptr(GArray) ours = g_array_new(FALSE, FALSE, sizeof(Mark));
    g_autoptr(GArray) theirs = g_array_new(FALSE, FALSE, sizeof(Mark));
    for (guint i = 0; i < panel->current->series->len; i++)
        gather(panel, ours, series_at(panel->current, i));
    for (guint i = 0; i < panel->candidate->series->len; i++)
        gather(panel, theirs, series_at(panel->candidate, i));
    panel->comparison->place.series = "";
    compare_marks(panel, ours, series_at(panel->current, 0), theirs, series_at(panel->candidate, 0),
                  LOOKS_OF_SERIES);
    if (panel->current->series->len > 1 && !series_at(panel->current, 0)->unlisted)
        comparison_note_texts(panel->comparison, REMARK_RENAMED, "legend", "a name for each series",
                              "other traces");
}

/* Whether a legend names each of its series. */
static gboolean has_legend(const Block *block)
{
    for (guint i = 0; i < block->series->len; i++)
        if (!*series_at(block, i)->name || (series_at(block, i)->unlisted && block->series->len == 1))
            return FALSE;
    return TRUE;
}

static gboolean hides_legend(const Block *block)
{
    for (guint i = 0; i < block->series->len; i++)
        if (!series_at(block, i)->unlisted)
            return FALSE;
    return TRUE;
}

/* Whether the candidate's series are some of the current version's, or those and more. */
static gboolean names_overlap(const Panel *panel)
{
    guint shared = 0;
    for (guint i = 0; i < panel->current->series->len; i++) {
        const char *name = series_at(panel->current, i)->name;
        shared += *name && g_hash_table_contains(panel->candidate->series_by_name, name);
    }
    return shared > 0;
}

void series_compare(Comparison *comparison, const Block *current, const Block *candidate,
                    GHashTable *left_out)
{
    Panel panel = {comparison, current, candidate, left_out};
    guint differences = comparison->differences->len, remarks = comparison->remarks->len;
    guint fewest = MIN(current->series->len, candidate->series->len);
    gboolean may_be_split = fewest == 1 || !has_legend(current) || !has_legend(candidate) ||
                            hides_legend(current) || hides_legend(candidate);
    if (current->series->len != candidate->series->len && may_be_split) {
        compare_together(&panel);
        if (comparison->differences->len == differences || !names_overlap(&panel))
            return;
        g_array_set_size(comparison->differences, differences);
        g_array_set_size(comparison->remarks, remarks);
    }
    compare_one_by_one(&panel);
}
