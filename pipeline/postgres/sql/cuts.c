#include "postgres/sql/cuts.h"

/* A group is the tokens within a bracket, or the whole statement when that is NO_TOKEN. */
static guint group_start(const SqlQuery *query, guint bracket)
{
    guint token = bracket + 1;
    while (sql_kind(query, token) == ';')
        token++;
    return token;
}

static guint group_end(const SqlQuery *query, guint bracket)
{
    return bracket == NO_TOKEN ? query->tokens->len : sql_token(query, bracket)->partner;
}

static gint64 integer_at(const SqlQuery *query, guint token)
{
    return sql_kind(query, token) == TOKEN(ICONST) ? (gint64)sql_number(query, token) : -1;
}

/* LIMIT count, or FETCH FIRST [count] ROWS {ONLY | WITH TIES}. Either runs to an OFFSET or the group's end.
 */
static SqlCut read_limit(const SqlQuery *query, guint first)
{
    guint end = group_end(query, sql_token(query, first)->inside), next = first + 1;
    while (next < end && !sql_is_word(query, next, TOKEN(OFFSET)))
        next = sql_step(query, next);
    SqlCut cut = {.first = first, .last = next - 1, .rows = -1};
    if (sql_kind(query, first) == TOKEN(LIMIT) && cut.last == first + 1)
        cut.rows = integer_at(query, cut.last);
    else if (sql_kind(query, cut.last) == TOKEN(ONLY) && cut.last <= first + 4)
        cut.rows = cut.last == first + 3 ? 1 : integer_at(query, first + 2);
    return cut;
}

static gboolean starts_limit(const SqlQuery *query, guint token)
{
    /* EXISTS asks for one row at most. */
    guint bracket = sql_token(query, token)->inside;
    if (bracket != NO_TOKEN && sql_kind(query, bracket - 1) == TOKEN(EXISTS))
        return FALSE;
    return sql_is_word(query, token, TOKEN(FETCH)) ||
           (sql_is_word(query, token, TOKEN(LIMIT)) && sql_kind(query, token + 1) != TOKEN(ALL));
}

GArray *sql_cuts(const SqlQuery *query)
{
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(SqlCut));
    for (guint i = 0; i < query->tokens->len; i++)
        if (starts_limit(query, i)) {
            SqlCut cut = read_limit(query, i);
            g_array_append_val(cuts, cut);
        }
    for (guint i = 0; i < query->literals->len; i++) {
        const SqlLiteral *bound = &g_array_index(query->literals, SqlLiteral, i);
        if (!bound->at_most || !g_hash_table_contains(query->ranks, bound->at_most) || bound->number < 1)
            continue;
        gboolean strict =
            sql_kind(query, bound->token - 1) == '<' || sql_kind(query, bound->token + 1) == '>';
        SqlCut cut = {bound->token, bound->token, TRUE, (gint64)MIN(bound->number, 1e18) - strict};
        g_array_append_val(cuts, cut);
    }
    return cuts;
}

/* The text from token `first` up to token `end`. */
static void append_tokens(GString *text, const SqlQuery *query, guint first, guint end)
{
    guint start = sql_token(query, first)->start;
    if (first < end)
        g_string_append_len(text, query->text + start, sql_token(query, end - 1)->end - start);
}

char *sql_without_cut(const SqlQuery *query, const SqlCut *cut)
{
    GString *text = g_string_new(NULL);
    append_tokens(text, query, group_start(query, NO_TOKEN), cut->first);
    g_string_append(text, cut->is_cap ? " 9223372036854775807 " : " ");
    append_tokens(text, query, cut->last + 1, group_end(query, NO_TOKEN));
    return g_string_free(text, FALSE);
}
