#include "db/needs.h"

#include "sql/columns.h"

typedef struct {
    GHashTable *mentions; /* by SqlTable */
    Side side;
} Lookup;

static const Relation *either_relation(const Mention *mention, Side side)
{
    const Relation *relation = mention_relation(mention, side);
    return relation ? relation : mention_relation(mention, side == OWN_TABLES ? MAPPED_TABLES : OWN_TABLES);
}

const Relation *need_relation(const Need *need, Side side)
{
    return need->mention ? either_relation(need->mention, side) : NULL;
}

static const GPtrArray *column_names(const SqlTable *table, gconstpointer data)
{
    const Lookup *lookup = data;
    const Relation *relation = either_relation(g_hash_table_lookup(lookup->mentions, table), lookup->side);
    return relation ? relation->column_names : NULL;
}

static gboolean script_names(const char *script, const char *column)
{
    g_autofree char *name = g_regex_escape_string(column, -1);
    g_autofree char *pattern = g_strdup_printf("([\"'])%s\\1|\\w\\.%s\\b(?!\\()", name, name);
    return g_regex_match_simple(pattern, script, 0, 0);
}

static void add_need(GArray *needs, const Need *need, Side side)
{
    for (guint i = 0; i < needs->len; i++) {
        Need *known = &g_array_index(needs, Need, i);
        if (g_str_equal(known->name, need->name) && need_relation(known, side) == need_relation(need, side) &&
            (need->mention || known->input == need->input)) {
            if (known->optional)
                *known = *need;
            return;
        }
    }
    g_array_append_vals(needs, need, 1);
}

static void add_query_needs(GArray *needs, const Binding *binding, guint input, const Lookup *lookup)
{
    const SqlQuery *query = binding->queries->pdata[input];
    g_autoptr(GArray) uses = sql_column_uses(query, column_names, lookup);
    for (guint i = 0; i < uses->len; i++) {
        const SqlUse *use = &g_array_index(uses, SqlUse, i);
        const SqlToken *place = sql_token(query, use->mention ? use->mention->first : NO_TOKEN);
        Need need = {.mention = g_hash_table_lookup(lookup->mentions, use->table),
                     .name = use->name,
                     .input = input,
                     .line = place->line,
                     .character = place->column,
                     .optional = use->by_star && !script_names(binding->recipe->script, use->name)};
        if (need.mention)
            need.column = relation_column(need_relation(&need, lookup->side), use->name);
        add_need(needs, &need, lookup->side);
    }
}

GArray *needs_of(const Binding *binding, Side side)
{
    g_autoptr(GHashTable) mentions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        g_hash_table_insert(mentions, (gpointer)mention->table, (gpointer)mention);
    }
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(Need));
    for (guint input = 0; input < binding->queries->len; input++)
        add_query_needs(needs, binding, input, &(Lookup){mentions, side});
    return needs;
}

NeedState need_state(const Need *need, const Relation *replacement)
{
    const Column *found = relation_column(replacement, need->name);
    if (!found)
        return NEED_MISSING;
    if (!g_str_equal(found->family, need->column->family))
        return NEED_OTHER_TYPE;
    return found->readable ? NEED_MET : NEED_UNREADABLE;
}
