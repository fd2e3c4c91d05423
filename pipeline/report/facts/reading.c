#include "report/facts/reading.h"

#include "report/facts/prose.h"

Reading *reading_new(const Wording *wording, gint64 clock)
{
    Reading *reading = g_new(Reading, 1);
    *reading = (Reading){.facts = facts_new(),
                         .passages = g_array_new(FALSE, FALSE, sizeof(Passage)),
                         .wording = wording,
                         .clock = clock_of_recipe(wording, clock)};
    return reading;
}

void reading_free(Reading *reading)
{
    facts_free(reading->facts);
    g_array_unref(reading->passages);
    g_free(reading);
}

/* Adds the sentence's values. Returns its pattern if any of them came from the data, else NULL. */
static const char *read_sentence(Page *page, const Sentence *sentence)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Value));
    g_autofree char *pattern = prose_split(page, sentence->text, page->labels, values);
    for (guint i = values->len; sentence->is_axis_title && i > 0; i--) {
        if (g_array_index(values, Value, i - 1).text) {
            g_array_remove_index(values, i - 1);
            *pattern = '\0';
        }
    }
    gboolean states_result = FALSE;
    page->key.series = values->len ? page_keep(page, pattern) : "";
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *place = values->len > 1 ? g_strdup_printf("value %u", i + 1) : NULL;
        page_add_fact(page, place ? g_string_chunk_insert_const(page->strings, place) : "value",
                      g_array_index(values, Value, i));
        states_result |= !g_array_index(values, Value, i).typed;
    }
    Passage passage = {page->key.output, sentence->text};
    g_array_append_val(page->reading->passages, passage);
    return states_result && *pattern ? page->key.series : NULL;
}

/* A title that states a result changes with the data, so its pattern stands for it in the key. */
static void name_figures(Page *page, GHashTable *patterns)
{
    for (guint i = 0; i + 1 < page->sections->len; i++) {
        const Section *section = &g_array_index(page->sections, Section, i);
        const char *pattern = g_hash_table_lookup(patterns, section->title);
        const char *name = page_join(page, pattern ? pattern : section->title,
                                     *section->title && *section->panel ? " / " : "", section->panel);
        for (guint j = section->first; j < section[1].first; j++)
            page_fact(page, j)->figure = name;
    }
}

void reading_add(Reading *reading, const char *output, const Document *document)
{
    g_autoptr(GArray) sections = g_array_new(FALSE, FALSE, sizeof(Section));
    g_autoptr(GArray) sentences = g_array_new(FALSE, FALSE, sizeof(Sentence));
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    Page page = {.reading = reading,
                 .wording = reading->wording,
                 .facts = reading->facts->list,
                 .strings = reading->facts->strings,
                 .key.output = g_string_chunk_insert(reading->facts->strings, output),
                 .sections = sections,
                 .sentences = sentences,
                 .labels = labels,
                 .heading = "",
                 .budget = PAGE_BUDGET};
    html_read(&page, document);

    page.budget = 2 * (gint64)PAGE_BUDGET; /* page_add_sentence() has already charged for these */
    page_start_section(&page, FACT_TEXT, "", "");
    for (guint i = 0; i < sentences->len; i++) {
        const char *pattern = read_sentence(&page, &g_array_index(sentences, Sentence, i));
        if (pattern)
            g_hash_table_insert(patterns, (gpointer)page_sentence(&page, i), (gpointer)pattern);
    }
    name_figures(&page, patterns);
}
