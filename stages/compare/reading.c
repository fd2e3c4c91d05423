#include "stages/compare/reading.h"

#include <string.h>

#include "stages/compare/report/report.h"

static void add_value(Facts *facts, Fact fact, const char *measure, const Value *value)
{
    fact.measure = measure;
    fact.text = value->text;
    fact.number = value->number;
    fact.unit = value->unit;
    facts_add(facts, &fact);
}

static void add_mark(Facts *facts, Fact fact, const Mark *mark)
{
    guint before = facts->list->len;
    fact.label = mark->name ? mark->name : mark->label.text;
    if (mark->name) {
        Value position = value_of_number("", mark->label.position);
        add_value(facts, fact, mark->on_map ? "longitude" : "x", &position);
    }
    for (guint i = 0; i < mark->count; i++) {
        const Value *value = &mark->values[i];
        if (!value->optional && !value->is_label && !(mark->name && value->text == mark->name))
            add_value(facts, fact, *value->name ? value->name : "text", value);
    }
    if (facts->list->len == before)
        add_value(facts, fact, "value", &(Value){.text = fact.label, .number = NAN});
}

static void add_block(Facts *facts, const char *output, const Block *block)
{
    Fact fact = {.output = output,
                 .figure = block->name,
                 .source = block->kind == BLOCK_TABLE ? FACT_TABLE : FACT_CHART,
                 .guide = block->kind == BLOCK_GUIDES};
    for (guint i = 0; i < block->series->len; i++) {
        const Series *series = block->series->pdata[i];
        fact.series = series->name;
        for (guint j = 0; j < series->marks->len; j++)
            add_mark(facts, fact, mark_at(series->marks, j));
    }
}

static void add_sentence(Reading *reading, const char *output, const Sentence *sentence, gint64 clock)
{
    Passage passage = {g_strdup(output), g_strdup(sentence->text)};
    g_array_append_val(reading->passages, passage);
    for (guint i = 0; i < sentence->values->len; i++) {
        const Value *value = value_at(sentence->values, i);
        g_autofree char *place = sentence->values->len > 1 ? g_strdup_printf("value %u", i + 1) : NULL;
        Fact fact = {.output = output,
                     .series = sentence->pattern,
                     .source = FACT_TEXT,
                     .clock = value_shows_clock(value, clock)};
        add_value(reading->facts, fact, place ? place : "value", value);
    }
}

static void passage_clear(gpointer data)
{
    Passage *passage = data;
    g_free(passage->output);
    g_free(passage->text);
}

/* A title that states a result changes with the data, and cannot be part of a key. */
static const char *figure_key(GHashTable *patterns, const Block *block, GString *key)
{
    size_t length = strlen(block->name) - strlen(block->panel);
    length -= *block->panel && length ? strlen(" / ") : 0;
    g_autofree char *title = g_strndup(block->name, length);
    const char *pattern = g_hash_table_lookup(patterns, title);
    g_string_printf(key, "%s%s", pattern ? pattern : title, block->name + length);
    return key->str;
}

static void add_report(Reading *reading, const Report *report, gint64 clock)
{
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->sentences->len; i++) {
        const Sentence *sentence = sentence_at(report, i);
        for (guint j = 0; j < sentence->values->len; j++)
            if (!value_at(sentence->values, j)->optional && *sentence->pattern)
                g_hash_table_insert(patterns, (gpointer)sentence->text, (gpointer)sentence->pattern);
    }
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < report->blocks->len; i++) {
        Block block = *(const Block *)report->blocks->pdata[i];
        block.name = figure_key(patterns, &block, key);
        add_block(reading->facts, report->output, &block);
    }
    for (guint i = 0; i < report->sentences->len; i++)
        add_sentence(reading, report->output, sentence_at(report, i), clock);
}

Reading *reading_new(const GPtrArray *reports, gint64 clock)
{
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){facts_new(), g_array_new(FALSE, FALSE, sizeof(Passage))};
    g_array_set_clear_func(reading->passages, passage_clear);
    for (guint i = 0; i < reports->len; i++)
        add_report(reading, reports->pdata[i], clock);
    return reading;
}

void reading_free(Reading *reading)
{
    facts_free(reading->facts);
    g_array_unref(reading->passages);
    g_free(reading);
}
