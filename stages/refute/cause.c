/* Traces a difference to its cause, and shrinks the table that shows it. */
#include "stages/refute/hunt.h"

/* Small tables tie and leave groups empty. The same change in the whole tables has no such side effects. */
static gboolean recurs_in_whole_tables(Hunt *hunt, const Counterexample *found)
{
    if (found->scene.base == BASE_WHOLE && !found->scene.widely)
        return TRUE;
    if (!whole_tables_fit(hunt->subject))
        return FALSE;
    Scene whole = scene_with((Scene){.base = BASE_WHOLE, .adds = found->scene.adds}, &found->mutation, 1);
    Pair pair = try_scene(hunt, &whole, FALSE);
    return withstands_reruns(hunt, &pair);
}

/* A change has side effects: a new value takes the row out of its old group, an added row repeats the other
 * values of a real one, and a tie's table is a small one. If those alone make a difference, the change is not
 * the cause. */
static gboolean is_the_cause(Hunt *hunt, const Counterexample *found)
{
    Arena *arena = hunt->subject->arena;
    const Mutation *mutation = found->mutation;
    Change change = mutation->change;
    if (change != CHANGE_NULL && change != CHANGE_VALUE && change != CHANGE_CROSS && change != CHANGE_TIE &&
        !mutation->control)
        return TRUE;
    Mutation *control = ARENA_NEW(arena, Mutation, .change = change, .table = mutation->table,
                                  .row = mutation->row, .removed = mutation->removed,
                                  .rows = arena_json(arena, json_array()), .words = "the control");
    json_array_extend(control->rows, mutation->control);
    for (guint i = 0; i < mutation->untied * mutation->per_place; i++)
        json_array_append(control->rows, json_array_get(mutation->rows, i));
    control->copies = found->scene.adds ? mutation_copies(hunt->subject, mutation, TRUE) : NULL;
    Scene scene = scene_with(found->scene, &control, 1);
    scene.widely = FALSE;
    gboolean differs = try_scene(hunt, &scene, change == CHANGE_TIE).result == PAIR_DIFFERENT;
    hunt->minds_copies |= differs && found->scene.adds;
    return !differs;
}

/* Undoes each of a cross's changes that the difference does not need. */
static void drop_needless_parts(Hunt *hunt, Counterexample *found)
{
    const GPtrArray *parts = found->mutation->parts;
    EACH (Mutation, part, parts) {
        if (found->mutation->parts->len == 1 || is_over(hunt))
            return;
        Mutation *fewer = cross_without(hunt->subject, found->mutation, part);
        if (found->scene.adds)
            fewer->copies = mutation_copies(hunt->subject, fewer, FALSE);
        Scene scene = scene_with(found->scene, &fewer, 1);
        Pair pair = try_scene(hunt, &scene, FALSE);
        if (pair.result == PAIR_DIFFERENT) {
            found->mutation = fewer;
            found->pair = pair;
        }
    }
}

/* Keeps only the changed row and its partners, where they agree unchanged and still differ changed. A row
 * that was added beside a real one is tried in its place first. */
static void shrink(Hunt *hunt, Counterexample *found)
{
    Scene control = {.base = BASE_SLOT, .slot = found->mutation->slot},
          alone = scene_with(control, &found->mutation, 1);
    if (needs_own_table(found->mutation) || is_over(hunt) ||
        (found->guard &&
         scene_has_rows(hunt->subject, &alone,
                        guard_sql(hunt->subject, found->mutation->table, found->guard)) != ANSWER_YES))
        return;
    Pair pair = try_scene(hunt, &alone, FALSE);
    if (pair.result != PAIR_DIFFERENT && found->scene.adds) {
        alone.adds = TRUE;
        pair = try_scene(hunt, &alone, FALSE);
    }
    if (pair.result == PAIR_DIFFERENT && pair.output &&
        try_scene(hunt, &control, FALSE).result == PAIR_SAME) {
        found->scene = alone;
        found->pair = pair;
    }
}

gboolean cause_is_known(const Hunt *hunt, const Mutation *mutation)
{
    EACH (Counterexample, found, hunt->search->found)
        if (mutation->cause && found->mutation->cause == mutation->cause)
            return TRUE;
    return FALSE;
}

/* Where ties matter above the cut-off too, one row is the control, and the wider guard comes first. Returns
 * whether the change is known to be the cause as it stands. */
