#include "stages/compare/html/page.h"

#include <string.h>

#include "stages/compare/html/document.h"
#include "stages/compare/html/table.h"
#include "stages/compare/plotly/calls.h"

enum {
    CARD_LINES = 4,
    CARD_LENGTH = 60,
    TITLE_LENGTH = 300,
    LOOK_LENGTH = 600
};

typedef struct {
    guint list;
    gint64 next, step;
} Numbering;

typedef struct {
    Report *report;
    const Document *document;
    Calls *calls;
    GHashTable *id_styles;
    GString *line;       /* the text since the last block began or ended */
    const char *look;    /* of the elements in that text; or NULL */
    guint settled;       /* the sentences before this one belong to no further card */
    Numbering numbering; /* of the innermost numbered list */
    guint lists;
} Page;

static const char *join_looks(Page *page, const char *first, const char *second)
{
    if (!second || !*second || (first ? strlen(first) : 0) + strlen(second) > LOOK_LENGTH)
        return first;
    g_autofree char *both = g_strconcat(second, " ", first, NULL);
    return g_string_chunk_insert_const(page->report->strings, both);
}

static const char *add_look_of(Page *page, const char *look, const xmlNode *node)
{
    return join_looks(page, join_looks(page, look, element_attribute(node, "class")),
                      element_attribute(node, "style"));
}

static void add_sentence(Page *page, const char *text, const char *look)
{
    guint first = page->report->sentences->len;
    report_add_sentence(page->report, text, FALSE);
    if (page->report->sentences->len > first)
        sentence_at(page->report, first)->look = look;
}

/* An element that holds more than a card does is the page's layout. */
static void style_sentences(Page *page, const xmlNode *node, guint first)
{
    guint end = page->report->sentences->len;
    for (guint i = first; i < end && end - first <= CARD_LINES; i++)
        sentence_at(page->report, i)->look = add_look_of(page, sentence_at(page->report, i)->look, node);
}

static void end_line(Page *page)
{
    add_sentence(page, page->line->str, g_steal_pointer(&page->look));
    g_string_truncate(page->line, 0);
}

static void join_sentences(Page *page, guint first)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *look = NULL;
    for (guint i = first; i < page->report->sentences->len; i++) {
        g_string_append_printf(text, "%s%s", i > first ? " · " : "", sentence_at(page->report, i)->text);
        look = join_looks(page, look, sentence_at(page->report, i)->look);
    }
    g_array_set_size(page->report->sentences, first);
    add_sentence(page, text->str, look);
    page->settled = page->report->sentences->len;
}

/* A few short lines in one element are a card, such as a figure and its caption, and are read as one. */
static void join_card(Page *page, guint first)
{
    guint lines = page->report->sentences->len - first, captions = 0;
    if (first < page->settled || lines < 2 || lines > CARD_LINES)
        return;
    for (guint i = first; i < first + lines; i++) {
        const char *text = sentence_at(page->report, i)->text;
        if (g_utf8_strlen(text, -1) > CARD_LENGTH)
            return;
        captions += !strpbrk(text, "0123456789");
    }
    if (captions || lines == 2)
        join_sentences(page, first);
}

/* Outside cards, a lone figure belongs to the caption before it: <dt> and <dd>, or a heading and a line. */
static void join_caption(Page *page, const xmlNode *node)
{
    guint count = page->report->sentences->len;
    const xmlNode *before = xmlPreviousElementSibling((xmlNode *)node);
    if (count >= page->settled + 2 && before && element_is(before, " dt h2 h3 h4 h5 h6 label ") &&
        element_is(node, " dd p div ") && !xmlFirstElementChild((xmlNode *)before)) {
        Value value;
        if (element_is(node, " dd ") || number_scan(sentence_at(page->report, count - 1)->text, &value))
            join_sentences(page, count - 2);
    }
}

static void add_unread(Page *page, const xmlNode *node)
{
    xmlBuffer *markup = xmlBufferCreate();
    xmlBufferSetAllocationScheme(markup, XML_BUFFER_ALLOC_DOUBLEIT);
    htmlNodeDump(markup, node->doc, (xmlNode *)node);
    report_add_unread(page->report,
                      element_is(node, " img svg ")  ? "an image"
                      : element_is(node, " canvas ") ? "a canvas"
                                                     : "embedded content",
                      (const char *)xmlBufferContent(markup));
    xmlBufferFree(markup);
}

static void read_node(Page *page, const xmlNode *node);

static void read_children(Page *page, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child; child = child->next)
        read_node(page, child);
}

static void find_unread(Page *page, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (element_is(child, " img svg canvas "))
            add_unread(page, child);
        else if (child->type == XML_ELEMENT_NODE)
            find_unread(page, child);
    }
}

