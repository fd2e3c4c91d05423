/* Mutations are tried in packs, each in a slot of its own, and a pack on which the versions differ is halved.
 * So a right rewrite costs a few tables. The base is the sample where the versions agree on that and it shows
 * changes, else the whole original tables. */
#include "stages/refute/search.h"

typedef struct {
    Search *search;
    Subject *subject;
    GPtrArray *queries[2]; /* each version's SQL, fit for made-up tables */
    Scene base;
    gboolean careful;     /* even the unchanged base needs reruns to agree */
    const char *page;     /* the current version's on the unchanged base */
    gboolean refuted;     /* the candidate is to be refused, so nothing else matters */
    gboolean moved;       /* some mutation has changed that page */
    GPtrArray *settled;   /* of Mutation: those that need no further table */
    GPtrArray *explained; /* of Attribute: a guard ties it to other columns, and so covers any new value */
    GPtrArray
        *entangled; /* of Attribute: an ordinary value makes a difference, so no special one is to blame */
} Hunt;

static gboolean is_over(const Hunt *hunt)
{
    const Search *search = hunt->search;
    return hunt->refuted || job_failed(search->job) || hunt->subject->lost ||
           g_get_monotonic_time() > search->deadline ||
           search->tried->len >= hunt->subject->settings->counterexamples.tables;
}

static Pair try_scene(Hunt *hunt, const Scene *scene, gboolean careful)
{
    Subject *subject = hunt->subject;
    Pair *pair = ARENA_NEW(subject->arena, Pair, .careful = careful || hunt->careful);
    if (job_failed(hunt->search->job) || !scene_is_allowed(subject, scene))
        return *pair;
    for (int version = 0; version < 2 && !subject->lost; version++) {
        g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(g_free);
        EACH (char, sql, hunt->queries[version])
            g_ptr_array_add(queries, scene_sql(subject, scene, sql));
        subject->lost = !pair_fetch(hunt->search->pairs, pair, version, subject->db, queries);
    }
    pair_judge(hunt->search->pairs, pair);
    list_add(hunt->search->tried, pair);
    g_debug("table %u, base %d, %u changes (%s): %s %s", hunt->search->tried->len, scene->base, scene->count,
            scene->count ? scene->mutations[0]->words : "none", PAIR_RESULT_NAMES[pair->result],
            pair->lines ? pair->lines : "");
    return *pair;
}

/* Gives a counterexample's pair the reruns that could excuse it. */
static gboolean withstands_reruns(Hunt *hunt, Pair *pair)
{
    if (pair->result == PAIR_DIFFERENT && !pair->careful) {
        Pair *recorded = NULL;
        EACH (Pair, tried, hunt->search->tried)
            recorded =
                tried->trials[0] == pair->trials[0] && tried->trials[1] == pair->trials[1] ? tried : recorded;
        pair->careful = TRUE;
        pair_judge(hunt->search->pairs, pair);
        if (recorded)
            *recorded = *pair;
    }
    return pair->result == PAIR_DIFFERENT;
}

static Scene scene_for(const Hunt *hunt, Mutation *const *mutations, guint count)
{
    Scene alone = {.base = BASE_SLOT, .slot = mutations[0]->slot};
    return scene_with(mutations[0]->change == CHANGE_GROUP ? alone : hunt->base, mutations, count);
}

/* One cause is reported once, so a mutation whose rows trip a guard that is already known is not tried. */
static gboolean is_covered(const Hunt *hunt, Mutation *mutation)
{
    Scene changed = scene_for(hunt, &mutation, 1), unchanged = scene_with(changed, NULL, 0);
    if (mutation->change == CHANGE_VALUE && list_has(hunt->explained, mutation->attribute))
        return TRUE;
    EACH (Counterexample, found, hunt->search->found) {
        const char *sql =
            found->guard ? guard_sql(hunt->subject, found->mutation->table, found->guard) : NULL;
        if (sql && scene_has_rows(hunt->subject, &changed, sql) == ANSWER_YES &&
            scene_has_rows(hunt->subject, &unchanged, sql) == ANSWER_NO)
            return TRUE;
    }
    return FALSE;
}

static gboolean whole_tables_fit(const Subject *subject)
{
    EACH (Table, table, subject->tables)
        if (table->size > subject->settings->limits.input_rows)
            return FALSE;
    return TRUE;
}