static gboolean widen_tie(Hunt *hunt, const Counterexample *found)
{
    Mutation *tie = found->mutation;
    if (tie->untied <= 1 || is_the_cause(hunt, found))
        return tie->untied > 1;
    tie->untied = 1;
    list_add(tie->guards, g_ptr_array_steal_index(tie->guards, 0));
    return FALSE;
}

/* The same change with an ordinary value in the place of the special one. NULL where there is none that the
 * guard lets pass. */
static Mutation *with_ordinary_value(Hunt *hunt, const Counterexample *found)
{
    Subject *subject = hunt->subject;
    const Mutation *like;
    const char *value = ordinary_value(hunt, found->mutation, &like);
    if (!value)
        return NULL;
    Mutation *plain = mutation_as_it_is(subject, found->mutation);
    plain->rows = arena_json(subject->arena, json_deep_copy(plain->rows));
    json_put_text(json_array_get(plain->rows, 0), plain->attribute->name, value);
    plain->copies = found->scene.adds ? mutation_copies(subject, plain, FALSE) : NULL;
    plain->guards = like ? like->guards : arena_list(subject->arena);
    plain->hint = like ? like->hint : plain->hint;
    plain->words = value_words(subject, plain->attribute, value);
    plain->is_kind = FALSE;
    plain->is_ordinary = like != NULL;
    Scene scene = scene_with(found->scene, &plain, 1);
    return scene_has_rows(subject, &scene, guard_sql(subject, plain->table, found->guard)) == ANSWER_NO
               ? plain
               : NULL;
}

static void note_likeliest(Hunt *hunt, Counterexample *found)
{
    if (hunt->likeliest || !found->guard)
        return;
    found->mutation = mutation_as_it_is(hunt->subject, found->mutation);
    hunt->likeliest = found;
}

/* Where that makes a difference too, it is examined instead. PAIR_UNUSABLE where there is none. */
static PairResult try_ordinary(Hunt *hunt, Counterexample *found)
{
    Mutation *plain = with_ordinary_value(hunt, found);
    if (!plain)
        return PAIR_UNUSABLE;
    Scene scene = scene_with(found->scene, &plain, 1);
    Pair pair = try_scene(hunt, &scene, FALSE);
    if (pair.result == PAIR_DIFFERENT) {
        note_likeliest(hunt, found);
        examine(hunt, plain, pair);
    }
    return pair.result;
}

static void put_off(Hunt *hunt, Counterexample *found)
{
    note_likeliest(hunt, found);
    trace_scene(hunt, &found->scene, found->pair);
}

void examine(Hunt *hunt, Mutation *tried, Pair pair)
{
    Subject *subject = hunt->subject;
    Counterexample *found = ARENA_NEW(subject->arena, Counterexample, .mutation = tried, .pair = pair);
    found->scene = scene_for(hunt, &found->mutation, 1);
    guint tables = hunt->search->tried->len;
    if (tried->parts)
        drop_needless_parts(hunt, found);
    gboolean confirmed = widen_tie(hunt, found);
    const Mutation *mutation = found->mutation;
    gboolean narrowed = FALSE, held = FALSE;
    found->guard = guard_choose(subject, &found->scene, &narrowed, &held);
    g_debug("%s: %s", mutation->words, found->guard ? found->guard->sentence : "no guard");
    PairResult ordinary = found->guard && !narrowed ? try_ordinary(hunt, found) : PAIR_UNUSABLE;
    if (ordinary == PAIR_DIFFERENT)
        return;
    confirmed |= ordinary == PAIR_SAME;
    if (mutation->is_ordinary)
        list_add(hunt->explained, mutation->attribute);
    if (mutation->change == CHANGE_TWIN)
        list_add(hunt->entangled, mutation->attribute);
    gboolean refuses =
        !found->guard && held && mutation->is_kind && !list_has(hunt->entangled, mutation->attribute);
    if ((!found->guard && !refuses) ||
        !(narrowed ? recurs_in_whole_tables(hunt, found) : confirmed || is_the_cause(hunt, found))) {
        put_off(hunt, found);
        return;
    }
    if (!found->guard || !cause_is_known(hunt, mutation))
        shrink(hunt, found);
    if (!is_beyond_chance(hunt, &found->scene, &found->pair))
        return;
    if (refuses && hunt->unconfirmed) {
        put_off(hunt, found);
        return;
    }
    add_found(hunt, found, tables);
    if (mutation->change == CHANGE_TWIN)
        EACH (Attribute, attribute, mutation->table->used)
            if (attribute == mutation->attribute || g_strcmp0(found->guard->columns, attribute->sql) == 0)
                list_add(hunt->explained, attribute);
    hunt->refuted = refuses;
}
