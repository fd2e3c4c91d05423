/* Mutations are tried in packs, each in a slot of its own, and a pack on which the versions differ is halved.
 * So a right rewrite costs a few tables. The base is the sample where the versions agree on that and it shows
 * changes, else the whole original tables. */
#include "stages/refute/hunt.h"
#include "stages/refute/results.h"

/* One cause is reported once, so a mutation whose rows trip a guard that is already known is not tried. */
static gboolean is_covered(const Hunt *hunt, Mutation *mutation)
{
    if (mutation->change == CHANGE_VALUE && list_has(hunt->explained, mutation->attribute))
        return TRUE;
    for (guint i = 0; mutation->parts && i < mutation->parts->len; i++) {
        const Mutation *part = mutation->parts->pdata[i];
        if (has_done_harm(hunt, part))
            return TRUE;
    }
    for (; mutation->guards_passed < hunt->search->found->len; mutation->guards_passed++) {
        const Counterexample *found = hunt->search->found->pdata[mutation->guards_passed];
        Scene changed = scene_for(hunt, &mutation, 1);
        if (guard_is_on_single_rows(found->guard) && !needs_own_table(mutation))
            changed = scene_with((Scene){.base = BASE_SLOT, .slot = mutation->slot}, &mutation, 1);
        Scene unchanged = scene_with(changed, NULL, 0);
        const char *sql = guard_sql(hunt->subject, found->mutation->table, found->guard);
        if (scene_has_rows(hunt->subject, &changed, sql) == ANSWER_YES &&
            scene_has_rows(hunt->subject, &unchanged, sql) == ANSWER_NO)
            return TRUE;
    }
    return FALSE;
}

static void settle(Hunt *hunt, Mutation *const *mutations, guint count, gboolean agreed)
{
    for (guint i = 0; i < count; i++) {
        list_add_once(hunt->settled, mutations[i]);
        list_add_once(hunt->harmless, agreed ? mutations[i] : NULL);
    }
}

/* Returns whether the versions agreed on all of it. `suspect` says that they are not expected to, since they
 * agreed on the other half of a pack on which they differed. */
