#include "postgres/sql/swap.h"

#include <string.h>

#include "postgres/sql/names.h"

/* Puts `text` in place of the bytes from `start` to `end`. */
typedef struct {
    guint start, end;
    char *text;
} Edit;

typedef struct {
    const SqlQuery *query;
    GArray *edits;
} Splice;

static void replace(Splice *splice, guint first, guint last, char *text)
{
    Edit edit = {sql_token(splice->query, first)->start, sql_token(splice->query, last)->end, text};
    g_array_append_val(splice->edits, edit);
}

static void insert(Splice *splice, guint byte, char *text)
{
    Edit edit = {byte, byte, text};
    g_array_append_val(splice->edits, edit);
}

/* Shortens `public.videos.views` to `videos.views`, since the swap turns `videos` into an alias, which takes
 * no schema. */
static void shorten_qualifiers(Splice *splice, const SqlSwap *swaps)
{
    const SqlQuery *query = splice->query;
    for (guint i = 0; i < query->columns->len; i++) {
        const SqlColumn *column = query->columns->pdata[i];
        gboolean swapped = FALSE, kept = FALSE;
        for (guint j = 0; column->schema && j < query->tables->len; j++) {
            const SqlTable *table = query->tables->pdata[j];
            if (table->aliased || !g_str_equal(table->name, column->table))
                continue;
            gboolean same_schema = g_strcmp0(table->schema, column->schema) == 0;
            swapped |= swaps[j].name && (same_schema || !table->schema);
            kept |= !swaps[j].name && same_schema;
        }
        if (swapped && !kept)
            replace(splice, column->first, column->table_token, sql_name(column->table));
    }
}

/* Edits one mention of a table. A filter becomes `(table JOIN (SELECT) ON filter)`, a join to one row of no
 * columns. Unlike a subquery, such a join keeps the table's system columns and row order, and still lets a
 * query group by the primary key alone. Only casts need a subquery. */
static void swap_table(Splice *splice, const SqlTable *table, const SqlSwap *swap, guint number)
{
    const SqlQuery *query = splice->query;
    if (table->is_command)
        replace(splice, table->start - 1, table->start - 1, g_strdup("SELECT * FROM"));
    if (swap->columns)
        insert(splice, sql_token(query, table->start)->start,
               g_strdup_printf("(SELECT %s FROM ", swap->columns));
    else if (swap->filter)
        insert(splice, sql_token(query, table->start)->start, g_strdup("("));
    if (swap->name) {
        gboolean bare = swap->on_path && !g_hash_table_contains(query->ctes, swap->name);
        replace(splice, table->first, table->last,
                sql_qualified_name(bare ? NULL : swap->schema, swap->name));
    }
    if (swap->columns)
        insert(splice, sql_token(query, table->alias)->end,
               swap->filter ? g_strdup_printf(" WHERE %s)", swap->filter) : g_strdup(")"));
    if (swap->name && !table->aliased) {
        g_autofree char *alias = sql_name(table->name);
        insert(splice, sql_token(query, table->alias)->end, g_strconcat(" AS ", alias, NULL));
    }
    if (swap->filter && !swap->columns)
        insert(splice, sql_token(query, table->end)->end,
               g_strdup_printf(" JOIN (SELECT) AS assay_sample_%u ON %s)", number, swap->filter));
}

static gboolean is_wordlike(char c)
{
    return g_ascii_isalnum(c) || (guchar)c >= 0x80 || c == '_' || c == '$' || c == '"';
}

/* Never lets two pieces run together into one token. */
static void append_piece(GString *text, const char *piece, size_t size)
{
    if (size && text->len && is_wordlike(text->str[text->len - 1]) && is_wordlike(*piece))
        g_string_append_c(text, ' ');
    g_string_append_len(text, piece, (gssize)size);
}

static int compare_edits(gconstpointer a, gconstpointer b)
{
    return (int)((const Edit *)a)->start - (int)((const Edit *)b)->start;
}

char *sql_swap(const SqlQuery *query, const SqlSwap *swaps)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    Splice splice = {query, edits};
    for (guint i = 0; i < query->tables->len; i++)
        if (swaps[i].name || swaps[i].filter)
            swap_table(&splice, query->tables->pdata[i], &swaps[i], i + 1);
    shorten_qualifiers(&splice, swaps);
    g_array_sort(edits, compare_edits); /* stable, so edits at one place keep their order */

    GString *text = g_string_new(NULL);
    guint done = 0;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        append_piece(text, query->text + done, edit->start - done);
        append_piece(text, edit->text, strlen(edit->text));
        done = edit->end;
        g_free(edit->text);
    }
    append_piece(text, query->text + done, strlen(query->text + done));
    return g_string_free(text, FALSE);
}
