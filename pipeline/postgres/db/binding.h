/* A recipe's queries tied to the database: which relation each mention of a table means, with and without a
 * table map, and which columns the queries need of it. */
#pragma once

#include "core/request/recipe.h"
#include "postgres/db/relations.h"

/* One mention of a table. */
typedef struct {
    const SqlTable *table;
    guint input;         /* its query's index in the binding */
    const Relation *own; /* the relation that the SQL names; NULL when there is none */
    const char *key;     /* the table map's entry for it, or NULL */
    /* the relation that the entry names, or `own` without an entry; NULL when there is none */
    const Relation *mapped;
    char *columns; /* the select list through which `mapped` is read, or NULL; see casts.h */
} Mention;

typedef struct {
    const Recipe *recipe;
    GPtrArray *queries; /* of SqlQuery, one for each input, and then one for each guard that is bound */
    GArray *mentions;   /* of Mention, in the order of the queries and of their `tables` */
} Binding;

typedef enum {
    OWN_TABLES,
    MAPPED_TABLES,
} Side;

/* Parses the queries, with the recipe's parameter values in them. `recipe` must outlive it. */
Binding *binding_new(const Recipe *recipe);
/* The same with the recipe's checks and assumptions, for a caller that asks what is read and runs nothing. */
Binding *binding_with_guards(const Recipe *recipe);
void binding_free(Binding *binding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binding, binding_free)

/* Adds the names that binding_resolve() needs relations_load() to look for. `names` frees them. */
void binding_add_names(const Binding *binding, const json_t *tables, GPtrArray *names);

/* Fills in the mentions, which then point into `relations` and the table map `tables`. */
void binding_resolve(Binding *binding, const GPtrArray *relations, const json_t *tables);

static inline const Mention *binding_mention(const Binding *binding, guint index)
{
    return &g_array_index(binding->mentions, Mention, index);
}

static inline const Relation *mention_relation(const Mention *mention, Side side)
{
    return side == OWN_TABLES ? mention->own : mention->mapped;
}

static inline const char *binding_filename(const Binding *binding, guint input)
{
    return ((const RecipeInput *)binding->recipe->inputs->pdata[input])->filename;
}

static inline gboolean binding_is_input(const Binding *binding, const Mention *mention)
{
    return mention->input < binding->recipe->inputs->len;
}

gboolean binding_reads(const Binding *binding, Side side, const Relation *relation);

/* An input's SQL as it is to run. `filters` may be NULL, or maps a Relation to its SqlSwap.filter. */
char *binding_sql(const Binding *binding, guint input, Side side, GHashTable *filters);
