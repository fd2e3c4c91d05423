#include "postgres/db/binding.h"

#include "core/guards/guard.h"
#include "postgres/sql/names.h"
#include "postgres/sql/placeholders.h"
#include "postgres/sql/swap.h"

static void add_query(Binding *binding, const char *text)
{
    g_autofree char *sql = placeholders_fill_for(text, binding->recipe);
    SqlQuery *query = sql_parse(sql);
    for (guint i = 0; i < query->tables->len; i++) {
        Mention mention = {.table = query->tables->pdata[i], .input = binding->queries->len};
        g_array_append_val(binding->mentions, mention);
    }
    g_ptr_array_add(binding->queries, query);
}

Binding *binding_new(const Recipe *recipe)
{
    Binding *binding = g_new(Binding, 1);
    *binding = (Binding){.recipe = recipe,
                         .queries = g_ptr_array_new_with_free_func((GDestroyNotify)sql_query_free),
                         .mentions = g_array_new(FALSE, FALSE, sizeof(Mention))};
    for (guint i = 0; i < recipe->inputs->len; i++)
        add_query(binding, ((const RecipeInput *)recipe->inputs->pdata[i])->sql);
    return binding;
}

Binding *binding_with_guards(const Recipe *recipe)
{
    Binding *binding = binding_new(recipe);
    g_autoptr(GArray) guards = recipe_guards(recipe);
    for (guint i = 0; i < guards->len; i++)
        add_query(binding, g_array_index(guards, RecipeGuard, i).sql);
    return binding;
}

void binding_free(Binding *binding)
{
    g_ptr_array_unref(binding->queries);
    for (guint i = 0; i < binding->mentions->len; i++)
        g_free(binding_mention(binding, i)->columns);
    g_array_unref(binding->mentions);
    g_free(binding);
}

void binding_add_names(const Binding *binding, const json_t *tables, GPtrArray *names)
{
    for (guint i = 0; i < binding->mentions->len; i++)
        g_ptr_array_add(names, g_strdup(binding_mention(binding, i)->table->name));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)tables, key, value)
        relations_add_names(names, json_string_value(value));
}

gboolean binding_reads(const Binding *binding, Side side, const Relation *relation)
{
    for (guint i = 0; i < binding->mentions->len; i++)
        if (mention_relation(binding_mention(binding, i), side) == relation)
            return TRUE;
    return FALSE;
}

static gboolean is_named(const Mention *mention, const char *key)
{
    SqlTable table = *mention->table;
    if (mention->own)
        table.schema = mention->own->schema;
    return table_name_matches(key, &table);
}

/* Finds the mentions that a table map's key stands for. First the key is read as SQL would read it. If no
 * query reads that relation, names alone are compared, so "videos" also matches archive.videos or a dropped
 * table. */
static void apply_entry(Binding *binding, const GPtrArray *relations, const char *key, const char *value)
{
    const Relation *from = relations_find_named(relations, key), *to = relations_find_named(relations, value);
    gboolean exact = from && binding_reads(binding, OWN_TABLES, from);
    for (guint i = 0; i < binding->mentions->len; i++) {
        Mention *mention = &g_array_index(binding->mentions, Mention, i);
        if (exact ? mention->own == from : is_named(mention, key)) {
            mention->key = key;
            mention->mapped = to;
        }
    }
}

void binding_resolve(Binding *binding, const GPtrArray *relations, const json_t *tables)
{
    for (guint i = 0; i < binding->mentions->len; i++) {
        Mention *mention = &g_array_index(binding->mentions, Mention, i);
        mention->own = mention->mapped = relations_find(relations, mention->table);
        mention->key = NULL;
    }
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)tables, key, value)
        apply_entry(binding, relations, key, json_string_value(value));
}

char *binding_sql(const Binding *binding, guint input, Side side, GHashTable *filters)
{
    g_autoptr(GArray) swaps = g_array_new(FALSE, FALSE, sizeof(SqlSwap));
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        if (mention->input != input)
            continue;
        const Relation *relation = mention_relation(mention, side);
        SqlSwap swap = {0};
        if (relation && relation != mention->own)
            swap =
                (SqlSwap){.schema = relation->schema, .name = relation->name, .on_path = relation->on_path};
        swap.columns = side == MAPPED_TABLES ? mention->columns : NULL;
        swap.filter = filters ? g_hash_table_lookup(filters, relation) : NULL;
        g_array_append_val(swaps, swap);
    }
    return sql_swap(binding->queries->pdata[input], (const SqlSwap *)swaps->data);
}
