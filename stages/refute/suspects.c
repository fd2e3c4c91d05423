#include "stages/refute/suspects.h"

#include "stages/refute/results.h"

enum {
    WITNESSES = 5, /* of each kind: the last tables of the shrinking are the most like the smallest */
    USEFUL = 2 * WITNESSES + 1 /* the score of a guard that tells any two apart starts here */
};

typedef struct {
    Mutation *owner;
    const Guard *guard; /* NULL to take whichever of the owner's can be made to hold, by narrowing it */
    int score;
    int standing; /* among equal scores */
} Suspect;

/* A group may be by any key or text, since a script can group in ways that the search cannot read. */
static void guard_groups(Subject *subject, GPtrArray *owners, Table *table)
{
    GPtrArray *keys = arena_list(subject->arena), *tests = arena_list(subject->arena);
    /* The finest keys come first: a guard on those covers the coarser ones too. */
    for (guint length = table->used->len; length > 0; length--)
        EACH (GPtrArray, key, table->keys)
            list_add_text_once(keys, key->len == length ? sql_columns(subject, key, NULL) : NULL);
    EACH (Term, group, table->groups)
        list_add_text_once(keys, group->sql);
    EACH (Term, filter, table->filters)
        list_add_text_once(tests, filter->mentions < table->mentions ? filter->sql : NULL);
    EACH (Term, test, table->tests)
        list_add_text_once(tests, test->sql);
    EACH (Attribute, attribute, table->used) {
        list_add_text_once(keys, attribute->kind == KIND_TEXT ? attribute->sql : NULL);
        list_add_text_once(tests, attribute->nullable ? SQL("%s IS NOT NULL", attribute->sql) : NULL);
    }
    Mutation *owner = mutation_for_guards(subject, owners, table, EMPTY_HINT);
    EACH (char, key, keys)
        EACH (char, test, tests)
            guard_some_pass(subject, owner, key, test, table_least_group(table));
}

/* The row of the mix that has a change of the mutation's sort, or NULL. */
static const MixRow *row_changed_alike(const Mix *mix, const Mutation *mutation)
{
    EACH (MixChange, change, mix->changes)
        if (change->attribute && change->attribute == mutation->attribute &&
            (!change->like || change->like->guards == mutation->guards))
            return change->row;
    EACH (MixRow, row, mix->rows)
        if (row->is_copy && row->table == mutation->table && mutation->change == CHANGE_REPEAT &&
            !mutation->attribute)
            return row;
    return NULL;
}

/* A guard with a blank cannot be weighed, and to fill one in takes a scan. */
static void fill_first_blank(Subject *subject, Mutation *owner)
{
    EACH (Guard, guard, owner->guards)
        if (guard->lookup && !subject_is_late(subject)) {
            guard_look_up(subject, owner->attribute, guard);
            return;
        }
}

/* Where all else is equal, the earlier one wins. A mutation that is like one of the mix's changes takes the
 * changed row, by which its guards can be narrowed; any other has no row. */
static GPtrArray *list_owners(Hunt *hunt, const Mix *mix)
{
    Subject *subject = hunt->subject;
    GPtrArray *owners = arena_list(subject->arena);
    EACH (Mutation, mutation, hunt->planned) {
        const MixRow *row = row_changed_alike(mix, mutation);
        Mutation *owner = mutation_as_it_is(subject, mutation);
        owner->row = row ? ARENA_NEW(subject->arena, Row, .values = mix_values(subject, mix, row)) : NULL;
        EACH (MixChange, change, mix->changes)
            if (change->like && change->like->guards == mutation->guards)
                fill_first_blank(subject, owner);
        list_add(owners, owner);
    }
    g_ptr_array_extend(owners, hunt->edges, NULL, NULL);
    EACH (Table, table, subject->tables)
        guard_groups(subject, owners, table);
    guard_words(subject, hunt->queries[1], owners);
    guard_filters(subject, hunt->queries[1], owners);
    guard_results(subject, hunt->queries[1], owners);
    return owners;
}

static Answer *ask_all(Subject *subject, const Scene *scene, const GPtrArray *sqls)
{
    Answer *answers = arena_take(subject->arena, g_new(Answer, sqls->len + 1));
    scene_ask_all(subject, scene, (const char *const *)sqls->pdata, sqls->len, answers);
    return answers;
}

/* For each SELECT, on how many of the last scenes it gives no row. */
static int *count_silent(Subject *subject, const GPtrArray *scenes, const GPtrArray *sqls)
{
    int *counts = arena_take(subject->arena, g_new0(int, sqls->len + 1));
    for (guint i = scenes->len - MIN(scenes->len, WITNESSES); i < scenes->len; i++) {
        const Answer *answers = ask_all(subject, scenes->pdata[i], sqls);
        for (guint j = 0; j < sqls->len; j++)
            counts[j] += answers[j] == ANSWER_NO;
    }
    return counts;
}

