#include "stages/refute/reader.h"

#include "postgres/sql/columns.h"

const int CLAUSES[] = {TOKEN(SELECT),    TOKEN(FROM),   TOKEN(WHERE), TOKEN(GROUP_P),
                       TOKEN(HAVING),    TOKEN(WINDOW), TOKEN(ORDER), TOKEN(LIMIT),
                       TOKEN(OFFSET),    TOKEN(FETCH),  TOKEN(UNION), TOKEN(EXCEPT),
                       TOKEN(INTERSECT), TOKEN(JOIN),   TOKEN(ON),    0};
static const int BETWEEN_TERMS[] = {
    TOKEN(AND), TOKEN(OR), TOKEN(NOT), TOKEN(WHEN), TOKEN(THEN), TOKEN(ELSE), TOKEN(END_P), TOKEN(CASE),
    TOKEN(AS),  ',',       0};

gboolean is_one_of(const SqlQuery *query, guint token, const int *words)
{
    while (*words && !sql_is_word(query, token, *words))
        words++;
    return *words != 0;
}

gboolean is_inequality(int kind)
{
    return kind == '<' || kind == '>' || kind == TOKEN(LESS_EQUALS) || kind == TOKEN(GREATER_EQUALS);
}

static gboolean ends_clause(const SqlQuery *query, guint token)
{
    int kind = sql_kind(query, token);
    int before = sql_kind(query, token - 1); /* IS DISTINCT FROM and WITHIN GROUP start no clause */
    return !kind || kind == ')' || kind == ']' ||
           (is_one_of(query, token, CLAUSES) && before != TOKEN(DISTINCT) && before != TOKEN(WITHIN));
}

static guint step_back(const SqlQuery *query, guint token)
{
    return MIN(token - 1, sql_token(query, token - 1)->partner);
}

static gboolean is_first_inside(const SqlQuery *query, guint token)
{
    return token == 0 || sql_token(query, token)->inside == token - 1 || sql_kind(query, token - 1) == '(';
}

gboolean is_and_of_between(const SqlQuery *query, guint token)
{
    if (sql_kind(query, token) != TOKEN(AND))
        return FALSE;
    while (!is_first_inside(query, token) && sql_kind(query, token = step_back(query, token)) != TOKEN(AND))
        if (sql_kind(query, token) == TOKEN(BETWEEN))
            return TRUE;
    return FALSE;
}

static gboolean ends_term(const SqlQuery *query, guint token)
{
    int next = sql_kind(query, token + 1);
    gboolean in_operator = sql_kind(query, token) == TOKEN(NOT) &&
                           (next == TOKEN(IN_P) || next == TOKEN(BETWEEN) || next == TOKEN(LIKE));
    return ends_clause(query, token) ||
           (is_one_of(query, token, BETWEEN_TERMS) && !in_operator && !is_and_of_between(query, token));
}

SqlSpan term_around(const SqlQuery *query, guint token)
{
    SqlSpan span = {token, sql_step(query, token)};
    while (!is_first_inside(query, span.first) && !ends_term(query, step_back(query, span.first)))
        span.first = step_back(query, span.first);
    while (!ends_term(query, span.end))
        span.end = sql_step(query, span.end);
    return span;
}

SqlSpan clause_from(const SqlQuery *query, guint first)
{
    SqlSpan span = {first, first};
    while (!ends_clause(query, span.end))
        span.end = sql_step(query, span.end);
    return span;
}

guint word_before(const SqlQuery *query, guint token, const int *words)
{
    while (!is_first_inside(query, token))
        if (is_one_of(query, token = step_back(query, token), words))
            return token;
    return NO_TOKEN;
}

const char *text_of(const Reader *reader, SqlSpan span)
{
    if (span.first >= span.end)
        return "";
    guint start = sql_token(reader->query, span.first)->start;
    return arena_take(reader->subject->arena, g_strndup(reader->query->text + start,
                                                        sql_token(reader->query, span.end - 1)->end - start));
}

GPtrArray *attributes_in(const Reader *reader, SqlSpan span)
{
    GPtrArray *attributes = arena_list(reader->subject->arena);
    for (guint i = span.first; i < MIN(span.end, reader->query->tokens->len); i++)
        list_add_once(attributes, reader->attributes[i]);
    return attributes;
}

const char *on_one_table(const Reader *reader, SqlSpan span, Table **table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    *table = NULL;
    for (guint i = span.first; i < span.end;) {
        const Attribute *attribute = reader->attributes[i];
        if (sql_kind(reader->query, i) == TOKEN(SELECT) || (reader->mentions[i] && !attribute) ||
            (attribute && *table && attribute->table != *table))
            return NULL;
        *table = attribute ? attribute->table : *table;
        if (i > span.first && sql_token(reader->query, i)->start > sql_token(reader->query, i - 1)->end)
            g_string_append_c(text, ' ');
        g_string_append(text, attribute ? attribute->sql : text_of(reader, (SqlSpan){i, i + 1}));
        i = attribute ? sql_after_column(reader->query, i) : i + 1;
    }
    return *table ? arena_printf(reader->subject->arena, "%s", text->str) : NULL;
}

static const GPtrArray *column_names(const SqlTable *mention, gconstpointer subject)
{
    const Table *table = subject_table(subject, mention);
    return table ? table->own->column_names : NULL;
}

Reader reader_of(Subject *subject, const SqlQuery *query)
{
    guint count = query->tokens->len + 1;
    Reader reader = {subject, query, arena_take(subject->arena, g_new0(gpointer, count)),
                     arena_take(subject->arena, g_new0(gpointer, count)),
                     arena_take(subject->arena, g_new0(gpointer, count))};
    EACH (SqlColumn, column, query->columns)
        if (column->name && column->first != NO_TOKEN) {
            reader.mentions[column->first] = column;
            reader.attributes[column->first] = subject_attribute(subject, column->name, NULL);
        }
    g_autoptr(GArray) uses = sql_column_uses(query, column_names, subject);
    for (guint i = 0; i < uses->len; i++) {
        const SqlUse *use = &g_array_index(uses, SqlUse, i);
        const Table *table = subject_table(subject, use->table);
        if (table && use->mention && use->mention->first != NO_TOKEN) {
            reader.attributes[use->mention->first] = table_attribute(table, use->name);
            reader.tables[use->mention->first] = use->table;
        }
    }
    return reader;
}

const char *with_clause(const Reader *reader)
{
    const SqlQuery *query = reader->query;
    guint end = 0;
    while (sql_kind(query, 0) == TOKEN(WITH) && sql_kind(query, end) && sql_kind(query, end) != TOKEN(SELECT))
        end = sql_step(query, end);
    return end ? arena_printf(reader->subject->arena, "%s ", text_of(reader, (SqlSpan){0, end})) : "";
}

gboolean is_call(const SqlQuery *query, guint bracket, const char *function)
{
    for (guint i = 0; i < query->calls->len; i++) {
        const SqlCall *call = &g_array_index(query->calls, SqlCall, i);
        if (call->token + 1 == bracket && g_str_equal(call->name, function))
            return TRUE;
    }
    return FALSE;
}
