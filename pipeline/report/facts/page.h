/* One output while it is being read: where the readers of HTML, tables and charts put what they find. */
#pragma once

#include "report/facts/reading.h"
#include "report/facts/spelling.h"

enum {
    /* Reading stops when this is spent. A byte of text costs 1, so this is 2,000,000 facts. */
    PAGE_BUDGET = 128000000,
    FACT_COST = 64,
    ITEM_COST = 16 /* of a raw row, an empty cell or a trace that is looked at */
};

/* The consecutive facts of one figure, panel or table. Its name is decided after the whole page is read,
 * because a title may state a result (see name_figures() in reading.c). */
typedef struct {
    guint first;       /* the index of its first fact */
    const char *title; /* of the figure or table */
    const char *panel; /* its own title; may be empty */
} Section;

typedef struct {
    const char *text;
    gboolean is_axis_title; /* if so, a library may have made up its words */
} Sentence;

typedef struct {
    Reading *reading;
    const Wording *wording;
    GArray *facts;         /* the reading's */
    GStringChunk *strings; /* likewise */
    Fact key;              /* the output, source, series and label of the next fact */
    GArray *sections, *sentences;
    GHashTable *labels;  /* the set of labels that are words, which a sentence may name */
    const char *heading; /* the most recent heading on the page */
    gint64 budget;
} Page;

/* Takes `cost` from the budget. FALSE once it is spent. */
static inline gboolean page_spend(Page *page, size_t cost)
{
    page->budget -= (gint64)cost;
    return page->budget > 0;
}

static inline Fact *page_fact(const Page *page, guint index)
{
    return &g_array_index(page->facts, Fact, index);
}

static inline const char *page_sentence(const Page *page, guint index)
{
    return g_array_index(page->sentences, Sentence, index).text;
}

/* Each gives a string that lasts as long as the facts, or "" once the budget is spent. */
const char *page_keep(Page *page, const char *text);
const char *page_join(Page *page, const char *first, const char *separator, const char *second);

/* The strings given to these must last as long as the facts. */
void page_start_section(Page *page, FactSource source, const char *title, const char *panel);
void page_add_fact(Page *page, const char *measure, Value value);

/* Copies the text. A very long one becomes several sentences. */
void page_add_sentence(Page *page, const char *text, gboolean is_axis_title);

void html_read(Page *page, const Document *document);
void plotly_read(Page *page, const Figure *figure);
void vega_read(Page *page, const json_t *chart);
