/* Places in the text that the parse tree does not give. */
#include <string.h>

#include "postgres/sql/reading.h"

/* The end of the bracket that opens after `token`, or `token` when none does. */
static guint past_bracket(const SqlQuery *query, guint token)
{
    return sql_kind(query, token + 1) == '(' ? sql_token(query, token + 1)->partner : token;
}

static guint end_of_name(const SqlQuery *query, guint token)
{
    while (sql_kind(query, token + 1) == '.')
        token += 2;
    return token;
}

/* [ONLY] name [*] | ONLY (name), then [[AS] alias [(columns)]] [TABLESAMPLE method (...) [REPEATABLE (...)]]
 */
void sql_find_table_extent(const SqlQuery *query, SqlTable *table, gboolean only)
{
    table->last = end_of_name(query, table->first);
    gboolean bracketed = only && sql_kind(query, table->first - 1) == '(';
    table->start = table->first - only - bracketed;
    table->is_command = sql_kind(query, table->start - 1) == TOKEN(TABLE);
    table->end = table->alias = table->last + (bracketed || sql_kind(query, table->last + 1) == '*');
    if (table->aliased)
        table->end = past_bracket(query, table->end + 1 + (sql_kind(query, table->end + 1) == TOKEN(AS)));
    table->sampled = sql_kind(query, table->end + 1) == TOKEN(TABLESAMPLE);
    if (!table->sampled)
        return;
    table->end = past_bracket(query, end_of_name(query, table->end + 2));
    if (sql_kind(query, table->end + 1) == TOKEN(REPEATABLE))
        table->end = past_bracket(query, table->end + 1);
}

guint sql_find_field(const SqlQuery *query, const char *name)
{
    for (guint i = 1; i < query->tokens->len; i++) {
        const char *word = query->text + sql_token(query, i)->start;
        if (sql_kind(query, i - 1) == '.' &&
            g_ascii_strncasecmp(word + (*word == '"'), name, strlen(name)) == 0)
            return i;
    }
    return NO_TOKEN;
}

guint sql_find_locking(const SqlQuery *query)
{
    for (guint i = 0; i < query->tokens->len; i++) {
        int next = sql_kind(query, i + 1);
        if (sql_kind(query, i) == TOKEN(FOR) &&
            (next == TOKEN(UPDATE) || next == TOKEN(SHARE) || next == TOKEN(NO) || next == TOKEN(KEY)))
            return i;
    }
    return NO_TOKEN;
}
