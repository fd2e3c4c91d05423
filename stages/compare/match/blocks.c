#include "stages/compare/match/blocks.h"

#include "stages/compare/match/columns.h"
#include "stages/compare/match/marks.h"
#include "stages/compare/match/pairing.h"
#include "stages/compare/match/series.h"
#include "stages/compare/match/ties.h"

static void sign_block(gconstpointer item, GArray *hashes)
{
    const Block *block = item;
    for (guint i = 0; i < block->series->len; i++)
        series_sign(block->series->pdata[i], hashes);
    for (guint i = 0; i < block->columns->len; i++)
        sign_value(hashes, block->columns->pdata[i], NULL);
    const GArray *rows = ((const Series *)block->series->pdata[0])->marks;
    for (guint i = 0; block->kind == BLOCK_TABLE && i < rows->len; i++)
        for (guint column = 1; column < mark_at(rows, i)->count; column++)
            sign_value(hashes, mark_at(rows, i)->label.text, &mark_at(rows, i)->values[column]);
}

static void enter(Comparison *comparison, const Block *block)
{
    comparison->place = (Place){.source = block->kind == BLOCK_TABLE ? FACT_TABLE : FACT_CHART,
                                .figure = block->figure,
                                .title = block->name,
                                .series = ""};
}

static char *list_tied(const Block *block, GHashTable *tied)
{
    GString *text = g_string_new(NULL);
    const GArray *marks = ((const Series *)block->series->pdata[0])->marks;
    for (guint i = 0; i < marks->len; i++)
        if (g_hash_table_contains(tied, mark_at(marks, i)->label.text))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", mark_at(marks, i)->label.text);
    return g_string_free(text, FALSE);
}

/* Axis titles are wording, but the same two may not change places. */
static void check_axis_titles(Comparison *comparison, const Block *current, const Block *candidate)
{
    if (current->x_title && candidate->x_title && *current->x_title && *current->y_title &&
        !g_str_equal(current->x_title, current->y_title) &&
        g_str_equal(current->x_title, candidate->y_title) &&
        g_str_equal(current->y_title, candidate->x_title))
        comparison_note_texts(comparison, DIFFERENCE_NAME, "x axis", current->x_title, candidate->x_title);
}

static void compare_pair(Comparison *comparison, const Block *current, const Block *candidate)
{
    enter(comparison, current);
    if (*current->panel && *candidate->panel)
        comparison_check_names(comparison, "panel", current->panel, candidate->panel);
    check_axis_titles(comparison, current, candidate);
    if (current->kind == BLOCK_TABLE && !columns_align(comparison, &current, &candidate))
        return;
    guint differences = comparison->differences->len, remarks = comparison->remarks->len;
    series_compare(comparison, current, candidate, NULL);
    g_autoptr(GHashTable) tied =
        comparison->differences->len > differences ? ties_at_cutoff(comparison, current, candidate) : NULL;
    if (!tied)
        return;
    g_array_set_size(comparison->differences, differences);
    g_array_set_size(comparison->remarks, remarks);
    series_compare(comparison, current, candidate, tied);
    g_autofree char *ours = list_tied(current, tied), *theirs = list_tied(candidate, tied);
    comparison->place.series = "";
    comparison_note_texts(comparison, REMARK_TIE, "at the cut-off", ours, theirs);
}

static void note_unpaired(Comparison *comparison, DifferenceKind kind, const GArray *parties)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(Mark));
    for (guint i = 0; i < parties->len; i++) {
        const Block *block = party_at(parties, i)->item;
        if (party_at(parties, i)->partner >= 0)
            continue;
        enter(comparison, block);
        const GArray *marks = ((const Series *)block->series->pdata[0])->marks;
        gboolean missing = kind == DIFFERENCE_MISSING;
        if (block->kind == BLOCK_GUIDES && kind != REMARK_UNCHECKED)
            g_array_unref(marks_compare(comparison, missing ? marks : none, missing ? none : marks));
        else
            comparison_note_part(comparison, kind, block->kind == BLOCK_TABLE ? "a table" : "a chart",
                                 block_count_marks(block));
    }
}

static GArray *list_blocks(const Report *report, BlockKind kind)
{
    GArray *parties = parties_new();
    for (guint i = 0; i < report->blocks->len; i++) {
        const Block *block = report->blocks->pdata[i];
        if (block->kind == kind)
            parties_add(parties, block->name, block->panel, block);
    }
    return parties;
}

void blocks_compare(Comparison *comparison)
{
    for (BlockKind kind = 0; kind < BLOCK_KINDS; kind++) {
        g_autoptr(GArray) ours = list_blocks(comparison->current, kind);
        g_autoptr(GArray) theirs = list_blocks(comparison->candidate, kind);
        parties_pair(ours, theirs, sign_block);
        for (guint i = 0; i < ours->len; i++)
            if (party_at(ours, i)->partner >= 0)
                compare_pair(comparison, party_at(ours, i)->item,
                             party_at(theirs, (guint)party_at(ours, i)->partner)->item);
        note_unpaired(comparison, DIFFERENCE_MISSING, ours);
        note_unpaired(comparison, comparison_kind_of_extra(comparison), theirs);
    }
}
