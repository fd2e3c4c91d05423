/* Tries mixes, once the planned changes are done, and traces each difference to a guard. */
#include "stages/refute/results.h"
#include "stages/refute/suspects.h"

enum {
    MOST_WAITING = 3,
    FEW_CHANGES = 3,
    DRAWS = 4, /* for one shape, each plainer, until the constraints, the known guards and the current version
                  allow one */
    EDGE_DRAWS = 18 /* in all, to get computed values onto their edges */
};

/* Many groups, for a report that shows each; and a few, where one group's oddity is the whole report's. */
static const MixShape SHAPES[] = {
    {.clusters = 100, .numbered = TRUE, .copies = TRUE, .changes = 1.5},
    {.clusters = 3, .copies = TRUE, .changes = 1.5},
    {.clusters = 150, .numbered = TRUE, .copies = TRUE, .changes = 2.5},
    {.clusters = 1, .copies = TRUE, .changes = 1},
    {.clusters = 24, .copies = TRUE, .changes = 2.5},
    {.clusters = 5, .numbered = TRUE, .copies = TRUE, .changes = 2},
    {.clusters = 150, .numbered = TRUE, .copies = TRUE, .changes = 1},
    {.clusters = 2, .copies = TRUE, .changes = 1},
};
/* A table takes a script three times as long with a Plotly figure as with none, and six times with a picture,
 * whose every label costs time too. Going by that, and not by the clock, keeps the search repeatable. */
static const struct {
    guint mixes, clusters;
} AFFORDED[] = {[DRAWS_NOTHING] = {8, 150}, [DRAWS_FIGURES] = {4, 150}, [DRAWS_PICTURES] = {3, 16}};

static const MixShape EDGE_SHAPES[] = {
    {.clusters = 150, .numbered = TRUE, .copies = TRUE, .shares = TRUE, .changes = 1},
    {.clusters = 2, .numbered = TRUE, .copies = TRUE, .shares = TRUE, .changes = 1},
    {.clusters = 4, .numbered = TRUE, .copies = TRUE, .shares = TRUE, .changes = 1},
};

/* Under a "top ten" every one of ten clusters shows, and of more the extremes do. So both take turns. */
static MixShape afforded(const Subject *subject, MixShape shape, guint turn)
{
    shape.clusters =
        MIN(shape.clusters,
            subject->has_top && turn / 2 % 2 == 0 ? subject->slots : AFFORDED[subject->draws].clusters);
    return shape;
}

static void give_up(Hunt *hunt, const char *words)
{
    Subject *subject = hunt->subject;
    hunt->search->doubt =
        SQL("on a made-up table the versions differ when %s, and %s", words,
            is_over(hunt) ? "the budget ran out before the cause was found" : "no guard was found for that");
}

static void trace(Hunt *hunt, Mix mix, Pair pair)
{
    Subject *subject = hunt->subject;
    guint tables = hunt->search->tried->len;
    /* Where chance has been the cause once, it is likely to be again, and the reruns cost less than
     * shrinking. */
    if (hunt->met_chance && !is_over(hunt) && !withstands_reruns(hunt, &pair))
        return;
    Shrunk shrunk = mix_shrink(hunt, mix, pair);
    const char *words = mix_words(subject, &shrunk.mix);
    g_debug("shrunk: %s", words);
    /* With many changes left in it, the guard is a guess. That is better than none, but adds nothing to
     * others. */
    if (is_over(hunt) && shrunk.mix.changes->len > FEW_CHANGES) {
        give_up(hunt, words);
        if (hunt->search->found->len || hunt->likeliest)
            return;
    } else if (!is_beyond_chance(hunt, &shrunk.scene, &shrunk.pair)) {
        hunt->met_chance = TRUE;
        return;
    }
    Counterexample *found = ARENA_NEW(subject->arena, Counterexample, .pair = shrunk.pair);
    found->guard = suspects_choose(hunt, &shrunk, &found->mutation);
    found->scene = scene_with(shrunk.scene, &found->mutation, 1);
    g_debug("traced: %s", found->guard ? found->guard->sentence : "no guard");
    hunt->stumped = !found->guard;
    if (found->guard)
        add_found(hunt, found, tables);
    else
        give_up(hunt, words);
}

typedef struct {
    Scene scene;
    Pair pair;
} Untraced;

