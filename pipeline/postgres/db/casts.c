#include "postgres/db/casts.h"

#include "postgres/db/needs.h"
#include "postgres/sql/names.h"

static gboolean is_integer(const Column *column)
{
    return g_strv_contains((const char *[]){"int2", "int4", "int8", NULL}, column->base_name);
}

static gboolean is_type(const Column *column, const char *name)
{
    return g_str_equal(column->base_name, name);
}

static gboolean is_plain_text(const Column *column)
{
    return is_type(column, "text") || is_type(column, "varchar");
}

/* For two types of one family: whether a cast either keeps each value or raises an error. */
static gboolean cast_keeps_values(const Column *to, const Column *from)
{
    if (is_integer(to) || is_type(to, "numeric"))
        return is_integer(from);
    /* A cast to float8 loses nothing, since a script gets any numeric as the nearest double. */
    return is_type(to, "float8") || is_plain_text(to) || is_type(to, "timestamp") ||
           is_type(to, "timestamptz") || g_str_equal(to->family, "json");
}

CastKind cast_between(const Column *replacement, const Column *original)
{
    /* Of all the lengths and precisions, only a char's changes the values that are read. */
    gboolean same = is_type(original, "bpchar") ? g_str_equal(replacement->type, original->type)
                                                : g_str_equal(replacement->base_name, original->base_name);
    if (same || (is_plain_text(replacement) && is_plain_text(original)))
        return CAST_NEEDLESS;
    return g_str_equal(replacement->family, original->family) && cast_keeps_values(original, replacement)
               ? CAST_KEEPS_VALUES
               : CAST_IMPOSSIBLE;
}

/* The original table's column, if the queries read it and the replacement's must be cast to its type. */
static const Column *find_cast(const GArray *needs, const Mention *mention, const Column *replacement)
{
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        if (need_relation(need, OWN_TABLES) == mention->own && g_str_equal(need->name, replacement->name))
            return cast_between(replacement, need->column) == CAST_KEEPS_VALUES ? need->column : NULL;
    }
    return NULL;
}

static void cast_mention(Mention *mention, const GArray *needs, GString *said)
{
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean any = FALSE;
    for (guint i = 0; i < mention->mapped->columns->len; i++) {
        const Column *column = mention->mapped->columns->pdata[i],
                     *original = find_cast(needs, mention, column);
        g_autofree char *name = sql_name(column->name);
        if (column->readable)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
        if (!column->readable || !original)
            continue;
        any = TRUE;
        g_string_append_printf(list, "::pg_catalog.%s", original->base_name);
        g_autofree char *words = g_strdup_printf("the column %s of %s (%s) is read as %s", name,
                                                 mention->mapped->label, column->type, original->type);
        if (!strstr(said->str, words))
            g_string_append_printf(said, "%s%s", said->len ? ", and " : "", words);
    }
    mention->columns = any ? g_strdup(list->str) : NULL;
}

char *casts_apply(Binding *binding)
{
    g_autoptr(GArray) needs = NULL;
    g_autoptr(GString) said = g_string_new(NULL);
    for (guint i = 0; i < binding->mentions->len; i++) {
        Mention *mention = &g_array_index(binding->mentions, Mention, i);
        if (!mention->own || !mention->mapped || mention->own == mention->mapped)
            continue;
        needs = needs ? needs : needs_of(binding, OWN_TABLES);
        cast_mention(mention, needs, said);
    }
    return said->len
               ? g_strconcat(said->str, ", so that the query computes as it does on its own tables.", NULL)
               : NULL;
}