/* From each guard that fires on the smallest mix to its score. A tiny table trips many guards that have
 * nothing to do with the difference. Those also fire where the versions agreed, and miss larger tables on
 * which they did not. */
static json_t *weigh(Subject *subject, const Shrunk *shrunk, const GPtrArray *owners)
{
    GPtrArray *all = arena_list(subject->arena), *firing = arena_list(subject->arena),
              *agreeing = arena_list(subject->arena);
    EACH (Mutation, owner, owners)
        EACH (Guard, guard, owner->guards)
            list_add_text_once(all, guard->lookup ? NULL : guard_sql(subject, owner->table, guard));
    const Answer *answers = ask_all(subject, &shrunk->scene, all);
    EACH (char, sql, all)
        list_add(firing, answers[sql_index] == ANSWER_YES ? sql : NULL);
    g_ptr_array_extend(agreeing, shrunk->agreeing, NULL, NULL);
    list_add(agreeing, ARENA_NEW(subject->arena, Scene, .base = BASE_SAMPLE));
    const int *missed = count_silent(subject, shrunk->differing, firing),
              *silent = count_silent(subject, agreeing, firing);
    json_t *scores = arena_json(subject->arena, json_object());
    EACH (char, sql, firing) {
        int score =
            silent[sql_index] ? USEFUL + silent[sql_index] - 2 * missed[sql_index] : !missed[sql_index];
        json_object_set_new(scores, sql, json_integer(score));
    }
    return scores;
}

/* Among equals, a guard on an edge says the most, then one on what the mix changed, then any other that holds
 * as it stands. One that must be narrowed may describe only the row that was drawn. One that still has a
 * blank is taken to tell one table apart. */
static GPtrArray *list_suspects(Hunt *hunt, const Shrunk *shrunk)
{
    Subject *subject = hunt->subject;
    GPtrArray *suspects = arena_list(subject->arena), *seen = arena_list(subject->arena);
    const GPtrArray *owners = list_owners(hunt, &shrunk->mix);
    const json_t *scores = weigh(subject, shrunk, owners);
    EACH (Mutation, owner, owners) {
        int best = 0;
        EACH (Guard, guard, owner->guards) {
            const char *sql = guard_sql(subject, owner->table, guard);
            int score = guard->lookup ? USEFUL + 1 : (int)json_count(scores, sql);
            guint known = seen->len;
            list_add_text_once(seen, score && !guard->lookup ? sql : NULL);
            if (seen->len > known)
                list_add(suspects, ARENA_NEW(subject->arena, Suspect, owner, guard, score,
                                             list_has(hunt->edges, owner) ? 3
                                             : owner->row                 ? 2
                                                                          : 1));
            best = MAX(best, score);
        }
        if (best && owner->row)
            list_add(suspects, ARENA_NEW(subject->arena, Suspect, owner, NULL, best, 0));
    }
    return suspects;
}

static int best_first(gconstpointer a, gconstpointer b)
{
    const Suspect *one = *(Suspect *const *)a, *other = *(Suspect *const *)b;
    return one->score != other->score ? other->score - one->score : other->standing - one->standing;
}

const Guard *suspects_choose(Hunt *hunt, const Shrunk *shrunk, Mutation **cause)
{
    Subject *subject = hunt->subject;
    GPtrArray *suspects = list_suspects(hunt, shrunk);
    g_ptr_array_sort(suspects, best_first);
    EACH (Suspect, suspect, suspects) {
        const Mutation *owner = suspect->owner;
        Scene scene = scene_with(shrunk->scene, &suspect->owner, 1);
        g_debug("suspect %d: %s", suspect->score, suspect->guard ? suspect->guard->sentence : owner->words);
        gboolean narrowed, held;
        const Guard *guard = suspect->guard ? guard_as_it_stands(subject, &scene, suspect->guard)
                                            : guard_choose(subject, &scene, &narrowed, &held);
        if (guard && suspect->score <= USEFUL)
            hunt->search->doubt =
                SQL("\"%s\" may not be why the versions differ on the rows shown", guard->sentence);
        if (guard) {
            *cause = ARENA_NEW(subject->arena, Mutation, .change = CHANGE_MIX, .table = owner->table,
                               .hint = owner->hint, .cause = owner->cause,
                               .words = mix_words(subject, &shrunk->mix));
            return guard;
        }
        if (subject->lost || subject_is_late(subject))
            break;
    }
    return NULL;
}
