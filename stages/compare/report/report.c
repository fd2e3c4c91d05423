#include "stages/compare/report/report.h"

#include <string.h>

#include "stages/compare/report/prose.h"
#include "stages/compare/report/ranks.h"

enum {
    SENTENCE_LENGTH = 2000
};

static void mark_clear(gpointer mark)
{
    g_free(((Mark *)mark)->values);
}

Series *series_new(const char *name)
{
    Series *series = g_new(Series, 1);
    *series = (Series){.name = name, .marks = g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_array_set_clear_func(series->marks, mark_clear);
    return series;
}

static void series_free(gpointer data)
{
    Series *series = data;
    g_array_unref(series->marks);
    g_free(series);
}

static void block_free(gpointer data)
{
    Block *block = data;
    g_ptr_array_unref(block->series);
    g_ptr_array_unref(block->columns);
    g_hash_table_unref(block->series_by_name);
    g_free(block);
}

static void sentence_clear(gpointer sentence)
{
    g_array_unref(((Sentence *)sentence)->values);
}

Report *report_new(const char *output, const Wording *wording)
{
    Report *report = g_new(Report, 1);
    *report = (Report){.wording = wording,
                       .heading = "",
                       .blocks = g_ptr_array_new_with_free_func(block_free),
                       .sentences = g_array_new(FALSE, FALSE, sizeof(Sentence)),
                       .unread = g_array_new(FALSE, FALSE, sizeof(Unread)),
                       .strings = g_string_chunk_new(16384)};
    g_array_set_clear_func(report->sentences, sentence_clear);
    report->output = report_keep(report, output);
    return report;
}

void report_free(Report *report)
{
    g_ptr_array_unref(report->blocks);
    g_array_unref(report->sentences);
    g_array_unref(report->unread);
    g_string_chunk_free(report->strings);
    g_free(report);
}

const char *report_keep(Report *report, const char *text)
{
    return g_string_chunk_insert(report->strings, text);
}

gboolean report_is_full(const Report *report)
{
    return report->values >= REPORT_VALUES;
}

Block *report_add_block(Report *report, BlockKind kind, const char *title, const char *panel)
{
    g_autofree char *name = g_strconcat(title, *title && *panel ? " / " : "", panel, NULL);
    Block *block = g_new(Block, 1);
    *block = (Block){.kind = kind,
                     .name = report_keep(report, name),
                     .panel = report_keep(report, panel),
                     .figure = report->figures,
                     .series = g_ptr_array_new_with_free_func(series_free),
                     .series_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .columns = g_ptr_array_new()};
    g_ptr_array_add(report->blocks, block);
    report->values++;
    return block;
}

/* Where to end a sentence that may be too long: at a space if there is one. */
static size_t sentence_length(const char *text)
{
    size_t length = strnlen(text, SENTENCE_LENGTH);
    const char *space = text[length] ? memrchr(text + 1, ' ', length - 1) : NULL;
    while ((text[length] & 0xc0) == 0x80)
        length++;
    return space ? (size_t)(space - text) : length;
}

void report_add_sentence(Report *report, const char *text, gboolean numbers_only)
{
    g_autofree char *plain = squeeze_spaces(g_strdup(text));
    for (const char *at = plain; *at && !report_is_full(report); at += *at == ' ') {
        size_t length = sentence_length(at);
        Sentence sentence = {.text = g_string_chunk_insert_len(report->strings, at, (gssize)length),
                             .section = report->heading,
                             .pattern = "",
                             .values = g_array_new(FALSE, FALSE, sizeof(Value)),
                             .numbers_only = numbers_only};
        g_array_append_val(report->sentences, sentence);
        report->values += 1 + (guint)length / 2;
        at += length;
    }
}

void report_add_unread(Report *report, const char *what, const char *content)
{
    Unread unread = {what, g_str_hash(content)};
    g_array_append_val(report->unread, unread);
}

void series_add(Report *report, Series *series, const Mark *mark)
{
    if (report_is_full(report))
        return;
    report->values += MAX(mark->count, 1);
    Mark copy = *mark;
    copy.values = g_memdup2(mark->values, mark->count * sizeof(Value));
    copy.style = mark->style ? mark->style : "";
    g_array_append_val(series->marks, copy);
}

void block_adopt(Block *block, Series *series)
{
    for (guint i = 0; i < series->marks->len; i++)
        mark_at(series->marks, i)->series = series->name;
    Series *namesake = g_hash_table_lookup(block->series_by_name, series->name);
    if (!namesake && series->marks->len) {
        g_hash_table_insert(block->series_by_name, (gpointer)series->name, series);
        g_ptr_array_add(block->series, series);
        return;
    }
    if (namesake) {
        g_array_append_vals(namesake->marks, series->marks->data, series->marks->len);
        g_array_set_clear_func(series->marks, NULL);
        namesake->unlisted &= series->unlisted;
        namesake->doubles_back |= series->doubles_back;
        namesake->fingerprint = 0;
    }
    series_free(series);
}

guint block_count_marks(const Block *block)
{
    guint count = 0;
    for (guint i = 0; i < block->series->len; i++)
        count += ((const Series *)block->series->pdata[i])->marks->len;
    return count;
}

static void add_labels(GHashTable *labels, const Series *series)
{
    for (guint i = 0; i < series->marks->len; i++) {
        const Mark *mark = mark_at(series->marks, i);
        if (isnan(mark->label.position))
            g_hash_table_add(labels, (gpointer)mark->label.text);
        if (mark->name)
            g_hash_table_add(labels, (gpointer)mark->name);
    }
}

static void split_sentence(Report *report, const Prose *prose, Sentence *sentence)
{
    g_autofree char *pattern = prose_split(prose, sentence->text, sentence->values);
    sentence->pattern = report_keep(report, pattern);
    for (guint i = 0; sentence->numbers_only && i < sentence->values->len; i++)
        if (value_at(sentence->values, i)->text)
            sentence->pattern = "";
    for (guint i = sentence->values->len; !*sentence->pattern && i > 0; i--)
        if (value_at(sentence->values, i - 1)->text)
            g_array_remove_index(sentence->values, i - 1);
}

void report_finish(Report *report)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *kept = g_ptr_array_new_with_free_func(block_free);
    for (guint i = 0; i < report->blocks->len; i++) {
        Block *block = report->blocks->pdata[i];
        gboolean names_things = report->sentences->len && block->kind != BLOCK_GUIDES && !block->is_grid;
        for (guint j = 0; names_things && j < block->series->len; j++)
            add_labels(labels, block->series->pdata[j]);
        if (block->series->len)
            g_ptr_array_add(kept, block);
        else
            block_free(block);
    }
    g_free(g_ptr_array_free(report->blocks, FALSE));
    report->blocks = kept;
    Prose prose = {report->strings, report->wording, g_hash_table_size(labels) ? labels : NULL};
    for (guint i = 0; i < report->sentences->len; i++)
        split_sentence(report, &prose, sentence_at(report, i));
    ranks_share(report);
    if (report_is_full(report))
        report_add_unread(report, "all past the limit on values", "");
}
