#include "postgres/sql/names.h"

#include <string.h>

enum {
    MAX_NAME_BYTES = 63 /* PostgreSQL cuts a longer name short, and might then find another table */
};

char *sql_name(const char *name)
{
    if (tokens_is_plain_name(name))
        return g_strdup(name);
    g_auto(GStrv) pieces = g_strsplit(name, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", pieces);
    return g_strconcat("\"", doubled, "\"", NULL);
}

char *sql_qualified_name(const char *schema, const char *name)
{
    g_autofree char *prefix = schema ? sql_name(schema) : NULL, *quoted = sql_name(name);
    return prefix ? g_strconcat(prefix, ".", quoted, NULL) : g_steal_pointer(&quoted);
}

/* Reads one quoted or plain name and moves past it. Returns NULL when there is none. */
static char *read_part(const char **text)
{
    const char *at = *text;
    if (*at != '"') {
        *text += strcspn(at, ".\"");
        return g_ascii_strdown(at, *text - at);
    }
    g_autoptr(GString) name = g_string_new(NULL);
    for (at++; *at && (*at != '"' || *++at == '"'); at++)
        g_string_append_c(name, *at);
    gboolean closed = (size_t)(at - *text) >= name->len + 2 && at[-1] == '"';
    *text = at;
    return closed ? g_strdup(name->str) : NULL;
}

static gboolean is_possible(const char *name)
{
    return *name && strlen(name) <= MAX_NAME_BYTES;
}

static void add_reading(GArray *readings, const char *schema, const char *name)
{
    if (!is_possible(name) || (schema && !is_possible(schema)))
        return;
    TableName reading = {g_strdup(schema), g_strdup(name)};
    g_array_append_val(readings, reading);
}

static void add_sql_reading(GArray *readings, const char *text)
{
    g_autofree char *first = read_part(&text);
    if (first && !*text)
        add_reading(readings, NULL, first);
    if (!first || *text++ != '.')
        return;
    g_autofree char *second = read_part(&text);
    if (second && !*text)
        add_reading(readings, first, second);
}

static void reading_clear(gpointer data)
{
    TableName *reading = data;
    g_free(reading->schema);
    g_free(reading->name);
}

GArray *table_name_readings(const char *text)
{
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(TableName));
    g_array_set_clear_func(readings, reading_clear);
    add_reading(readings, NULL, text);
    add_sql_reading(readings, text);
    g_auto(GStrv) halves = g_strsplit(text, ".", 2);
    if (halves[0] && halves[1])
        add_reading(readings, halves[0], halves[1]);
    return readings;
}

gboolean table_name_matches(const char *text, const SqlTable *table)
{
    g_autoptr(GArray) readings = table_name_readings(text);
    for (guint i = 0; i < readings->len; i++) {
        const TableName *reading = &g_array_index(readings, TableName, i);
        if (g_str_equal(reading->name, table->name) &&
            (!reading->schema || !table->schema || g_str_equal(reading->schema, table->schema)))
            return TRUE;
    }
    return FALSE;
}
