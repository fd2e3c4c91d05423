#include "stages/compare/match/columns.h"

#include <string.h>

#include "stages/compare/match/pairing.h"
#include "stages/compare/match/transpose.h"
#include "stages/compare/report/rows.h"

typedef struct {
    const GArray *rows;
    guint index;
} Column;

static void sign_column(gconstpointer item, GArray *hashes)
{
    const Column *column = item;
    for (guint i = 0; i < column->rows->len; i++) {
        const Mark *row = mark_at(column->rows, i);
        sign_value(hashes, "", &row->values[column->index]);
        sign_value(hashes, row->label.text, &row->values[column->index]);
    }
}

static GArray *list_columns(const Block *table, Column *columns)
{
    GArray *parties = parties_new();
    for (guint i = 0; i < table->columns->len; i++) {
        columns[i] = (Column){table_rows(table), i};
        parties_add(parties, table_heading(table, i), NULL, &columns[i]);
    }
    return parties;
}

static gboolean only_numbers_rows(const Block *table, guint index)
{
    const GArray *rows = table_rows(table);
    for (guint i = 0; i < rows->len; i++)
        if (!(mark_at(rows, i)->values[index].number <= rows->len))
            return FALSE;
    return index == 0 && !*table_heading(table, index);
}

static void note_unpaired(Comparison *comparison, DifferenceKind kind, const Block *table,
                          const GArray *parties)
{
    for (guint i = 0; i < parties->len; i++) {
        if (party_at(parties, i)->partner >= 0 || only_numbers_rows(table, i))
            continue;
        comparison->place.series = table->columns->pdata[i];
        comparison_note_part(comparison, kind, "a column", table_rows(table)->len);
    }
    comparison->place.series = "";
}

/* `model` is a row of the current table, whose headings and label the copy takes. */
static const Block *copy_paired(Comparison *comparison, const Block *table, const Mark *model,
                                const GArray *parties, gboolean is_current)
{
    Report *scratch = comparison->scratch;
    g_autofree Value *values = g_new(Value, parties->len);
    Series *series = series_new("");
    scratch->values = 0;
    for (guint i = 0; i < table_rows(table)->len; i++) {
        Mark row = *mark_at(table_rows(table), i);
        guint count = 0;
        for (guint column = 0; column < parties->len; column++) {
            gint partner = party_at(parties, column)->partner;
            if (partner < 0)
                continue;
            values[count] = row.values[is_current ? column : (guint)partner];
            values[count].name = model->values[column].name;
            values[count++].is_label = model->values[column].is_label;
        }
        series_add(scratch, series,
                   &(Mark){.label = row_label(scratch->strings, values, count),
                           .style = *row.style ? row.style : CELL_PLAIN,
                           .values = values,
                           .count = count});
    }
    Block *copy = report_add_block(scratch, BLOCK_TABLE, table->name, "");
    block_adopt(copy, series);
    return copy;
}

gboolean columns_align(Comparison *comparison, const Block **current, const Block **candidate)
{
    transpose_if_needed(comparison, current, candidate);
    g_autofree Column *our_columns = g_new(Column, (*current)->columns->len);
    g_autofree Column *their_columns = g_new(Column, (*candidate)->columns->len);
    g_autoptr(GArray) ours = list_columns(*current, our_columns);
    g_autoptr(GArray) theirs = list_columns(*candidate, their_columns);
    parties_pair(ours, theirs, sign_column);
    note_unpaired(comparison, DIFFERENCE_MISSING, *current, ours);
    note_unpaired(comparison, DIFFERENCE_EXTRA, *candidate, theirs);
    gboolean any = FALSE;
    for (guint i = 0; i < ours->len; i++) {
        const Party *party = party_at(ours, i);
        if (party->partner >= 0)
            comparison_check_names(comparison, "column", party->name,
                                   party_at(theirs, (guint)party->partner)->name);
        any |= party->partner >= 0;
    }
    const Mark *model = mark_at(table_rows(*current), 0);
    *candidate = copy_paired(comparison, *candidate, model, ours, FALSE);
    *current = copy_paired(comparison, *current, model, ours, TRUE);
    return any;
}
