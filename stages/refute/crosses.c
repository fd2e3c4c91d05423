/* The changes to several columns of one row, for a mistake that no single one shows: two NULLs, or a value on
 * an edge in one category only. They combine the NULLs and the constants that the versions name. */
#include "stages/refute/mutation.h"

enum {
    MOST_CROSSES = 64 /* for one table */
};

static Mutation *cross_of(Subject *subject, const Mutation *place, GPtrArray *parts)
{
    Arena *arena = subject->arena;
    json_t *values = json_copy(place->row->values);
    GPtrArray *conditions = arena_list(arena);
    const char *hint = NULL;
    EACH (Mutation, part, parts) {
        const char *name = part->attribute->name;
        json_object_set(values, name, json_object_get(json_array_get(part->rows, 0), name));
        list_add(conditions, ((const Guard *)part->guards->pdata[0])->condition);
        hint = hint && part->attribute->kind == KIND_TEXT ? hint : part->hint;
    }
    const char *all = arena_join(arena, " AND ", conditions);
    Mutation *cross = ARENA_NEW(arena, Mutation, .change = CHANGE_CROSS, .table = place->table,
                                .slot = place->slot, .row = place->row, .anchor = place->row,
                                .rows = arena_json(arena, json_pack("[o]", values)),
                                .words = SQL("a row of %s has %s", place->table->label, all), .hint = hint,
                                .guards = arena_list(arena), .optional = TRUE, .parts = parts);
    const Mutation *only = parts->len == 1 ? parts->pdata[0] : NULL;
    cross->cause = only ? only->cause : NULL;
    ADD_GUARD(cross, only ? ((const Guard *)only->guards->pdata[0])->sentence : SQL("no row has %s", all),
              all);
    return cross;
}

Mutation *cross_without(Subject *subject, const Mutation *cross, const Mutation *part)
{
    GPtrArray *parts = arena_list(subject->arena);
    EACH (Mutation, other, cross->parts)
        if (other != part)
            list_add(parts, other);
    return cross_of(subject, cross, parts);
}

/* Each column keeps its value or takes one of its choices. A combination is a number with a digit for each.
 * Where there are too many, some are drawn. */
static void cross_table(Planner *planner, Table *table, const GPtrArray *singles)
{
    Subject *subject = planner->subject;
    GPtrArray *columns = arena_list(subject->arena);
    double combinations = 1;
    EACH (Attribute, attribute, table->used) {
        GPtrArray *choices = arena_list(subject->arena);
        EACH (Mutation, single, singles)
            if (single->attribute == attribute && single->is_kind && !attribute->constrained &&
                mutation_is_named(single))
                list_add(choices, single);
        list_add(columns, choices);
        combinations *= choices->len + 1;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)subject->settings->counterexamples.seed);
    for (guint number = 0; number < MIN(combinations, MOST_CROSSES); number++) {
        GPtrArray *parts = arena_list(subject->arena);
        guint digits = number;
        gboolean nulls = number % 2; /* a NULL makes most rows drop out, so half of those drawn have none */
        EACH (GPtrArray, choices, columns) {
            guint digit = combinations > MOST_CROSSES
                              ? (guint)g_rand_int_range(random, 0, (gint32)choices->len + 1)
                              : digits % (choices->len + 1);
            digits /= choices->len + 1;
            const Mutation *part = choices->pdata[digit];
            if (part && (combinations <= MOST_CROSSES || nulls || part->change != CHANGE_NULL))
                list_add(parts, part);
        }
        const Mutation *place = parts->len > 1 ? mutation_begin(planner, CHANGE_CROSS, table, NULL) : NULL;
        if (place)
            list_add(planner->mutations, cross_of(subject, place, parts));
    }
}

void mutations_cross(Subject *subject, GPtrArray *mutations, const GPtrArray *singles)
{
    Planner planner = {subject, mutations, 0};
    EACH (Table, table, subject->tables)
        cross_table(&planner, table, singles);
}
