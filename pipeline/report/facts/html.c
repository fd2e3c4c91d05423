/* Walks a page's tokens: its prose becomes sentences, and tables and charts go to their readers. */
#include "report/document/scripts.h"
#include "report/facts/html_table.h"
#include "report/facts/tags.h"

#define EMPTY_TAGS " area base col embed hr input link meta source track wbr "

enum {
    DEEPEST = 256,
    CARD_LINES = 4,
    CARD_LENGTH = 60,
    TITLE_LENGTH = 300
};

/* An open element that starts a new line. */
typedef struct {
    TagName name;
    guint first;            /* the index of its first sentence */
    gboolean after_caption; /* it follows a <dt>, a label or a small heading */
    gboolean has_markup;
} Block;

typedef struct {
    Page *page;
    GString *line; /* the text since the last block began or ended */
    Block open[DEEPEST];
    guint depth;
    guint settled;          /* the sentences before this index cannot become part of a card */
    gboolean after_caption; /* for the next block */
} Walk;

static void end_line(Walk *walk)
{
    if (walk->line->len)
        page_add_sentence(walk->page, walk->line->str, FALSE);
    g_string_truncate(walk->line, 0);
}

static void join_sentences(Walk *walk, guint first)
{
    for (guint i = first; i < walk->page->sentences->len; i++)
        g_string_append_printf(walk->line, "%s%s", i > first ? " · " : "", page_sentence(walk->page, i));
    g_array_set_size(walk->page->sentences, first);
    end_line(walk);
    walk->settled = walk->page->sentences->len;
}

/* A few short lines in one element are a card, such as a figure and its caption, and are read as one. */
static gboolean is_card(const Walk *walk, const Block *block, guint lines)
{
    if (block->first < walk->settled || lines < 2 || lines > CARD_LINES ||
        tag_among(block->name, " html body ul ol select "))
        return FALSE;
    gboolean captioned = lines == 2;
    for (guint i = block->first; i < block->first + lines; i++) {
        const char *text = page_sentence(walk->page, i);
        if (g_utf8_strlen(text, -1) > CARD_LENGTH)
            return FALSE;
        captioned |= !strpbrk(text, "0123456789");
    }
    return captioned;
}

/* Outside cards, a lone figure belongs to the caption before it: <dt> and <dd>, or a heading and a line. */
static gboolean is_captioned(const Walk *walk, const Block *block, guint lines)
{
    Value value;
    return lines == 1 && block->after_caption && block->first > walk->settled &&
           (tag_among(block->name, " dd ") || (tag_among(block->name, " p div ") &&
                                               number_scan(page_sentence(walk->page, block->first), &value)));
}

static void close_block(Walk *walk)
{
    end_line(walk);
    Page *page = walk->page;
    const Block *block = &walk->open[--walk->depth];
    guint lines = page->sentences->len - MIN(block->first, page->sentences->len);
    if (lines && tag_among(block->name, " h1 h2 h3 h4 h5 h6 summary ") &&
        strlen(page_sentence(page, block->first)) < TITLE_LENGTH)
        page->heading = page_sentence(page, block->first);
    if (is_captioned(walk, block, lines))
        join_sentences(walk, block->first - 1);
    else if (is_card(walk, block, lines))
        join_sentences(walk, block->first);
    walk->after_caption = !block->has_markup && tag_among(block->name, " dt h2 h3 h4 h5 h6 label ");
}

static gboolean is_inside(const Walk *walk, const char *names)
{
    return walk->depth && tag_among(walk->open[walk->depth - 1].name, names);
}

static void open_block(Walk *walk, TagName name)
{
    /* These need no end tag: the next of their kind ends them, and any block ends a paragraph. */
    static const char *const SIBLINGS[] = {" li ", " dt dd ", " option ", " td th ", " tr "};
    if (is_inside(walk, " p ") && !tag_among(name, " label input select button "))
        close_block(walk);
    for (size_t i = 0; i < G_N_ELEMENTS(SIBLINGS); i++)
        if (tag_among(name, SIBLINGS[i]) && is_inside(walk, SIBLINGS[i]))
            close_block(walk);
    end_line(walk);
    if (walk->depth < DEEPEST && !tag_among(name, EMPTY_TAGS))
        walk->open[walk->depth++] = (Block){name, walk->page->sentences->len, walk->after_caption, FALSE};
    walk->after_caption = FALSE;
}

static void read_end_tag(Walk *walk, TagName name)
{
    guint depth = walk->depth;
    while (depth && !tag_among(name, walk->open[depth - 1].name.spaced))
        depth--;
    while (depth && walk->depth >= depth)
        close_block(walk);
}

static void read_start_tag(Walk *walk, const Document *document, guint *at)
{
    TagName name = tag_name(document_token(document, *at));
    if (walk->depth && tag_among(name, INLINE_TAGS))
        walk->open[walk->depth - 1].has_markup = TRUE;
    if (tag_among(name, HIDDEN_TAGS)) {
        *at = element_end(document, *at);
    } else if (tag_among(name, " br ")) {
        g_string_append_c(walk->line, ' ');
    } else if (tag_among(name, INLINE_TAGS)) {
        /* Styles set neighbouring elements apart: <span>Flights</span><span>120</span>. */
        if (*at && document_token(document, *at - 1)->kind == TOKEN_END_TAG)
            g_string_append_c(walk->line, ' ');
    } else if (!tag_among(name, " img style ")) {
        open_block(walk, name);
        gboolean was_table = tag_among(name, " table ") && html_table_read(walk->page, document, at);
        if (was_table || tag_among(name, " script "))
            walk->settled = walk->page->sentences->len;
        if (was_table)
            read_end_tag(walk, name);
    }
}

static void read_text(Walk *walk, const Token *token)
{
    const char *at = token->text, *end = at + token->length;
    for (const char *next; is_inside(walk, " pre ") && (next = memchr(at, '\n', (size_t)(end - at)));
         at = next + 1) {
        append_html_text(walk->line, at, (size_t)(next - at));
        end_line(walk);
    }
    append_html_text(walk->line, at, (size_t)(end - at));
}

void html_read(Page *page, const Document *document)
{
    g_autoptr(GString) line = g_string_new(NULL);
    Walk walk = {.page = page, .line = line};
    for (guint at = 0, figure = 0; at < document->tokens->len && page->budget > 0; at++) {
        const Token *token = document_token(document, at);
        guint sections = page->sections->len;
        if (token->kind == TOKEN_TEXT)
            read_text(&walk, token);
        else if (token->kind == TOKEN_START_TAG)
            read_start_tag(&walk, document, &at);
        else if (token->kind == TOKEN_END_TAG && !tag_among(tag_name(token), INLINE_TAGS))
            read_end_tag(&walk, tag_name(token));
        else if (token->kind == TOKEN_DATA && data_is_vega(token->data))
            vega_read(page, token->data);
        while (figure < document->figures->len && document_figure(document, figure)->token <= at)
            plotly_read(page, document_figure(document, figure++));
        if (page->sections->len > sections)
            walk.settled = page->sentences->len;
    }
    while (walk.depth)
        close_block(&walk);
    end_line(&walk);
}
