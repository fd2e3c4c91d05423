#include "stages/refute/guard.h"

#include "core/request/dataset.h"
#include "postgres/sql/placeholders.h"

const char *guard_sql(Subject *subject, const Table *table, const Guard *guard)
{
    if (guard->whole)
        return guard->whole;
    return SQL("SELECT %s FROM %s%s%s%s%s",
               guard->columns ? guard->columns : sql_columns(subject, table->used, NULL), table->label,
               guard->condition ? " WHERE " : "", guard->condition ? guard->condition : "",
               guard->grouping ? " " : "", guard->grouping ? guard->grouping : "");
}

/* Where the target takes too long to read, its first rows must do. */
gboolean guard_look_up(Subject *subject, const Attribute *attribute, Guard *guard)
{
    const char *value = NULL;
    gboolean too_slow = TRUE;
    for (int cut = 0; cut < 2 && guard->lookup && too_slow; cut++) {
        g_autoptr(PGresult) found =
            subject_ask(subject, SQL("SELECT %s FROM (SELECT DISTINCT %s AS value FROM (SELECT %s::%s FROM "
                                     "%s%s) AS target UNION SELECT DISTINCT %s FROM %s) AS real_values",
                                     guard->lookup, guard->of, attribute->sql, attribute->type,
                                     attribute->table->target->qualified, cut ? " LIMIT 100000" : "",
                                     guard->of, attribute->table->own->qualified));
        too_slow = !found && subject->db->problem.code == CODE_QUERY_TIMEOUT;
        value = found && !PQgetisnull(found, 0, 0) ? SQL("%s", PQgetvalue(found, 0, 0)) : NULL;
    }
    if (value) {
        guard->sentence = arena_replace(subject->arena, guard->sentence, GUARD_BLANK, value);
        guard->condition = arena_replace(subject->arena, guard->condition, GUARD_BLANK, value);
        guard->lookup = NULL;
    }
    return value || !guard->lookup;
}

static gboolean fires(Subject *subject, const Scene *scene, const Guard *guard)
{
    return scene_has_rows(subject, scene, guard_sql(subject, scene->mutations[0]->table, guard)) ==
           ANSWER_YES;
}

/* As a run there would ask it: with the values and in the time zone of the target's dataset, if it has one.
 */
static Answer ask_target(Subject *subject, const char *sql)
{
    const Recipe *recipe = subject->task->recipe;
    Dataset dataset = dataset_read(subject->task->dataset);
    json_auto_t *values = json_copy(recipe->values);
    dataset_set_parameters(&dataset, recipe->parameters, values, NULL);
    g_autofree char *filled =
        placeholders_fill(sql_with_placeholders(subject, sql), recipe->parameters, values, NULL);
    subject_keep_time(subject);
    subject->lost = subject->lost || (dataset.timezone && !db_set_timezone(subject->db, dataset.timezone));
    Answer answer = scene_has_rows(subject, &(Scene){.base = BASE_TARGET}, filled);
    subject->lost = subject->lost || !db_set_timezone(subject->db, recipe->timezone);
    return answer;
}

/* The original tables are small, and settle most guards. One for which the time runs out is taken to hold,
 * since the versions agreed on the real rows. */
static gboolean holds(Subject *subject, const Table *table, Guard *guard)
{
    const char *sql = guard_sql(subject, table, guard);
    Answer answer = scene_has_rows(subject, &(Scene){.base = BASE_WHOLE}, sql);
    if (answer == ANSWER_NO && (json_object_size(subject->task->target) || subject->task->dataset))
        answer = ask_target(subject, sql);
    guard->untested = answer == ANSWER_TOO_SLOW;
    return answer == ANSWER_NO || answer == ANSWER_TOO_SLOW;
}

gboolean guard_may_fire(Subject *subject, const Scene *scene)
{
    EACH (Guard, guard, scene->mutations[0]->guards)
        if (fires(subject, scene, guard))
            return TRUE;
    return FALSE;
}

gboolean guard_may_hold(Subject *subject, const Mutation *mutation)
{
    EACH (Guard, guard, mutation->guards)
        if (scene_has_rows(subject, &(Scene){.base = BASE_WHOLE},
                           guard_sql(subject, mutation->table, guard)) == ANSWER_NO)
            return TRUE;
    return FALSE;
}

/* `by` is a condition, with its words as the sentence. */
static Guard narrow(Subject *subject, Guard guard, const Guard *by)
{
    gboolean again = strstr(guard.sentence, " where ") && g_str_has_prefix(by->sentence, "where ");
    guard.sentence =
        SQL("%s %s%s", guard.sentence, again ? "and" : "", by->sentence + (again ? strlen("where") : 0));
    guard.condition = guard.condition ? SQL("%s AND %s", guard.condition, by->condition) : by->condition;
    guard.joins |= by->joins;
    return guard;
}