/* Small tables tie and leave groups empty. The same change in the whole tables has no such side effects. */
static gboolean recurs_in_whole_tables(Hunt *hunt, const Counterexample *found)
{
    if (found->scene.base == BASE_WHOLE && !found->scene.widely)
        return TRUE;
    if (!whole_tables_fit(hunt->subject))
        return FALSE;
    Scene whole = scene_with((Scene){.base = BASE_WHOLE}, &found->mutation, 1);
    Pair pair = try_scene(hunt, &whole, FALSE);
    return withstands_reruns(hunt, &pair);
}

/* A new value also takes the row out of its old group. If merely removing the row makes a difference, the
 * value is not the cause. */
static gboolean needs_the_new_value(Hunt *hunt, const Counterexample *found)
{
    if (found->mutation->change != CHANGE_NULL && found->mutation->change != CHANGE_VALUE)
        return TRUE;
    Mutation *removal =
        ARENA_NEW(hunt->subject->arena, Mutation, .change = CHANGE_ABSENCE, .table = found->mutation->table,
                  .row = found->mutation->row, .words = "the row is gone");
    Scene scene = scene_with(found->scene, &removal, 1);
    return try_scene(hunt, &scene, FALSE).result != PAIR_DIFFERENT;
}

/* Keeps only the changed row and its partners, where they agree unchanged and still differ changed. */
static void shrink(Hunt *hunt, Counterexample *found)
{
    Scene control = {.base = BASE_SLOT, .slot = found->mutation->slot},
          alone = scene_with(control, &found->mutation, 1);
    if (found->scene.base == BASE_SLOT || is_over(hunt) ||
        (found->guard &&
         scene_has_rows(hunt->subject, &alone,
                        guard_sql(hunt->subject, found->mutation->table, found->guard)) != ANSWER_YES))
        return;
    Pair pair = try_scene(hunt, &alone, FALSE);
    if (pair.result == PAIR_DIFFERENT && pair.output &&
        try_scene(hunt, &control, FALSE).result == PAIR_SAME) {
        found->scene = alone;
        found->pair = pair;
    }
}

static void examine(Hunt *hunt, Mutation *mutation, Pair pair)
{
    Subject *subject = hunt->subject;
    Counterexample *found = ARENA_NEW(subject->arena, Counterexample, .mutation = mutation, .pair = pair);
    found->scene = scene_for(hunt, &found->mutation, 1);
    gboolean narrowed = FALSE, held = FALSE;
    double seconds = subject->db->seconds;
    subject->lost |= !db_set_seconds(subject->db, subject->settings->database.count_seconds);
    found->guard = guard_choose(subject, &found->scene, &narrowed, &held);
    subject->lost |= !db_set_seconds(subject->db, seconds);
    g_debug("%s: %s", mutation->words, found->guard ? found->guard->sentence : "no guard");
    if (mutation->change == CHANGE_TWIN)
        list_add(hunt->entangled, mutation->attribute);
    gboolean refuses =
        !found->guard && held && mutation->is_kind && !list_has(hunt->entangled, mutation->attribute);
    if (!found->guard && !refuses)
        return;
    gboolean is_cause = narrowed ? recurs_in_whole_tables(hunt, found) : needs_the_new_value(hunt, found);
    if (!is_cause)
        return;
    shrink(hunt, found);
    /* One row, or copies of it, can come in only one order. */
    gboolean one_row = found->scene.base == BASE_SLOT && mutation->change != CHANGE_TWIN;
    EACH (Table, table, subject->tables)
        one_row &= table->slots[mutation->slot]->len <= 1 + (table_index > 0);
    if (!one_row && !withstands_reruns(hunt, &found->pair))
        return;
    if (mutation->change == CHANGE_TWIN)
        list_add(hunt->explained, mutation->attribute);
    list_add(hunt->search->found, found);
    hunt->refuted = refuses;
}

static void settle(Hunt *hunt, Mutation *const *mutations, guint count)
{
    for (guint i = 0; i < count; i++)
        list_add_once(hunt->settled, mutations[i]);
}

/* Returns whether the versions agreed on all of it. `suspect` says that they are not expected to, since they
 * agreed on the other half of a pack on which they differed. */
