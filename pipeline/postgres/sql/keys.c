#include "postgres/sql/keys.h"

static gboolean ends_list(const SqlQuery *query, guint token)
{
    static const int CLAUSES[] = {TOKEN(FROM),      TOKEN(HAVING), TOKEN(WINDOW), TOKEN(ORDER),
                                  TOKEN(LIMIT),     TOKEN(OFFSET), TOKEN(FETCH),  TOKEN(UNION),
                                  TOKEN(INTERSECT), TOKEN(EXCEPT)};
    for (size_t i = 0; i < G_N_ELEMENTS(CLAUSES); i++)
        if (sql_is_word(query, token, CLAUSES[i]))
            return sql_kind(query, token - 1) != TOKEN(DISTINCT); /* IS DISTINCT FROM */
    return sql_kind(query, token) == ')' || token >= query->tokens->len;
}

/* The items between commas, from `first` to the end of the clause. */
static GArray *read_list(const SqlQuery *query, guint first)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(SqlSpan));
    SqlSpan item = {first, first};
    for (;; item.end = sql_step(query, item.end)) {
        gboolean last = ends_list(query, item.end);
        if (last || sql_kind(query, item.end) == ',') {
            g_array_append_val(items, item);
            item.first = item.end + 1;
        }
        if (last)
            return items;
    }
}

static GArray *read_outputs(const SqlQuery *query, guint group)
{
    guint select = group;
    while (select > 0 && !(sql_is_word(query, select, TOKEN(SELECT)) &&
                           sql_token(query, select)->inside == sql_token(query, group)->inside))
        select--;
    guint first = select + 1 + (sql_kind(query, select + 1) == TOKEN(DISTINCT));
    return read_list(query, sql_kind(query, first) == TOKEN(ON) ? sql_step(query, first + 1) : first);
}

static SqlSpan without_alias(const SqlQuery *query, SqlSpan output)
{
    int before = sql_kind(query, output.end - 2);
    if (output.end - output.first > 2 && before == TOKEN(AS))
        output.end -= 2;
    else if (output.end - output.first > 1 && sql_kind(query, output.end - 1) == TOKEN(IDENT) &&
             (before == ')' || before == TOKEN(END_P)))
        output.end--;
    return output;
}

static gboolean is_same_word(const SqlQuery *query, guint first, guint second)
{
    const SqlToken *one = sql_token(query, first), *other = sql_token(query, second);
    guint size = one->end - one->start;
    return size == other->end - other->start &&
           g_ascii_strncasecmp(query->text + one->start, query->text + other->start, size) == 0;
}

static SqlSpan expression_of(const SqlQuery *query, SqlSpan key, const GArray *outputs)
{
    gint64 position = sql_kind(query, key.first) == TOKEN(ICONST) ? (gint64)sql_number(query, key.first) : 0;
    for (guint i = 0; i < outputs->len && key.end == key.first + 1; i++) {
        SqlSpan output = g_array_index(outputs, SqlSpan, i), expression = without_alias(query, output);
        gboolean is_named =
            expression.end < output.end || sql_after_column(query, output.first) == output.end;
        if (position ? position == i + 1 : is_named && is_same_word(query, key.first, output.end - 1))
            return expression;
    }
    return key;
}

GArray *sql_group_keys(const SqlQuery *query)
{
    GArray *expressions = g_array_new(FALSE, FALSE, sizeof(SqlSpan));
    for (guint group = 0; group < query->tokens->len; group++) {
        if (sql_kind(query, group) != TOKEN(GROUP_P) || sql_kind(query, group + 1) != TOKEN(BY))
            continue;
        g_autoptr(GArray) keys = read_list(query, group + 2);
        g_autoptr(GArray) outputs = read_outputs(query, group);
        for (guint i = 0; i < keys->len; i++) {
            SqlSpan expression = expression_of(query, g_array_index(keys, SqlSpan, i), outputs);
            int opening = sql_kind(query, expression.first);
            if (opening != TOKEN(ROLLUP) && opening != TOKEN(CUBE) && opening != TOKEN(GROUPING))
                g_array_append_val(expressions, expression);
        }
    }
    return expressions;
}

SqlSpan sql_key_expression(const SqlQuery *query, SqlSpan key)
{
    g_autoptr(GArray) outputs = read_outputs(query, key.first);
    return expression_of(query, key, outputs);
}

guint sql_after_column(const SqlQuery *query, guint column)
{
    while (sql_kind(query, column + 1) == '.')
        column += 2;
    return column + 1;
}

guint sql_equated_with(const SqlQuery *query, guint column)
{
    guint sign = sql_after_column(query, column);
    sign += sql_kind(query, sign) == TOKEN(NOT);
    if (sql_kind(query, sign) == TOKEN(IN_P) && sql_kind(query, sign + 2) == TOKEN(SELECT))
        return sign + 3 + (sql_kind(query, sign + 3) == TOKEN(DISTINCT));
    return sql_kind(query, sign) == '=' ? sign + 1 : NO_TOKEN;
}