static gboolean try_pack(Hunt *hunt, Mutation *const *given, guint given_count, gboolean suspect)
{
    g_autofree Mutation **pack = g_new(Mutation *, given_count);
    guint count = 0;
    for (guint i = 0; i < given_count && !is_over(hunt); i++) {
        if (is_covered(hunt, given[i]))
            settle(hunt, given + i, 1, FALSE);
        else
            pack[count++] = given[i];
    }
    if (!count || is_over(hunt))
        return FALSE;
    guint found = hunt->search->found->len, untraced = hunt->untraced->len;
    gboolean differed = FALSE;
    Scene scene = scene_for(hunt, pack, count);
    Pair pair = {0};
    if (!suspect || count == 1 || count < given_count) {
        pair = try_scene(hunt, &scene, pack[0]->change == CHANGE_TIE);
        hunt->moved |= pair.page && scene.base == hunt->base.base && !g_str_equal(pair.page, hunt->page);
        differed = pair.result == PAIR_DIFFERENT;
        if (differed && count == 1)
            examine(hunt, pack[0], pair);
        if (pair.result == PAIR_SAME || count == 1) {
            settle(hunt, pack, count, pair.result == PAIR_SAME);
            return pair.result == PAIR_SAME && count == given_count;
        }
    }
    guint half = count / 2;
    while (half > 1 && pack[half - 1]->optional && !pack[0]->optional)
        half--;
    gboolean first_agreed = try_pack(hunt, pack, half, FALSE);
    /* A new guard may cover the rest, so they go back into one pack. */
    if (hunt->search->found->len == found && !(hunt->minds_copies && pack[0]->is_added))
        try_pack(hunt, pack + half, count - half, first_agreed);
    /* Each half may agree where the whole does not. */
    if (differed && hunt->search->found->len == found && hunt->untraced->len == untraced &&
        !(hunt->minds_copies && scene.adds))
        trace_scene(hunt, &scene, pair);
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

/* Whether the two put NULLs on both sides of a join that a script may make, which is a change of its own. */
static gboolean nulls_meet(const Subject *subject, const Mutation *one, const Mutation *other)
{
    EACH (Link, link, subject->links)
        if (subject->script_joins && one->change == CHANGE_NULL &&
            list_has(link->columns[0], one->attribute) && list_has(link->columns[1], other->attribute))
            return one->table != other->table;
    return FALSE;
}

/* Removed rows would hide other changes, and NULLs are the likeliest to differ, so each have packs of their
 * own. */
static gboolean can_join(const Subject *subject, const GPtrArray *pack, const Mutation *mutation)
{
    EACH (Mutation, member, pack) {
        gboolean apart =
            MIN(member->change, mutation->change) <= CHANGE_ABSENCE && member->change != mutation->change;
        if (apart || needs_own_table(mutation) || needs_own_table(member) ||
            member->is_added != mutation->is_added || nulls_meet(subject, member, mutation) ||
            nulls_meet(subject, mutation, member))
            return FALSE;
        if (!mutation->is_added &&
            (member->slot == mutation->slot || member->anchor == mutation->anchor ||
             (member->group && g_strcmp0(member->group, mutation->group) == 0) ||
             may_hide(subject, member, mutation) || may_hide(subject, mutation, member)))
            return FALSE;
    }
    return TRUE;
}

/* A mistake at one of a column's edges is likely to be at the others too, so each of those is tried alone. */
static GPtrArray *next_pack(const Hunt *hunt, const GPtrArray *mutations)
{
    GPtrArray *pack = g_ptr_array_new();
    EACH (Mutation, mutation, mutations)
        if (!pack->len && mutation->change == CHANGE_VALUE && mutation->is_kind &&
            cause_is_known(hunt, mutation) && !list_has(hunt->settled, mutation))
            g_ptr_array_add(pack, mutation);
    gboolean alone = pack->len;
    EACH (Mutation, mutation, mutations)
        if (!alone && !list_has(hunt->settled, mutation) && can_join(hunt->subject, pack, mutation))
            g_ptr_array_add(pack, mutation);
    return pack;
}

static void try_all(Hunt *hunt, const GPtrArray *mutations)
{
    for (gboolean more = TRUE; more && !is_over(hunt);) {
        EACH (Mutation, mutation, mutations)
            if (hunt->minds_copies && mutation->is_added) {
                mutation->is_added = FALSE;
                mutation->copies = NULL;
                list_add_once(hunt->settled, mutation->optional ? mutation : NULL);
            }
        g_autoptr(GPtrArray) pack = next_pack(hunt, mutations);
        if ((more = pack->len))
            try_pack(hunt, (Mutation **)pack->pdata, pack->len, FALSE);
    }
    hunt->search->changes += mutations->len;
    EACH (Mutation, mutation, mutations)
        hunt->search->left += !hunt->refuted && !list_has(hunt->settled, mutation);
}

/* Added rows are repeats and twins of real ones, and tie with them, so the versions must have agreed on
 * those. Under a "top ten", or where one row stands for each key, they would not show. */
static gboolean can_add_to(const Hunt *hunt, const Table *table)
{
    gboolean agreed = FALSE;
    EACH (Mutation, mutation, hunt->settled)
        if (mutation->table == table && mutation->change >= CHANGE_TIE && mutation->change <= CHANGE_TWIN &&
            !(agreed = list_has(hunt->harmless, mutation)))
            return FALSE;
    return agreed && hunt->base.base == BASE_SAMPLE && !hunt->subject->has_cut &&
           table_takes_copies(hunt->subject, table);
}

static gboolean is_worth_trying(Subject *subject, Mutation *mutation)
{
    Scene scene = {.base = mutation->change == CHANGE_TIE ? BASE_WHOLE : BASE_SAMPLE,
                   .mutations = &mutation,
                   .count = 1};
    gboolean is_free = mutation->change == CHANGE_VALUE && !mutation->attribute->checked;
    return (is_free || scene_is_allowed(subject, &scene)) &&
           (mutation->change != CHANGE_TIE || guard_may_fire(subject, &scene)) &&
           (!mutation->if_guarded || guard_may_hold(subject, mutation));
}

/* First come the changes to how rows stand to each other. They say whether the new values can all be added to
 * one table. If not, each takes a slot, and the long shots get one table's worth. */
static void try_base(Hunt *hunt)
{
    Subject *subject = hunt->subject;
    hunt->planned = mutations_plan(subject, hunt->base.base == BASE_WHOLE);
    GPtrArray *first = arena_list(subject->arena), *values = arena_list(subject->arena),
              *singles = arena_list(subject->arena), *chosen = arena_list(subject->arena),
              *last = arena_list(subject->arena);
    hunt->search->changes = hunt->search->left = 0;
    EACH (Mutation, mutation, hunt->planned)
        if (is_worth_trying(subject, mutation))
            list_add(mutation->change == CHANGE_PAIR    ? last
                     : mutation->change == CHANGE_VALUE ? values
                                                        : first,
                     mutation);
    try_all(hunt, first);
    EACH (Mutation, mutation, first)
        if (mutation->change == CHANGE_NULL && !has_done_harm(hunt, mutation))
            list_add(singles, mutation);
    g_ptr_array_extend(singles, values, NULL, NULL);
    mutations_cross(subject, values, singles);
    guint spare = subject->slots;
    /* Crosses come last in the list, but are the better of the long shots. */
    for (guint i = values->len; i-- > 0 && !is_over(hunt);) {
        Mutation *mutation = values->pdata[i];
        mutation->serial = i;
        if ((mutation->is_added = can_add_to(hunt, mutation->table)))
            mutation->copies = mutation_copies(subject, mutation, FALSE);
        else if (mutation->optional && spare)
            spare--;
        else if (mutation->optional)
            continue;
        g_ptr_array_insert(chosen, 0, mutation);
    }
    try_all(hunt, is_over(hunt) ? values : chosen);
    try_all(hunt, last);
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
    /* The whole tables agree, so they have something that the sample lacks, such as a row for every day. */
    if (base == BASE_SAMPLE && control.result == PAIR_DIFFERENT)
        trace_scene(hunt, &hunt->base, control);
    return control.result == PAIR_SAME;
}

void search_run(Search *search)
{
    Subject *subject = search->subject;
    Arena *arena = subject->arena;
    Hunt hunt = {.search = search,
                 .subject = subject,
                 .queries = {arena_list(arena), arena_list(arena)},

                 .untraced = arena_list(arena),
                 .planned = arena_list(arena),
                 .edges = arena_list(arena),
                 .settled = arena_list(arena),
                 .harmless = arena_list(arena),
                 .explained = arena_list(arena),
                 .entangled = arena_list(arena)};
    search->tried = arena_list(arena);
    search->found = arena_list(arena);
    for (int version = 0; version < 2; version++)
        EACH (SqlQuery, query, subject->versions[version]->queries)
            list_add(hunt.queries[version], scene_spell_out_groups(subject, query->text));
    if (!subject->tables->len)
        return;
    guard_edges(subject, hunt.queries[1], hunt.edges);
    if (take_base(&hunt, BASE_SAMPLE))
        try_base(&hunt);
    if (!hunt.moved && !is_over(&hunt) && whole_tables_fit(subject) && take_base(&hunt, BASE_WHOLE))
        try_base(&hunt);
    else if (!hunt.moved && !search->left && (!search->found->len || !search->changes))
        search->doubt = "no table could be made on which both versions run, agree and show a change";
    if (!hunt.planned->len && !is_over(&hunt))
        hunt.planned = mutations_plan(subject, TRUE);
    trace_waiting(&hunt);
    try_mixes(&hunt);
    /* A guard that catches some of the rows is better than none. The doubt stays. */
    if (hunt.likeliest && search->doubt && !search->found->len &&
        withstands_reruns(&hunt, &hunt.likeliest->pair))
        add_found(&hunt, hunt.likeliest, search->tried->len);
}
