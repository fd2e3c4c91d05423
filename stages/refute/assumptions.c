#include "stages/refute/assumptions.h"

#include "core/guards/assumption.h"

enum {
    ROWS_SHOWN = 10 /* of each table */
};

/* The rows of the changed slot or of the mix, in the columns that the versions read. `is_cut` is set if a
 * table has more. */
static json_t *describe_rows(const Subject *subject, const Counterexample *found, gboolean *is_cut)
{
    json_t *tables = json_object();
    const Mutation *mutation = found->mutation;
    Scene slot = scene_with((Scene){.base = BASE_SLOT, .slot = mutation->slot, .adds = found->scene.adds},
                            &found->mutation, 1);
    EACH (Table, table, subject->tables) {
        if (mutation->change == CHANGE_TIE && mutation->table != table)
            continue;
        json_auto_t *rows = scene_rows(found->scene.base == BASE_GIVEN ? &found->scene : &slot, table);
        json_t *shown = json_array();
        gboolean gone = mutation->removed && !mutation->row && mutation->table == table;
        for (size_t i = 0; i < json_array_size(rows) && !gone; i++) {
            json_auto_t *row = json_object();
            EACH (Attribute, attribute, table->used->len ? table->used : table->attributes)
                json_object_set(row, attribute->name,
                                json_object_get(json_array_get(rows, i), attribute->name));
            gint64 times = MAX(json_count(json_array_get(rows, i), SCENE_TIMES), 1);
            for (gint64 room = MAX(ROWS_SHOWN / (gint64)json_array_size(rows), 1);
                 times && room && json_array_size(shown) < ROWS_SHOWN; room--, times--)
                json_array_append(shown, row);
            *is_cut |= times > 0;
        }
        json_object_set_new(tables, table->label, shown);
    }
    return tables;
}

static const char *describe_base(const Scene *scene, gboolean is_cut)
{
    if (scene->mutations[0]->change == CHANGE_TIE)
        return "no other rows of that table";
    if (scene->base == BASE_SLOT || scene->base == BASE_GIVEN)
        return is_cut ? "more rows like those" : "no other rows";
    return scene->base == BASE_SAMPLE ? "a sample of real rows"
           : scene->widely            ? "the whole original tables, where more rows may be changed alike"
                                      : "the whole original tables";
}

static gconstpointer cause_of(const Counterexample *found)
{
    return guard_is_on_single_rows(found->guard) ? found->mutation->cause : NULL;
}

/* All of a table's NULLs make one guard, and so do all of a column's values. NULL when an earlier
 * counterexample speaks for this one. */
static const Guard *merge_cause(const Search *search, const Counterexample *first)
{
    Subject *subject = search->subject;
    GPtrArray *sentences = arena_list(subject->arena), *conditions = arena_list(subject->arena);
    EACH (Counterexample, found, search->found) {
        if (cause_of(found) != cause_of(first))
            continue;
        if (!sentences->len && found != first)
            return NULL;
        list_add(sentences, found->guard->sentence);
        list_add(conditions, found->guard->condition);
    }
    return ARENA_NEW(subject->arena, Guard, .sentence = arena_join(subject->arena, ", and ", sentences),
                     arena_join(subject->arena, " OR ", conditions));
}

json_t *assumptions_from(const Search *search)
{
    Subject *subject = search->subject;
    json_t *list = json_array();
    EACH (Counterexample, found, search->found) {
        const Table *table = found->mutation->table;
        const Guard *guard = cause_of(found) ? merge_cause(search, found) : found->guard;
        if (found->guard && !guard)
            continue;
        gboolean is_cut = FALSE;
        json_auto_t *rows = describe_rows(subject, found, &is_cut);
        json_auto_t *trials =
            json_pack("{ss ss*}", "current", found->pair.trials[0], "candidate", found->pair.trials[1]);
        Assumption assumption = {.message = !guard         ? NULL
                                            : guard->whole ? guard->sentence
                                                           : SQL("in %s, %s", table->label, guard->sentence),
                                 .guard = guard ? guard_sql(subject, table, guard) : NULL,
                                 .table = guard_is_on_single_rows(guard) ? table->label : NULL,
                                 .condition = guard_is_on_single_rows(guard) ? guard->condition : NULL,
                                 .hint = found->mutation->hint,
                                 .change = found->mutation->words,
                                 .among = describe_base(&found->scene, is_cut),
                                 .rows = rows,
                                 .output = found->pair.output,
                                 .result = found->pair.lines,
                                 .differences = found->pair.differences,
                                 .trials = trials};
        for (const char **const *text =
                 (const char **const[]){&assumption.message, &assumption.guard, &assumption.condition,
                                        &assumption.change, NULL};
             *text; text++)
            **text = sql_with_placeholders(subject, **text);
        json_array_append_new(list, assumption_write(&assumption));
    }
    return list;
}
