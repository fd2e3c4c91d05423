#include "stages/compare/html/table.h"

#include <string.h>

#include "stages/compare/report/rows.h"

enum {
    LONGEST_RULE = 400
};

typedef struct {
    Report *report;
    GHashTable *id_styles;
    GPtrArray *elements; /* the <tr> */
    GArray *rows;
    guint cells;
} Table;

void id_styles_add(GHashTable *id_styles, const char *sheet)
{
    g_auto(GStrv) rules = g_strsplit(sheet, "}", -1);
    for (char **rule = rules; *rule; rule++) {
        char *body = strchr(*rule, '{');
        if (!body || strlen(body) > LONGEST_RULE)
            continue;
        *body++ = '\0';
        g_auto(GStrv) selectors = g_strsplit(*rule, ",", -1);
        for (char **selector = selectors; *selector; selector++)
            if (*g_strstrip(*selector) == '#')
                g_hash_table_insert(id_styles, g_strdup(*selector + 1), squeeze_spaces(g_strdup(body)));
    }
}

/* An element whose style has "width: 45%" is a bar of that length. Returns where the share starts, or NULL.
 */
static const char *find_share(const char *style, size_t *length)
{
    const char *width = strstr(style, "width:");
    if (!width || (width > style && width[-1] == '-'))
        return NULL;
    const char *share = width + strlen("width:");
    share += *share == ' ';
    *length = strspn(share, "0123456789.") + 1;
    return *length > 1 && share[*length - 1] == '%' ? share : NULL;
}

/* The length of the innermost bar in a cell, or NULL. */
static char *bar_in(const xmlNode *node)
{
    for (const xmlNode *child = node->children; child; child = child->next) {
        size_t length;
        char *inner = child->type == XML_ELEMENT_NODE ? bar_in(child) : NULL;
        const char *share = find_share(element_attribute(child, "style"), &length);
        if (inner || share)
            return inner ? inner : g_strndup(share, length);
    }
    return NULL;
}

/* A bar's length would make each row look unlike the others, and hide those that stand out. */
static void append_style(GString *look, const char *style)
{
    size_t length;
    const char *share = find_share(style, &length);
    g_string_append_len(look, style, share ? share - style : -1);
    g_string_append(look, share ? share + length : "");
}

/* A class such as "row3" only numbers the cells, unless its author typed it. */
static void append_classes(const Wording *wording, GString *look, const char *classes)
{
    g_auto(GStrv) names = g_strsplit(classes, " ", -1);
    const char *gap = "";
    for (char **name = names; *name; name++) {
        if (!**name || (strpbrk(*name, "0123456789") && !wording_spells_out(wording, *name)))
            continue;
        g_string_append(g_string_append(look, gap), *name);
        gap = " ";
    }
}

static void append_look(const Table *table, GString *style, const xmlNode *node)
{
    const char *rule = g_hash_table_lookup(table->id_styles, element_attribute(node, "id"));
    g_string_append(style, rule ? rule : "");
    append_style(style, element_attribute(node, "style"));
    g_string_append(style, element_attribute(node, "bgcolor"));
    append_classes(table->report->wording, style, element_attribute(node, "class"));
    g_string_append(style, element_is(node, " b strong mark em ") ? "bold" : "");
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE && !element_is(child, " th "))
            append_look(table, style, child);
    g_string_append(style, element_is(node, " td ") ? CELL_PLAIN : "");
}

static guint span(const xmlNode *cell, const char *name)
{
    gint64 count = g_ascii_strtoll(element_attribute(cell, name), NULL, 10);
    return (guint)CLAMP(count, 1, G_MAXUINT16);
}

static void place_cell(Table *table, const xmlNode *cell, guint row, guint column)
{
    g_autofree char *text = element_text(cell);
    g_autofree char *bar = *text ? NULL : bar_in(cell);
    const char *kept = report_keep(table->report, bar ? bar : text);
    guint end = column + span(cell, "colspan"), last_row = MIN(row + span(cell, "rowspan"), table->rows->len);
    for (; row < last_row && table->cells <= REPORT_VALUES; row++) {
        GPtrArray *cells = g_array_index(table->rows, Row, row).cells;
        table->cells += end - MIN(column, cells->len);
        if (cells->len < end)
            g_ptr_array_set_size(cells, (gint)end);
        for (guint i = column; i < end; i++)
            cells->pdata[i] = (gpointer)kept;
    }
}

static void keep_look(const Table *table, Row *row, const xmlNode *cell, guint column)
{
    g_autoptr(GString) look = g_string_new(NULL);
    append_look(table, look, cell);
    g_ptr_array_set_size(row->looks, (gint)column);
    g_ptr_array_add(row->looks, g_string_chunk_insert_const(table->report->strings, look->str));
}

static void read_row(Table *table, guint index)
{
    const xmlNode *element = table->elements->pdata[index];
    Row *row = &g_array_index(table->rows, Row, index);
    g_autoptr(GString) style = g_string_new(NULL);
    append_look(table, style, element);
    row->style = g_string_chunk_insert_const(table->report->strings, style->str);
    gboolean styled = strspn(row->style, CELL_PLAIN) < style->len;
    guint column = 0;
    for (const xmlNode *cell = element->children; cell; cell = cell->next) {
        while (column < row->cells->len && row->cells->pdata[column])
            column++;
        if (element_is(cell, " td th "))
            place_cell(table, cell, index, column);
        if (styled && element_is(cell, " td "))
            keep_look(table, row, cell, column);
    }
}

static void find_rows(GPtrArray *elements, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (element_is(child, " tr "))
            g_ptr_array_add(elements, (gpointer)child);
        else if (child->type == XML_ELEMENT_NODE)
            find_rows(elements, child);
    }
}

static gboolean has_number(const Row *row)
{
    Value value;
    for (guint i = 0; i < row->cells->len; i++)
        if (row->cells->pdata[i] && number_scan(row->cells->pdata[i], &value))
            return TRUE;
    return FALSE;
}

static guint count_heading_rows(const Table *table)
{
    guint count = 0;
    for (; count < table->elements->len; count++) {
        const xmlNode *row = table->elements->pdata[count];
        if (!element_is(row->parent, " thead ") && element_holds(row, " td "))
            break;
    }
    if (count == table->rows->len && count > 0 &&
        !element_is(((xmlNode *)table->elements->pdata[0])->parent, " thead "))
        return 1;
    if (count || table->rows->len < 2)
        return count;
    /* Without <th>, a first row of words above numbers is the heading if its author wrote it. */
    const Row *first = &g_array_index(table->rows, Row, 0);
    for (guint i = 0; i < first->cells->len; i++)
        if (first->cells->pdata[i] && !wording_has_words(table->report->wording, first->cells->pdata[i], -1))
            return 0;
    return !has_number(first) && has_number(first + 1);
}

void html_table_read(Report *report, const xmlNode *element, const char *title, GHashTable *id_styles)
{
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    g_autoptr(GArray) rows = rows_new();
    Table table = {report, id_styles, elements, rows, 0};
    find_rows(elements, element);
    for (guint i = 0; i < elements->len; i++)
        rows_add(rows);
    for (guint i = 0; i < elements->len && !report_is_full(report); i++)
        read_row(&table, i);
    report->figures++;
    if (table.cells > REPORT_VALUES)
        report->values = REPORT_VALUES;
    table_read(report, report_add_block(report, BLOCK_TABLE, title, ""), rows, count_heading_rows(&table));
}
