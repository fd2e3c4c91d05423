#include "stages/fit/features.h"

#include "postgres/db/needs.h"
#include "postgres/sql/names.h"

enum {
    MAX_FEATURES = 32
};

static void add(GPtrArray *values, char *value)
{
    if (values->len < MAX_FEATURES && !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
        g_ptr_array_add(values, value);
    else
        g_free(value);
}

/* A value of a type that may have no ordering is compared by the start of its text. */
static char *as_text(const char *expression)
{
    return g_strdup_printf("(pg_catalog.substr((%s)::text, 1, 64) COLLATE \"C\")", expression);
}

static char *column_value(const Column *column)
{
    g_autofree char *name = sql_name(column->name);
    if (g_str_equal(column->family, "number") || g_str_equal(column->family, "date"))
        return g_steal_pointer(&name);
    return g_str_equal(column->family, "text") ? g_strdup_printf("(%s::text COLLATE \"C\")", name)
                                               : as_text(name);
}

static void add_columns(GPtrArray *values, const Binding *binding, Side side, const Relation *relation)
{
    g_autoptr(GArray) needs = needs_of(binding, side);
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        if (need_relation(need, side) == relation && !need->optional)
            add(values, column_value(need->column));
    }
}

static void add_keys(GPtrArray *values, const Binding *binding, Side side, const Relation *relation)
{
    g_autoptr(GPtrArray) keys = needs_computed_keys(binding, side, relation);
    for (guint i = 0; i < keys->len; i++)
        add(values, as_text(keys->pdata[i]));
}

Features features_of(const Fit *fit, Side side, const Relation *relation)
{
    Features features = {.values = g_ptr_array_new_with_free_func(g_free)};
    add_columns(features.values, fit->recipe, side, relation);
    add_columns(features.values, fit->current, side, relation);
    features.columns = features.values->len;
    add_keys(features.values, fit->recipe, side, relation);
    add_keys(features.values, fit->current, side, relation);
    return features;
}