void trace_waiting(Hunt *hunt)
{
    EACH (Untraced, waiting, hunt->untraced) {
        if (hunt->stumped || hunt->refuted || trips_a_guard(hunt, &waiting->scene))
            continue;
        if (waiting->scene.base < BASE_WHOLE)
            trace(hunt, mix_of_scene(hunt->subject, &waiting->scene), waiting->pair);
        else if (is_over(hunt) || withstands_reruns(hunt, &waiting->pair))
            give_up(hunt, waiting->scene.mutations[0]->words);
    }
    g_ptr_array_set_size(hunt->untraced, 0);
}

/* Tracing takes five times the tables that a planned change does, and a later one may name the cause. But a
 * cause that keeps turning up would use up the budget. */
void trace_scene(Hunt *hunt, const Scene *scene, Pair pair)
{
    Arena *arena = hunt->subject->arena;
    Mutation **kept = arena_take(arena, g_memdup2(scene->mutations, scene->count * sizeof *kept));
    for (guint i = 0; i < scene->count; i++)
        kept[i] = mutation_as_it_is(hunt->subject, kept[i]);
    list_add(hunt->untraced, ARENA_NEW(arena, Untraced, scene_with(*scene, kept, scene->count), pair));
    if (hunt->untraced->len >= MOST_WAITING)
        trace_waiting(hunt);
}

/* `edges` are those that no mix has been on yet. Takes out those that this one is on. */
static gboolean reaches_an_edge(Hunt *hunt, const Scene *scene, GPtrArray *edges)
{
    guint before = edges->len;
    for (guint i = before; i-- > 0;) {
        const Mutation *edge = edges->pdata[i];
        if (scene_has_rows(hunt->subject, scene, ((const Guard *)edge->guards->pdata[0])->whole) ==
            ANSWER_YES)
            g_ptr_array_remove_index(edges, i);
    }
    return edges->len < before;
}

/* Returns whether the shape has had its turn. With `for_edges`, only a mix that reaches one is worth a table.
 */
static gboolean try_mix(Hunt *hunt, Mix mix, GPtrArray *edges, gboolean for_edges)
{
    Scene scene = mix_scene(hunt->subject, &mix);
    if (!scene_is_allowed(hunt->subject, &scene) || trips_a_guard(hunt, &scene) ||
        (!reaches_an_edge(hunt, &scene, edges) && for_edges))
        return FALSE;
    Pair pair = try_scene(hunt, &scene, FALSE);
    if (pair.result == PAIR_DIFFERENT)
        trace(hunt, mix, pair);
    return pair.result != PAIR_UNUSABLE;
}

static gboolean may_be_mixed(Hunt *hunt, Mutation *mutation)
{
    Change change = mutation->change;
    Scene alone = {.base = BASE_SAMPLE, .mutations = &mutation, .count = 1};
    return (change == CHANGE_NULL || change == CHANGE_VALUE || (change == CHANGE_PAIR && !mutation->with)) &&
           !has_done_harm(hunt, mutation) && !is_over(hunt) &&
           (!mutation->attribute->checked || scene_is_allowed(hunt->subject, &alone));
}

void try_mixes(Hunt *hunt)
{
    Subject *subject = hunt->subject;
    GPtrArray *singles = arena_list(subject->arena), *edges = arena_list(subject->arena);
    EACH (Mutation, mutation, hunt->planned)
        list_add(singles, may_be_mixed(hunt, mutation) ? mutation : NULL);
    g_ptr_array_extend(edges, hunt->edges, NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)subject->settings->counterexamples.seed);
    for (guint i = 0; i < AFFORDED[subject->draws].mixes; i++) {
        MixShape shape = SHAPES[i];
        for (guint draw = 0; draw < DRAWS && !is_over(hunt) && !hunt->stumped; draw++) {
            shape.numbered &= draw == 0;
            shape.copies &= draw < 2;
            shape.changes /= draw ? 2 : 1;
            if (try_mix(hunt, mix_draw(subject, random, afforded(subject, shape, i), singles), edges, FALSE))
                break;
        }
    }
    if (is_over(hunt) && !hunt->refuted && !hunt->search->doubt && !hunt->search->left)
        hunt->search->doubt = "the budget ran out before the last mix was done with";
    for (guint i = 0; i < EDGE_DRAWS && edges->len && !is_over(hunt) && !hunt->stumped; i++)
        try_mix(hunt,
                mix_draw(subject, random, afforded(subject, EDGE_SHAPES[i % G_N_ELEMENTS(EDGE_SHAPES)], i),
                         singles),
                edges, TRUE);
}
