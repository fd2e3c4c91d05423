#include "stages/fit/order.h"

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

/* NULL unless the key is one word. A name that is no column of the result leaves no order free. */
static json_t *key_at(const SqlQuery *query, guint token)
{
    if (!ends_key(query, token + 1))
        return NULL;
    const SqlToken *key = sql_token(query, token);
    const char *text = query->text + key->start;
    if (key->kind == TOKEN(ICONST))
        return json_integer(g_ascii_strtoll(text, NULL, 10));
    g_autofree char *name = *text == '"' ? g_strndup(text + 1, key->end - key->start - 2) : g_ascii_strdown(text, key->end - key->start);
    return json_from_text(name);
}

json_t *order_sort_keys(const SqlQuery *query)
{
    guint token = 0;
    while (sql_kind(query, token) && !is_order_by(query, token))
        token = sql_step(query, token);
    g_autoptr(json_t) keys = json_array();
    if (!sql_kind(query, token)) {
        /* SQL promises nothing of a subquery's or a window's order, but it comes through, and authors rely on
         * it. */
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
