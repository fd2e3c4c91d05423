#include "stages/fit/order.h"

#include <string.h>

static gboolean is_order_by(const SqlQuery *query, guint token)
{
    return sql_is_word(query, token, TOKEN(ORDER)) && sql_kind(query, token + 1) == TOKEN(BY);
}

static gboolean ends_key(const SqlQuery *query, guint token)
{
    int kind = sql_kind(query, token);
    return !kind || kind == ',' || kind == TOKEN(ASC) || kind == TOKEN(DESC) || kind == TOKEN(NULLS_P) ||
           kind == TOKEN(LIMIT) || kind == TOKEN(OFFSET) || kind == TOKEN(FETCH);
}

static gboolean same_word(const SqlQuery *query, guint a, guint b)
{
    const SqlToken *first = sql_token(query, a), *second = sql_token(query, b);
    guint length = first->end - first->start;
    const char *text = query->text + first->start, *other = query->text + second->start;
    return length == second->end - second->start &&
           (strchr("'\"", *text) ? strncmp(text, other, length) : g_ascii_strncasecmp(text, other, length)) ==
               0;
}

/* The position, from 1, of the item in the select list that is spelled like the tokens from `first` up to
 * `end`. NULL if there is none. */
static json_t *place_in_select_list(const SqlQuery *query, guint first, guint end)
{
    guint token = 0;
    while (token < first && !sql_is_word(query, token, TOKEN(SELECT)))
        token = sql_step(query, token);
    for (json_int_t place = 1; token < first && !sql_is_word(query, token, TOKEN(FROM)); place++) {
        guint same = 0;
        for (token++; first + same < end && same_word(query, token + same, first + same);)
            same++;
        int next = sql_kind(query, token + same);
        if (first + same == end && (next == ',' || next == TOKEN(AS) || next == TOKEN(FROM)))
            return json_integer(place);
        while (token < first && sql_kind(query, token) != ',' && !sql_is_word(query, token, TOKEN(FROM)))
            token = sql_step(query, token);
        /* A star stands for any number of columns. */
        if (sql_kind(query, token - 1) == '*')
            break;
    }
    return NULL;
}

/* The ORDER BY key at `token`, as a column's name or position. NULL unless the key is one word or an item of
 * the select list. A word may turn out to name no column of the result, and then the whole order counts as
 * fixed. */
static json_t *key_at(const SqlQuery *query, guint token)
{
    guint end = sql_step(query, token);
    while (!ends_key(query, end))
        end = sql_step(query, end);
    const SqlToken *key = sql_token(query, token);
    const char *text = query->text + key->start;
    if (key->kind == TOKEN(ICONST) && end == token + 1)
        return json_integer(g_ascii_strtoll(text, NULL, 10));
    if (end > token + 1)
        return place_in_select_list(query, token, end);
    g_autofree char *name = *text == '"' ? g_strndup(text + 1, key->end - key->start - 2)
                                         : g_ascii_strdown(text, key->end - key->start);
    return json_from_text(name);
}

json_t *order_sort_keys(const SqlQuery *query)
{
    guint token = 0;
    while (sql_kind(query, token) && !is_order_by(query, token))
        token = sql_step(query, token);
    g_autoptr(json_t) keys = json_array();
    if (!sql_kind(query, token)) {
        /* SQL does not promise that a subquery's or a window's order reaches the result. In practice it does,
         * and authors rely on that, so the whole order counts as fixed. */
        for (guint i = 0; sql_kind(query, i); i++)
            if (is_order_by(query, i))
                return NULL;
        return g_steal_pointer(&keys);
    }
    for (token++; sql_kind(query, token); token = sql_step(query, token))
        if ((sql_kind(query, token) == TOKEN(BY) || sql_kind(query, token) == ',') &&
            json_array_append_new(keys, key_at(query, token + 1)) != 0)
            return NULL;
    return g_steal_pointer(&keys);
}
