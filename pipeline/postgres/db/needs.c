#include "postgres/db/needs.h"

#include "postgres/db/casts.h"
#include "postgres/sql/columns.h"
#include "postgres/sql/keys.h"
#include "postgres/sql/names.h"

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
        guint token = use->mention ? use->mention->first : NO_TOKEN;
        const SqlToken *place = sql_token(query, token);
        Need need = {.mention = g_hash_table_lookup(lookup->mentions, use->table),
                     .name = use->name,
                     .input = input,
                     .token = token,
                     .line = place->line,
                     .character = place->column,
                     .optional = use->by_star && !script_names(binding->recipe->script, use->name)};
        if (need.mention)
            need.column = relation_column(need_relation(&need, lookup->side), use->name);
        g_array_append_val(needs, need);
    }
}

static GHashTable *index_mentions(const Binding *binding)
{
    GHashTable *mentions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        g_hash_table_insert(mentions, (gpointer)mention->table, (gpointer)mention);
    }
    return mentions;
}

GArray *needs_each_use(const Binding *binding, Side side)
{
    g_autoptr(GHashTable) mentions = index_mentions(binding);
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(Need));
    for (guint input = 0; input < binding->queries->len; input++)
        add_query_needs(needs, binding, input, &(Lookup){mentions, side});
    return needs;
}

GArray *needs_of(const Binding *binding, Side side)
{
    g_autoptr(GArray) uses = needs_each_use(binding, side);
    GArray *needs = g_array_new(FALSE, FALSE, sizeof(Need));
    for (guint i = 0; i < uses->len; i++)
        add_need(needs, &g_array_index(uses, Need, i), side);
    return needs;
}

/* Returns an array with an entry for each token. For a token that starts a mention of a column, the entry is
 * the column's name, or "" if the column belongs to another relation. For other tokens it is NULL. */
static const char **column_at_each_token(const SqlQuery *query, const Lookup *lookup,
                                         const Relation *relation)
{
    const char **columns = g_new0(const char *, query->tokens->len);
    for (guint i = 0; i < query->columns->len; i++) {
        const SqlColumn *column = query->columns->pdata[i];
        if (column->first != NO_TOKEN)
            columns[column->first] = "";
    }
    g_autoptr(GArray) uses = sql_column_uses(query, column_names, lookup);
    for (guint i = 0; i < uses->len; i++) {
        const SqlUse *use = &g_array_index(uses, SqlUse, i);
        if (use->table && use->mention && use->mention->first != NO_TOKEN &&
            mention_relation(g_hash_table_lookup(lookup->mentions, use->table), lookup->side) == relation)
            columns[use->mention->first] = use->name;
    }
    return columns;
}

/* A GROUP BY key as SQL. NULL unless it is computed from the relation's columns and from no others. */
static char *computed_key(const SqlQuery *query, const SqlSpan *key, const char *const *columns)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean reads = FALSE, computes = FALSE;
    for (guint i = key->first; i < key->end; i++) {
        const SqlToken *token = sql_token(query, i);
        if (token->kind == TOKEN(SELECT) || (columns[i] && !*columns[i]))
            return NULL;
        g_autofree char *word = columns[i] ? sql_name(columns[i])
                                           : g_strndup(query->text + token->start, token->end - token->start);
        g_string_append_printf(text, "%s ", word);
        gboolean is_column = columns[i] != NULL;
        while (is_column && sql_kind(query, i + 1) == '.')
            i += 2;
        reads |= is_column;
        computes |= !is_column;
    }
    return reads && computes ? g_strdup(text->str) : NULL;
}

GPtrArray *needs_computed_keys(const Binding *binding, Side side, const Relation *relation)
{
    g_autoptr(GHashTable) mentions = index_mentions(binding);
    GPtrArray *computed = g_ptr_array_new_with_free_func(g_free);
    for (guint input = 0; input < binding->queries->len; input++) {
        const SqlQuery *query = binding->queries->pdata[input];
        g_autofree const char **columns = column_at_each_token(query, &(Lookup){mentions, side}, relation);
        g_autoptr(GArray) keys = sql_group_keys(query);
        for (guint i = 0; i < keys->len; i++) {
            char *key = computed_key(query, &g_array_index(keys, SqlSpan, i), columns);
            if (key)
                g_ptr_array_add(computed, key);
        }
    }
    return computed;
}

NeedState need_state(const Need *need, const Relation *replacement)
{
    const Column *found = relation_column(replacement, need->name);
    if (!found)
        return NEED_MISSING;
    if (cast_between(found, need->column) == CAST_IMPOSSIBLE)
        return NEED_OTHER_TYPE;
    return found->readable ? NEED_MET : NEED_UNREADABLE;
}
