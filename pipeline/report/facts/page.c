#include "report/facts/page.h"

#include <string.h>

enum {
    SENTENCE_LENGTH = 2000
};

const char *page_keep(Page *page, const char *text)
{
    return *text && page->budget > 0 && page_spend(page, strlen(text))
               ? g_string_chunk_insert(page->strings, text)
               : "";
}

const char *page_join(Page *page, const char *first, const char *separator, const char *second)
{
    g_autofree char *text = page->budget > 0 ? g_strconcat(first, separator, second, NULL) : NULL;
    return text ? page_keep(page, text) : "";
}

void page_start_section(Page *page, FactSource source, const char *title, const char *panel)
{
    Section section = {page->facts->len, title, panel};
    g_array_append_val(page->sections, section);
    page->key = (Fact){.output = page->key.output,
                       .figure = "",
                       .series = "",
                       .label = "",
                       .part = page->key.part,
                       .source = source};
}

void page_add_fact(Page *page, const char *measure, Value value)
{
    /* facts.json repeats a label and a measure for each fact, so long ones count each time. */
    if (page->budget <= 0 || !page_spend(page, MAX(FACT_COST, strlen(page->key.label) + strlen(measure))))
        return;
    Fact fact = page->key;
    fact.measure = measure;
    fact.text = value.text;
    fact.number = value.number;
    fact.unit = value.unit;
    fact.clock = value.clock;
    g_array_append_val(page->facts, fact);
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

void page_add_sentence(Page *page, const char *text, gboolean is_axis_title)
{
    g_autofree char *plain = squeeze_spaces(g_strdup(text));
    for (const char *at = plain; *at; at += *at == ' ') {
        size_t length = sentence_length(at);
        /* Charge the budget now for the sentence's values, although they are only found after the page is
         * read. */
        if (!page_spend(page, FACT_COST * (1 + length / 2)))
            return;
        Sentence sentence = {g_string_chunk_insert_len(page->strings, at, (gssize)length), is_axis_title};
        g_array_append_val(page->sentences, sentence);
        at += length;
    }
}
