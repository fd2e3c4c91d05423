/* Feeds the SQL reader, and splices whatever it accepts. The first byte chooses each mention's swap. A
 * spliced query must parse again, with the tables that were asked for and the cuts that it had. */
#include "postgres/sql/swap.h"

#include "postgres/sql/columns.h"
#include "postgres/sql/cuts.h"
#include "postgres/sql/keys.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static const SqlSwap CHOICES[] = {
    {0},
    {.schema = "public", .name = "t", .on_path = TRUE},
    {.schema = "Old Shop", .name = "a\"b", .filter = "true"},
    {.filter = "1 < 2 OR false"},
};

static const GPtrArray *same_names(G_GNUC_UNUSED const SqlTable *table, gconstpointer names)
{
    return names;
}

/* Splicing adds a few tokens and a level of brackets, which may pass a limit. */
static gboolean is_too_complex(const SqlQuery *query)
{
    return query->problems->len && g_array_index(query->problems, SqlProblem, 0).code == CODE_SQL_TOO_COMPLEX;
}

static void check_swap(const SqlQuery *query, guint8 choices, guint cut_count)
{
    g_autofree SqlSwap *swaps = g_new(SqlSwap, query->tables->len);
    for (guint i = 0; i < query->tables->len; i++)
        swaps[i] = CHOICES[(choices >> (i % 4 * 2)) % G_N_ELEMENTS(CHOICES)];
    g_autofree char *text = sql_swap(query, swaps);
    g_autoptr(SqlQuery) swapped = sql_parse(text);
    if (is_too_complex(swapped))
        return;
    g_assert_cmpuint(swapped->problems->len, ==, 0);
    g_assert_cmpuint(swapped->tables->len, ==, query->tables->len);
    for (guint i = 0; i < query->tables->len; i++) {
        const SqlTable *before = query->tables->pdata[i], *after = swapped->tables->pdata[i];
        g_assert_cmpstr(after->name, ==, swaps[i].name ? swaps[i].name : before->name);
    }
    g_autoptr(GArray) cuts = sql_cuts(swapped);
    g_assert_cmpuint(cuts->len, ==, cut_count);
}

static void check_cut(const SqlQuery *query, const SqlCut *cut)
{
    g_autofree char *whole = sql_without_cut(query, cut);
    g_autoptr(SqlQuery) lifted = sql_parse(whole);
    g_assert_cmpuint(lifted->problems->len, ==, 0);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    if (!size || !g_utf8_validate_len((const char *)data + 1, size - 1, NULL))
        return 0;
    g_autofree char *text = g_strndup((const char *)data + 1, size - 1);
    g_autoptr(SqlQuery) query = sql_parse(text);
    if (query->problems->len)
        return 0;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)"a");
    g_array_unref(sql_column_uses(query, same_names, names));
    g_array_unref(sql_group_keys(query));
    g_autoptr(GArray) cuts = sql_cuts(query);
    for (guint i = 0; i < cuts->len; i++)
        check_cut(query, &g_array_index(cuts, SqlCut, i));
    check_swap(query, data[0], cuts->len);
    return 0;
}