static void add_condition(Subject *subject, GPtrArray *narrowings, const char *condition)
{
    list_add(narrowings, ARENA_NEW(subject->arena, Guard, .sentence = SQL("where %s", condition),
                                   SQL("(%s)", condition)));
}

/* What else the versions could be telling the changed row by: its partners, their filters, the NULLs in its
 * other columns, and which side of each constant those are on. */
static GPtrArray *list_narrowings(Subject *subject, const Mutation *mutation)
{
    GPtrArray *narrowings = arena_list(subject->arena);
    const Table *table = mutation->table;
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++)
            if (link->tables[side] == table)
                list_add(narrowings, ARENA_NEW(subject->arena, Guard,
                                               .sentence = SQL("in the rows that %s joins to",
                                                               link->tables[!side]->label),
                                               link_has_partner(subject, link, side, NULL), .joins = TRUE));
    EACH (Term, filter, table->filters)
        add_condition(subject, narrowings, filter->sql);
    EACH (Attribute, other, table->used) {
        const char *value = row_value(mutation->row, other);
        if (other == mutation->attribute)
            continue;
        if (other->nullable)
            add_condition(subject, narrowings, SQL("%s IS %sNULL", other->sql, value ? "NOT " : ""));
        EACH (char, constant, other->constants) {
            const char *text = sql_constant(subject, other, constant);
            add_condition(subject, narrowings,
                          SQL("%s %s %s", other->sql, other->kind == KIND_TEXT ? "=" : ">=", text));
            add_condition(subject, narrowings,
                          SQL("%s %s %s", other->sql, other->kind == KIND_TEXT ? "<>" : "<=", text));
        }
    }
    return narrowings;
}

/* Tries each narrowing alone, and then all that apply. */
static gboolean narrow_until_it_holds(Subject *subject, const Scene *scene, Guard *guard)
{
    const Mutation *mutation = scene->mutations[0];
    const GPtrArray *narrowings = list_narrowings(subject, mutation);
    Guard all = *guard;
    guint applied = 0;
    EACH (Guard, by, narrowings) {
        if (subject_is_late(subject))
            return FALSE;
        Guard one = narrow(subject, *guard, by), more = narrow(subject, all, by);
        if (!fires(subject, scene, &more))
            continue;
        if (holds(subject, mutation->table, &one)) {
            *guard = one;
            return TRUE;
        }
        all = more;
        applied++;
    }
    *guard = all;
    return applied > 1 && holds(subject, mutation->table, guard);
}

/* A row that every query filters out is no reason to hold a report back. */
static Guard within_filters(Subject *subject, const Scene *scene, Guard guard)
{
    const Table *table = scene->mutations[0]->table;
    EACH (Term, filter, table->filters) {
        if (filter->mentions != table->mentions || guard.whole || guard.grouping)
            continue;
        Guard within =
            narrow(subject, guard,
                   &(Guard){.sentence = SQL("where %s", filter->sql), .condition = SQL("(%s)", filter->sql)});
        guard = fires(subject, scene, &within) ? within : guard;
    }
    return guard;
}

const Guard *guard_as_it_stands(Subject *subject, const Scene *scene, const Guard *guard)
{
    Guard *chosen = ARENA_NEW(subject->arena, Guard, 0);
    *chosen = within_filters(subject, scene, *guard);
    return holds(subject, scene->mutations[0]->table, chosen) ? chosen : NULL;
}

const Guard *guard_choose(Subject *subject, const Scene *scene, gboolean *narrowed, gboolean *held)
{
    const Mutation *mutation = scene->mutations[0];
    Guard *chosen = ARENA_NEW(subject->arena, Guard, 0);
    GPtrArray *tripped = arena_list(subject->arena);
    *narrowed = *held = FALSE;
    EACH (Guard, guard, mutation->guards) {
        if (tripped->len && subject_is_late(subject))
            break;
        *chosen = *guard;
        if (!guard_look_up(subject, mutation->attribute, chosen) || !fires(subject, scene, chosen))
            continue;
        *chosen = within_filters(subject, scene, *chosen);
        if (holds(subject, mutation->table, chosen))
            return chosen;
        *held |= guard_index == 0;
        if (!chosen->whole && (!tripped->len || mutation->change == CHANGE_REPEAT))
            list_add(tripped, arena_take(subject->arena, g_memdup2(chosen, sizeof *chosen)));
    }
    *narrowed = TRUE;
    EACH (Guard, guard, tripped)
        if (narrow_until_it_holds(subject, scene, guard))
            return guard;
    return NULL;
}