static void read_table(Page *page, const xmlNode *table)
{
    const xmlNode *first = xmlFirstElementChild((xmlNode *)table);
    g_autofree char *caption = first && element_is(first, " caption ") ? element_text(first) : NULL;
    if (caption)
        report_add_sentence(page->report, caption, FALSE);
    html_table_read(page->report, table, caption ? caption : page->report->heading, page->id_styles);
    find_unread(page, table);
    page->settled = page->report->sentences->len;
}

static void start_section(Page *page, Sentence *heading)
{
    heading->section = "";
    if (strlen(heading->text) < TITLE_LENGTH)
        page->report->heading = heading->text;
}

static void read_text(Page *page, const xmlNode *node)
{
    g_auto(GStrv) lines = g_strsplit((const char *)node->content, "\n",
                                     element_is(node->parent, " pre code ") ? REPORT_VALUES : 1);
    for (char **line = lines; *line; line++) {
        if (line > lines)
            end_line(page);
        g_string_append(page->line, *line);
    }
}

static void read_numbered_list(Page *page, const xmlNode *list)
{
    Numbering outer = page->numbering;
    const char *start = element_attribute(list, "start");
    gboolean reversed = xmlHasProp(list, (const xmlChar *)"reversed") != NULL;
    gint64 first = *start     ? g_ascii_strtoll(start, NULL, 10)
                   : reversed ? (gint64)xmlChildElementCount((xmlNode *)list)
                              : 1;
    page->numbering = (Numbering){++page->lists, CLAMP(first, G_MININT, G_MAXINT), reversed ? -1 : 1};
    read_children(page, list);
    page->numbering = outer;
}

static void number_item(Page *page, guint first)
{
    if (page->report->sentences->len > first) {
        sentence_at(page->report, first)->rank = (guint)MAX(page->numbering.next, 0);
        sentence_at(page->report, first)->list = page->numbering.list;
    }
    page->numbering.next += page->numbering.step;
}

static void read_block(Page *page, const xmlNode *node)
{
    end_line(page);
    guint first = page->report->sentences->len;
    if (element_is(node, " script ")) {
        plot_calls_read(page->calls, document_script(page->document, node), element_attribute(node, "id"),
                        page->report->heading);
        page->settled = page->report->sentences->len;
    } else if (element_is(node, " table ") && !element_holds(node, " table script ")) {
        read_table(page, node);
    } else {
        if (element_is(node, " ol "))
            read_numbered_list(page, node);
        else
            read_children(page, node);
        end_line(page);
        style_sentences(page, node, first);
        if (element_is(node, " h1 h2 h3 h4 h5 h6 summary ") && page->report->sentences->len > first)
            start_section(page, sentence_at(page->report, first));
        if (page->report->sentences->len == first + 1)
            join_caption(page, node);
        else if (!element_is(node, " html body ul ol select "))
            join_card(page, first);
        if (element_is(node, " li ") && element_is(node->parent, " ol "))
            number_item(page, first);
    }
}

static void read_node(Page *page, const xmlNode *node)
{
    if (node->type == XML_TEXT_NODE && node->content) {
        read_text(page, node);
    } else if (element_is(node, " style ") && node->children && node->children->content) {
        id_styles_add(page->id_styles, (const char *)node->children->content);
    } else if (node->type != XML_ELEMENT_NODE || element_is_hidden(node)) {
        return;
    } else if (element_is(node, " img svg canvas iframe object embed video audio progress meter ")) {
        add_unread(page, node);
        /* libxml2 does not know that <embed> is empty, and puts the rest of the page in it. */
        if (element_is(node, " embed "))
            read_children(page, node);
    } else if (element_is(node, " br ")) {
        g_string_append_c(page->line, ' ');
    } else if (element_is_inline(node)) {
        /* Styles set neighbouring elements apart: <span>Flights</span><span>120</span>. */
        if (node->prev && node->prev->type == XML_ELEMENT_NODE)
            g_string_append_c(page->line, ' ');
        page->look = add_look_of(page, page->look, node);
        read_children(page, node);
    } else {
        read_block(page, node);
    }
}

Report *page_read(const char *output, const char *html, size_t size, const Wording *wording)
{
    Report *report = report_new(output, wording);
    g_auto(Document) document;
    document_parse(&document, html, size);
    g_autoptr(Calls) calls = plot_calls_new(report);
    g_autoptr(GHashTable) id_styles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) line = g_string_new(NULL);
    Page page = {report, &document, calls, id_styles, .line = line};
    for (const xmlNode *node = document.tree ? document.tree->children : NULL; node; node = node->next)
        read_node(&page, node);
    end_line(&page);
    if (document.cut)
        report_add_unread(report, document.cut, "");
    report_finish(report);
    return report;
}
