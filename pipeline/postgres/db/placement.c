#include "postgres/db/placement.h"

#include "postgres/sql/names.h"

/* Where one mention of a table goes. */
typedef struct {
    const Mention *mention;
    const char *from, *to; /* schemas; NULL when there is no such table */
    const Relation *read;  /* NULL likewise */
    gboolean named;        /* by the dataset, if only to stay where it is */
} Move;

void placement_clear(Placement *placement)
{
    g_clear_pointer(&placement->tables, json_decref);
    g_clear_pointer(&placement->guard_tables, json_decref);
    g_clear_pointer(&placement->mixed, g_free);
}

static const Relation *find_in(const GPtrArray *relations, const char *schema, const char *name)
{
    return schema ? relations_find(relations, &(SqlTable){.schema = schema, .name = name}) : NULL;
}

/* The original table may not be there, as in another database. Then the dataset's own schemas decide. */
static const char *schema_of(const Mention *mention, const GPtrArray *relations, const Dataset *dataset)
{
    if (mention->own || mention->table->schema)
        return mention->own ? mention->own->schema : mention->table->schema;
    const char *from;
    json_t *to;
    json_object_foreach (dataset->schemas, from, to)
        if (find_in(relations, json_string_value(to), mention->table->name))
            return from;
    return json_object_iter_key(json_object_iter(dataset->schemas));
}

static const char *label_of(const Mention *mention)
{
    return mention->own ? mention->own->label : mention->table->written;
}

static Move plan_move(const Mention *mention, const GPtrArray *relations, const Dataset *dataset,
                      json_t *tables)
{
    Move move = {.mention = mention, .from = schema_of(mention, relations, dataset), .read = mention->mapped};
    const char *schema = move.from && !mention->key ? json_text(dataset->schemas, move.from) : NULL;
    if (schema)
        move.read = find_in(relations, schema, mention->table->name);
    move.to = move.read ? move.read->schema : schema;
    move.named = schema || mention->key;
    /* A table that the dataset lacks is in the map too, so that the original is never read in its place. */
    g_autofree char *value = schema         ? sql_qualified_name(schema, mention->table->name)
                             : mention->key ? g_strdup(json_text(dataset->tables, mention->key))
                                            : NULL;
    if (value && (!move.read || move.read != mention->own))
        json_put_text(tables, label_of(mention), value);
    return move;
}

static gboolean is_moved(const Move *move)
{
    return move->named && move->read != move->mention->own;
}

/* Whether it is one of the customer's own tables. A shared one that a dataset names only to keep it is not.
 */
static gboolean is_the_datasets(const Move *move)
{
    return is_moved(move) || (move->named && (!move->mention->key || !move->read));
}

/* Whether the dataset leads away from some other schema or table to this one. */
static gboolean leads_to(const Dataset *dataset, const Relation *relation, const GPtrArray *relations)
{
    const char *from;
    json_t *to;
    json_object_foreach (dataset->schemas, from, to)
        if (g_str_equal(json_string_value(to), relation->schema))
            return TRUE;
    json_object_foreach (dataset->tables, from, to)
        if (relations_find_named(relations, json_string_value(to)) == relation &&
            relations_find_named(relations, from) != relation)
            return TRUE;
    return FALSE;
}

static const char *find_owner(const Relation *relation, const GPtrArray *relations, const Dataset *dataset,
                              const json_t *all)
{
    const char *name;
    json_t *json;
    json_object_foreach ((json_t *)all, name, json) {
        Dataset other = dataset_read(json);
        if (g_strcmp0(other.database, dataset->database) == 0 && leads_to(&other, relation, relations))
            return name;
    }
    return NULL;
}

/* Why `other` does not belong beside `moved`, or NULL. */
static char *find_clash(const Move *moved, const Move *other, const GPtrArray *relations,
                        const Dataset *dataset, const json_t *all)
{
    if (!other->read || other->read == moved->read)
        return NULL;
    if (!other->named && g_strcmp0(other->from, moved->from) == 0)
        return g_strdup("which comes from the same schema, and which it does not map");
    const char *owner = other->named ? NULL : find_owner(other->read, relations, dataset, all);
    if (owner && !leads_to(dataset, other->read, relations))
        return g_strdup_printf("which belongs to the dataset %s", owner);
    /* A table that is picked from a schema apart is shared only if neither schema has both of them. */
    if (!other->named || !(moved->mention->key || other->mention->key) || g_str_equal(other->to, moved->to))
        return NULL;
    const Relation *twin = find_in(relations, moved->to, other->mention->table->name);
    if (!twin && is_moved(other))
        twin = find_in(relations, other->to, moved->mention->table->name);
    return twin && twin != moved->mention->own && twin != other->mention->own
               ? g_strdup_printf("though there is also %s", twin->qualified)
               : NULL;
}

static char *find_mixing(const GArray *moves, const GPtrArray *relations, const Dataset *dataset,
                         const json_t *all)
{
    for (guint i = 0; i < moves->len; i++) {
        const Move *moved = &g_array_index(moves, Move, i);
        for (guint j = 0; is_the_datasets(moved) && moved->read && j < moves->len; j++) {
            const Move *other = &g_array_index(moves, Move, j);
            g_autofree char *why = find_clash(moved, other, relations, dataset, all);
            if (why)
                return g_strdup_printf("the dataset %s would read %s together with %s, %s", dataset->name,
                                       moved->read->qualified, other->read->qualified, why);
        }
    }
    return NULL;
}

static gboolean sets_a_parameter(const Dataset *dataset, const Recipe *recipe)
{
    const char *name;
    json_t *value;
    json_object_foreach (dataset->parameters, name, value)
        if (json_object_get(recipe->parameters, name))
            return TRUE;
    return FALSE;
}

Placement placement_of(Binding *binding, const GPtrArray *relations, const Dataset *dataset,
                       const json_t *all)
{
    Placement placement = {.tables = json_object(), .guard_tables = json_object()};
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    binding_resolve(binding, relations, dataset->tables);
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        gboolean is_input = binding_is_input(binding, mention);
        Move move =
            plan_move(mention, relations, dataset, is_input ? placement.tables : placement.guard_tables);
        placement.applies |= is_input && is_the_datasets(&move);
        g_array_append_val(moves, move);
    }
    if (!dataset->schemas && !dataset->tables)
        placement.applies =
            dataset->database || !dataset->parameters || sets_a_parameter(dataset, binding->recipe);
    placement.mixed = find_mixing(moves, relations, dataset, all);
    binding_resolve(binding, relations, NULL);
    return placement;
}

char *placement_find_foreign(const Relation *relation, const GPtrArray *relations, const Dataset *dataset,
                             const json_t *all)
{
    const Relation *instead =
        find_in(relations, json_text(dataset->schemas, relation->schema), relation->name);
    const char *from;
    json_t *to;
    json_object_foreach (dataset->tables, from, to)
        if (relations_find_named(relations, from) == relation)
            instead = relations_find_named(relations, json_string_value(to));
    if (instead)
        return instead == relation ? NULL : g_strdup_printf("though it has %s", instead->qualified);
    const char *owner =
        leads_to(dataset, relation, relations) ? NULL : find_owner(relation, relations, dataset, all);
    return owner ? g_strdup_printf("and that belongs to the dataset %s", owner) : NULL;
}
