#include "report/facts/html_table.h"

#include "report/facts/table.h"
#include "report/facts/tags.h"

#define TABLE_TAGS " td th tr thead tbody tfoot caption "

typedef struct {
    Page *page;
    GPtrArray *rows;
    GString *text;     /* since the last of the table's own tags */
    const Token *open; /* the cell or caption that the text is in; or NULL */
    const char *bar;   /* the length of a bar that is drawn in it; or NULL */
    const char *caption;
    guint row_count, column;
    guint heading_rows; /* the leading rows that are in <thead> or have no <td> */
    gboolean in_row, in_head, has_head;
} Table;

/* The last token that is the table's, or 0 if a cell holds a table or a script. */
static guint find_end(const Document *document, guint start)
{
    guint last = start;
    gboolean in_cell = FALSE;
    for (guint i = start + 1; i < document->tokens->len; i++) {
        const Token *token = document_token(document, i);
        TagName name = tag_name(token);
        if (tag_among(name, " table script "))
            return token->kind == TOKEN_END_TAG ? i : in_cell ? 0 : last;
        gboolean own = tag_among(name, TABLE_TAGS);
        if (own)
            in_cell = token->kind == TOKEN_START_TAG && tag_among(name, " td th caption ");
        last = own || in_cell ? i : last;
    }
    return last;
}

static guint span(const Token *cell, const char *name)
{
    Token value;
    gint64 count = tag_attribute(cell, name, &value) ? g_ascii_strtoll(value.text, NULL, 10) : 1;
    return (guint)CLAMP(count, 1, G_MAXUINT16);
}

static void place_cell(Table *table, const char *text)
{
    guint row = table->row_count - 1, height = span(table->open, "rowspan"),
          width = span(table->open, "colspan");
    while (rows_get(table->rows, row, table->column))
        table->column++;
    for (guint down = 0; down < height && table->page->budget > 0; down++)
        for (guint across = 0; across < width; across++)
            rows_set(table->page, table->rows, row + down, table->column + across, text);
    table->column += width;
}

/* Text outside the cells is shown beside the table. */
static void end_text(Table *table)
{
    const char *text = squeeze_spaces(table->text->str);
    gboolean is_caption = table->open && tag_is(table->open, "caption");
    if (table->open && !is_caption)
        place_cell(table, !*text && table->bar ? table->bar : page_keep(table->page, text));
    else if (*text)
        page_add_sentence(table->page, text, FALSE);
    if (is_caption)
        table->caption = page_keep(table->page, text);
    g_string_truncate(table->text, 0);
    table->open = NULL;
    table->bar = NULL;
}

static void read_own_tag(Table *table, const Token *tag, TagName name)
{
    end_text(table);
    gboolean starts = tag->kind == TOKEN_START_TAG, is_cell = tag_among(name, " td th ");
    if (tag_among(name, " thead tbody tfoot "))
        table->has_head |= table->in_head = starts && tag_among(name, " thead ");
    table->in_row &= is_cell;
    if (starts && is_cell && !table->in_row) {
        table->heading_rows += table->heading_rows == table->row_count;
        table->row_count++;
        table->column = 0;
        table->in_row = TRUE;
    }
    if (starts && tag_among(name, " td ") && !table->in_head)
        table->heading_rows = MIN(table->heading_rows, table->row_count - 1);
    if (starts && (is_cell || tag_among(name, " caption ")))
        table->open = tag;
}

/* An element whose style has "width: 45%" is a bar of that length. */
static void find_bar(Table *table, const Token *tag)
{
    Token value;
    g_autofree char *style = tag_attribute(tag, "style", &value) ? g_strndup(value.text, value.length) : NULL;
    char *width = style ? strstr(style, "width:") : NULL;
    if (!width || (width > style && width[-1] == '-'))
        return;
    char *share = g_strchug(width + strlen("width:")), *end = share + strspn(share, "0123456789.");
    if (end > share && *end == '%') {
        end[1] = '\0';
        table->bar = page_keep(table->page, share);
    }
}

static gboolean has_number(const GPtrArray *rows, guint row)
{
    Value value;
    for (guint i = 0; rows_get(rows, row, i); i++)
        if (number_scan(rows_get(rows, row, i), &value))
            return TRUE;
    return FALSE;
}

static guint count_heading_rows(const Table *table)
{
    if (table->heading_rows == table->row_count && !table->has_head)
        return 1;
    if (table->heading_rows || table->row_count < 2)
        return table->heading_rows;
    /* Without <th>, a first row of words above numbers is the heading if its author wrote it. */
    for (guint i = 0; rows_get(table->rows, 0, i); i++) {
        const char *text = rows_get(table->rows, 0, i);
        if (!page_spend(table->page, strlen(text)) || !wording_has_words(table->page->wording, text, -1))
            return 0;
    }
    return !has_number(table->rows, 0) && has_number(table->rows, 1);
}

gboolean html_table_read(Page *page, const Document *document, guint *at)
{
    guint end = find_end(document, *at);
    if (!end)
        return FALSE;
    g_autoptr(GPtrArray) rows = rows_new();
    g_autoptr(GString) text = g_string_new(NULL);
    Table table = {.page = page, .rows = rows, .text = text, .caption = page->heading};
    for (; *at < end && page->budget > 0;) {
        const Token *token = document_token(document, ++*at);
        TagName name = tag_name(token);
        if (token->kind == TOKEN_TEXT)
            append_html_text(text, token->text, token->length);
        else if (tag_among(name, TABLE_TAGS))
            read_own_tag(&table, token, name);
        else if (token->kind == TOKEN_START_TAG && tag_among(name, HIDDEN_TAGS))
            *at = element_end(document, *at);
        else if (token->kind != TOKEN_COMMENT && !tag_among(name, INLINE_TAGS))
            g_string_append_c(text, ' ');
        if (token->kind == TOKEN_START_TAG && token != table.open)
            find_bar(&table, token);
    }
    end_text(&table);
    g_ptr_array_set_size(rows, (gint)MIN(rows->len, table.row_count)); /* a rowspan may reach too far */
    page->key.part++;
    page_start_section(page, FACT_TABLE, table.caption, "");
    table_read(page, rows, count_heading_rows(&table));
    return TRUE;
}
