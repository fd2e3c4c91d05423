#include "stages/refute/hunt.h"

enum {
    ROWS_READ = 100000
};

gboolean is_over(const Hunt *hunt)
{
    const Search *search = hunt->search;
    return hunt->refuted || search->misled || job_failed(search->job) || hunt->subject->lost ||
           g_get_monotonic_time() > search->deadline ||
           search->tried->len >= hunt->subject->settings->counterexamples.tables;
}

Pair try_scene(Hunt *hunt, const Scene *scene, gboolean careful)
{
    Subject *subject = hunt->subject;
    Pair *pair = ARENA_NEW(subject->arena, Pair, .careful = careful || hunt->careful);
    if (job_failed(hunt->search->job) || hunt->search->misled || !scene_is_allowed(subject, scene))
        return *pair;
    for (int version = 0; version < 2 && !subject->lost; version++) {
        g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(g_free);
        EACH (char, sql, hunt->queries[version])
            g_ptr_array_add(queries, scene_sql(subject, scene, sql));
        subject_keep_time(subject);
        subject->lost =
            subject->lost || !pair_fetch(hunt->search->pairs, pair, version, subject->db, queries);
    }
    pair_judge(hunt->search->pairs, pair);
    list_add(hunt->search->tried, pair);
    g_debug("table %u, base %d, %u changes (%s): %s %s", hunt->search->tried->len, scene->base, scene->count,
            scene->count ? scene->mutations[0]->words : "none", PAIR_RESULT_NAMES[pair->result],
            pair->lines ? pair->lines : "");
    return *pair;
}

static gboolean is_confirmed(Hunt *hunt, const Pair *pair)
{
    Search *search = hunt->search;
    PairResult result = search->misled                   ? PAIR_SAME
                        : subject_is_late(hunt->subject) ? PAIR_UNUSABLE
                                                         : pair_confirm(search->pairs, pair);
    search->misled = result == PAIR_SAME;
    hunt->unconfirmed |= result == PAIR_UNUSABLE;
    if (hunt->unconfirmed && !search->doubt)
        search->doubt = "a difference could not be put to all reruns in time";
    return !search->misled;
}

gboolean withstands_reruns(Hunt *hunt, Pair *pair)
{
    if (pair->result == PAIR_DIFFERENT && !pair->careful && !hunt->search->misled) {
        Pair *recorded = NULL;
        EACH (Pair, tried, hunt->search->tried)
            recorded =
                tried->trials[0] == pair->trials[0] && tried->trials[1] == pair->trials[1] ? tried : recorded;
        pair->careful = TRUE;
        pair_judge(hunt->search->pairs, pair);
        if (recorded)
            *recorded = *pair;
    }
    return pair->result == PAIR_DIFFERENT && is_confirmed(hunt, pair);
}

gboolean has_done_harm(const Hunt *hunt, const Mutation *mutation)
{
    return list_has(hunt->settled, mutation) && !list_has(hunt->harmless, mutation);
}

gboolean trips_a_guard(const Hunt *hunt, const Scene *scene)
{
    Scene unchanged = scene_with(*scene, NULL, 0);
    EACH (Counterexample, found, hunt->search->found) {
        const char *sql = guard_sql(hunt->subject, found->mutation->table, found->guard);
        if (scene_has_rows(hunt->subject, scene, sql) == ANSWER_YES &&
            (!scene->count || scene_has_rows(hunt->subject, &unchanged, sql) == ANSWER_NO))
            return TRUE;
    }
    return FALSE;
}

void add_found(Hunt *hunt, Counterexample *found, guint tables)
{
    Subject *subject = hunt->subject;
    if (found->guard && found->guard->untested)
        hunt->search->doubt =
            SQL("the time ran out before all real rows were tested for \"%s\"", found->guard->sentence);
    hunt->search->first_found = hunt->search->first_found ? hunt->search->first_found : tables;
    list_add(hunt->search->found, found);
}

gboolean is_beyond_chance(Hunt *hunt, const Scene *scene, Pair *pair)
{
    gboolean one_order = scene->base == BASE_SLOT || scene->base == BASE_GIVEN;
    EACH (Table, table, hunt->subject->tables) {
        json_auto_t *rows = scene_rows(scene, table);
        for (size_t i = 1; i < json_array_size(rows); i++)
            EACH (Attribute, attribute, table->used)
                one_order &= g_strcmp0(json_text(json_array_get(rows, i), attribute->name),
                                       json_text(json_array_get(rows, 0), attribute->name)) == 0;
    }
    return one_order ? is_confirmed(hunt, pair) : withstands_reruns(hunt, pair);
}

const char *ordinary_value(const Hunt *hunt, const Mutation *special, const Mutation **like)
{
    Subject *subject = hunt->subject;
    const Attribute *attribute = special->attribute;
    *like = NULL;
    if (special->change != CHANGE_VALUE || special->is_ordinary)
        return NULL;
    EACH (Mutation, other, hunt->planned)
        if (other->attribute == attribute && other->is_ordinary && !mutation_is_named(special))
            return mutation_value(*like = other);
    const char *value = sql_text(subject, mutation_value(special));
    return attribute->kind != KIND_NUMBER
               ? NULL
               : subject_value(
                     subject,
                     SQL("SELECT value FROM (SELECT %s AS value FROM %s LIMIT %d) AS first WHERE value <> %s "
                         "ORDER BY abs(value::float8 - %s), value LIMIT 1",
                         attribute->sql, attribute->table->label, ROWS_READ, value, value));
}

gboolean needs_own_table(const Mutation *mutation)
{
    return mutation->change == CHANGE_GROUP || mutation->change == CHANGE_TIE;
}

Scene scene_for(const Hunt *hunt, Mutation *const *mutations, guint count)
{
    const Mutation *first = mutations[0];
    Scene alone = {.base = first->change == CHANGE_TIE ? BASE_WHOLE : BASE_SLOT, .slot = first->slot};
    Scene scene = scene_with(needs_own_table(first) ? alone : hunt->base, mutations, count);
    scene.adds = first->is_added;
    return scene;
}

gboolean whole_tables_fit(const Subject *subject)
{
    EACH (Table, table, subject->tables)
        if (table->size > subject->settings->limits.input_rows)
            return FALSE;
    return TRUE;
}