static gboolean try_pack(Hunt *hunt, Mutation *const *given, guint given_count, gboolean suspect)
{
    g_autofree Mutation **pack = g_new(Mutation *, given_count);
    guint count = 0;
    for (guint i = 0; i < given_count && !is_over(hunt); i++) {
        if (is_covered(hunt, given[i]))
            settle(hunt, given + i, 1);
        else
            pack[count++] = given[i];
    }
    if (!count || is_over(hunt))
        return FALSE;
    guint found = hunt->search->found->len;
    gboolean differed = FALSE;
    if (!suspect || count == 1 || count < given_count) {
        Scene scene = scene_for(hunt, pack, count);
        Pair pair = try_scene(hunt, &scene, FALSE);
        hunt->moved |= pair.page && scene.base == hunt->base.base && !g_str_equal(pair.page, hunt->page);
        differed = pair.result == PAIR_DIFFERENT;
        if (differed && count == 1)
            examine(hunt, pack[0], pair);
        if (pair.result == PAIR_SAME || count == 1) {
            settle(hunt, pack, count);
            return pair.result == PAIR_SAME && count == given_count;
        }
    }
    gboolean first_agreed = try_pack(hunt, pack, count / 2, FALSE);
    try_pack(hunt, pack + count / 2, count - count / 2, first_agreed);
    if (differed && is_over(hunt) && hunt->search->found->len == found)
        hunt->search->doubt =
            "the versions differ on a made-up table, and the budget ran out before the cause was found";
    return FALSE;
}

/* Whether `one` changes the value that `other` is to meet, or cuts loose the row on which it is to show. */
static gboolean may_hide(const Subject *subject, const Mutation *one, const Mutation *other)
{
    if (other->source && one->row == other->source && one->attribute == other->attribute)
        return TRUE;
    EACH (Table, table, subject->tables)
        if (one->removed && list_has(table->slots[other->slot], one->anchor))
            return TRUE;
    return FALSE;
}

/* Removed rows would hide other changes, and NULLs are the likeliest to differ, so each have packs of their
 * own.
 */
static gboolean can_join(const Subject *subject, const GPtrArray *pack, const Mutation *mutation)
{
    EACH (Mutation, member, pack) {
        gboolean apart =
            MIN(member->change, mutation->change) <= CHANGE_ABSENCE && member->change != mutation->change;
        if (apart || mutation->change == CHANGE_GROUP || member->slot == mutation->slot ||
            member->anchor == mutation->anchor || may_hide(subject, member, mutation) ||
            may_hide(subject, mutation, member))
            return FALSE;
    }
    return TRUE;
}

static void try_all(Hunt *hunt, const GPtrArray *mutations)
{
    g_ptr_array_set_size(hunt->settled, 0);
    while (hunt->settled->len < mutations->len && !is_over(hunt)) {
        g_autoptr(GPtrArray) pack = g_ptr_array_new();
        EACH (Mutation, mutation, mutations)
            if (!list_has(hunt->settled, mutation) && can_join(hunt->subject, pack, mutation))
                g_ptr_array_add(pack, mutation);
        try_pack(hunt, (Mutation **)pack->pdata, pack->len, FALSE);
    }
    hunt->search->left = hunt->refuted ? 0 : mutations->len - hunt->settled->len;
}

/* The unchanged rows are the control. */
static gboolean take_base(Hunt *hunt, Base base)
{
    hunt->base = (Scene){.base = base, .widely = base == BASE_WHOLE};
    Pair control = try_scene(hunt, &hunt->base, FALSE);
    hunt->careful = base == BASE_WHOLE && control.result == PAIR_DIFFERENT;
    if (hunt->careful)
        withstands_reruns(hunt, &control);
    hunt->page = control.page;
    return control.result == PAIR_SAME;
}

static GPtrArray *allowed_mutations(Subject *subject)
{
    GPtrArray *planned = mutations_plan(subject), *allowed = arena_list(subject->arena);
    EACH (Mutation, mutation, planned)
        if (scene_is_allowed(subject, &(Scene){.base = BASE_SAMPLE, .mutations = &mutation, .count = 1}))
            list_add(allowed, mutation);
    return allowed;
}

void search_run(Search *search)
{
    Subject *subject = search->subject;
    Arena *arena = subject->arena;
    Hunt hunt = {.search = search,
                 .subject = subject,
                 .queries = {arena_list(arena), arena_list(arena)},
                 .settled = arena_list(arena),
                 .explained = arena_list(arena),
                 .entangled = arena_list(arena)};
    search->tried = arena_list(arena);
    search->found = arena_list(arena);
    for (int version = 0; version < 2; version++)
        EACH (SqlQuery, query, subject->versions[version]->queries)
            list_add(hunt.queries[version], scene_spell_out_groups(subject, query->text));
    const GPtrArray *mutations = allowed_mutations(subject);
    search->changes = search->left = mutations->len;
    if (mutations->len && take_base(&hunt, BASE_SAMPLE))
        try_all(&hunt, mutations);
    if (mutations->len && !hunt.moved && !is_over(&hunt)) {
        if (whole_tables_fit(subject) && take_base(&hunt, BASE_WHOLE))
            try_all(&hunt, mutations);
        else
            search->doubt = "no table could be made on which both versions run, agree and show a change";
    }
}
