/* The changes to how rows stand to each other: NULLs, missing partners, and repeated rows and keys. */
#include "stages/refute/mutation.h"

enum {
    MOST_COPIES = 8
};

Mutation *mutation_begin(Planner *planner, Change change, Table *table, Attribute *attribute)
{
    Subject *subject = planner->subject;
    Row *best = NULL;
    guint best_slot = 0;
    for (guint i = 0; i < subject->slots && !(attribute && attribute->frozen); i++) {
        guint slot = (planner->next_slot + i) % subject->slots;
        EACH (Row, row, table->slots[slot])
            if ((!attribute || row_value(row, attribute)) && (!best || row->changes < best->changes)) {
                best = row;
                best_slot = slot;
            }
    }
    if (!best)
        return NULL;
    best->changes++;
    planner->next_slot = best_slot + 1;
    return ARENA_NEW(subject->arena, Mutation, .change = change, .table = table, .attribute = attribute,
                     .slot = best_slot, .row = best, .anchor = best,
                     .rows = arena_json(subject->arena, json_pack("[o]", json_copy(best->values))),
                     .guards = arena_list(subject->arena));
}

Mutation *mutation_as_it_is(Subject *subject, const Mutation *mutation)
{
    return arena_take(subject->arena, g_memdup2(mutation, sizeof *mutation));
}

Mutation *mutation_for_guards(Subject *subject, GPtrArray *list, Table *table, const char *hint)
{
    Mutation *mutation = ARENA_NEW(subject->arena, Mutation, .change = CHANGE_MIX, .table = table,
                                   .hint = hint, .guards = arena_list(subject->arena));
    list_add(list, mutation);
    return mutation;
}

static json_t *last_row(const Mutation *mutation)
{
    return json_array_get(mutation->rows, json_array_size(mutation->rows) - 1);
}

/* A cast rounds a number and cuts a text short without a word, so the value must come through unchanged. */
gboolean mutation_set(Subject *subject, Mutation *mutation, const Attribute *attribute,
                      const char *expression)
{
    const char *plain = attribute->kind == KIND_NUMBER ? "::text::numeric"
                        : attribute->kind == KIND_TIME ? "::timestamptz"
                                                       : "::text";
    const char *cast = SQL("(%s)::%s::%s", expression, attribute->target_type, attribute->type);
    const char *before =
        SQL("%s::%s", sql_text(subject, json_text(last_row(mutation), attribute->name)), attribute->type);
    const char *value =
        subject_value(subject, SQL("SELECT %s WHERE %s%s = (%s)%s AND %s%s IS DISTINCT FROM %s%s", cast, cast,
                                   plain, expression, plain, cast, plain, before, plain));
    json_put_text(last_row(mutation), attribute->name, value);
    return value != NULL;
}

static gboolean make_fresh(Subject *subject, Mutation *mutation, const Attribute *attribute, guint number)
{
    const char *old = row_value(mutation->row, attribute);
    const char *expression =
        attribute->kind == KIND_NUMBER
            ? SQL("%s::%s + %u", sql_text(subject, attribute->max), attribute->type, number)
        : attribute->kind == KIND_TIME
            ? SQL("%s::%s + interval '%u days'", sql_text(subject, attribute->max), attribute->type, number)
            : SQL("left(md5('%u'), %ld)%s", number, old ? g_utf8_strlen(old, -1) : 1,
                  attribute->kind == KIND_TEXT ? "" : "::uuid");
    return mutation_set(subject, mutation, attribute, expression);
}

/* A column that neither version reads is the best one to change. */
static void copy_row(Subject *subject, Mutation *mutation, const GPtrArray *kept, guint number)
{
    json_array_append_new(mutation->rows, json_copy(json_array_get(mutation->rows, 0)));
    EACH (GPtrArray, key, mutation->table->unique) {
        gboolean fresh = FALSE;
        for (gboolean used = FALSE; used <= TRUE; used++)
            for (guint i = key->len; i-- > 0 && !fresh;) {
                const Attribute *attribute = key->pdata[i];
                fresh = attribute->used == used && !(kept && list_has(kept, attribute)) &&
                        make_fresh(subject, mutation, attribute, number);
            }
    }
}

void mutation_copy_row(Subject *subject, Mutation *mutation, const GPtrArray *kept)
{
    copy_row(subject, mutation, kept,
             (guint)(json_array_size(mutation->rows) + 1) * subject->slots + mutation->slot);
}

json_t *row_copy(Subject *subject, Table *table, const Row *row, guint number)
{
    Mutation holder = {
        .table = table, .row = row, .rows = arena_json(subject->arena, json_pack("[O]", row->values))};
    copy_row(subject, &holder, NULL, number);
    return last_row(&holder);
}

gboolean table_takes_copies(const Subject *subject, const Table *table)
{
    EACH (GPtrArray, key, table->unique)
        EACH (Attribute, attribute, key)
            EACH (Link, link, subject->links)
                if (list_has(link->columns[0], attribute) || list_has(link->columns[1], attribute))
                    return FALSE;
    return TRUE;
}

json_t *mutation_copies(Subject *subject, const Mutation *mutation, gboolean unchanged)
{
    const GPtrArray *rows = mutation->table->rows;
    json_t *copies = arena_json(subject->arena, json_array());
    guint serial = mutation->serial;
    guint count = mutation->suits_any_row ? MOST_COPIES - serial % 3
                                          : 1 + serial % (mutation->is_added ? 3 : MOST_COPIES);
    for (guint i = 0; i < count; i++) {
        Mutation one = *mutation;
        one.row =
            i && mutation->suits_any_row ? rows->pdata[(mutation->slot + i) % rows->len] : mutation->row;
        json_t *values = json_copy(one.row->values);
        GPtrArray *kept = arena_list(subject->arena);
        EACH (Attribute, attribute, mutation->table->used)
            if (!unchanged && g_strcmp0(row_value(mutation->row, attribute),
                                        json_text(last_row(mutation), attribute->name)) != 0) {
                json_object_set(values, attribute->name,
                                json_object_get(last_row(mutation), attribute->name));
                list_add(kept, attribute);
            }
        one.rows = arena_json(subject->arena, json_pack("[o]", values));
        copy_row(subject, &one, kept, 1 + serial * MOST_COPIES + i);
        json_array_append(copies, last_row(&one));
    }
    return copies;
}

static void plan_null(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    Mutation *mutation =
        attribute->nullable ? mutation_begin(planner, CHANGE_NULL, attribute->table, attribute) : NULL;
    /* A domain may forbid it. */
    if (!mutation || !subject_value(subject, SQL("SELECT NULL::%s IS NULL", attribute->target_type)))
        return;
    json_object_set_new(last_row(mutation), attribute->name, json_null());
    mutation->words = value_words(subject, attribute, NULL);
    mutation->hint =
        "treat NULL as the current version does. pandas leaves a NULL key out of a groupby, where SQL "
        "keeps it: add WHERE ... IS NOT NULL. COUNT(column) skips a NULL, and ELSE takes it.";
    mutation->is_kind = TRUE;
    mutation->cause = attribute->table;
    /* A NULL in the list of a NOT IN shows only on a row that is not in that list. */
    if (attribute->excludes)
        mutation->removed =
            SQL("%s = %s", attribute->sql, sql_text(subject, row_value(mutation->row, attribute)));
    mutation->serial = planner->mutations->len;
    if (table_takes_copies(subject, attribute->table))
        mutation->copies = mutation_copies(subject, mutation, FALSE);
    ADD_GUARD(mutation, SQL("%s is never NULL", attribute->sql), SQL("%s IS NULL", attribute->sql));
    list_add(planner->mutations, mutation);
}

/* pandas joins a NULL to a NULL, and SQL does not. */
static void plan_null_partners(Planner *planner, const Link *link)
{
    Subject *subject = planner->subject;
    int smaller = link->tables[1]->size <= link->tables[0]->size;
    EACH (Attribute, attribute, link->columns[smaller]) {
        Attribute *other = link->columns[!smaller]->pdata[attribute_index];
        Mutation *mutation =
            attribute->nullable && other->nullable && !other->frozen && attribute->table != other->table
                ? mutation_begin(planner, CHANGE_PAIR, attribute->table, attribute)
                : NULL;
        const Row *partner = mutation ? other->table->slots[mutation->slot]->pdata[0] : NULL;
        if (!partner)
            continue;
        mutation->with =
            ARENA_NEW(subject->arena, Mutation, .change = CHANGE_PAIR, .table = other->table, .row = partner,
                      .rows = arena_json(subject->arena, json_pack("[o]", json_copy(partner->values))));
        json_object_set_new(last_row(mutation), attribute->name, json_null());
        json_object_set_new(last_row(mutation->with), other->name, json_null());
        mutation->words = SQL("%s is NULL in a row of %s, and so is %s in its partner in %s", attribute->sql,
                              attribute->table->label, other->sql, other->table->label);
        mutation->hint = "join as the current version does. pandas' merge pairs two NULL keys, as IS NOT "
                         "DISTINCT FROM does, and = does not.";
        mutation->cause = attribute->table;
        guard_never(subject, mutation, "NULL", "IS NULL");
        list_add(planner->mutations, mutation);
    }
}

/* A row on `side` loses its partners. */
static void plan_orphan(Planner *planner, const Link *link, int side)
{
    Subject *subject = planner->subject;
    Table *table = link->tables[side], *other = link->tables[!side];
    Mutation *mutation = mutation_begin(planner, CHANGE_ABSENCE, table, link->columns[side]->pdata[0]);
    if (!mutation)
        return;
    GPtrArray *values = arena_list(subject->arena);
    EACH (Attribute, attribute, link->columns[side])
        list_add(values, sql_text(subject, row_value(mutation->row, attribute)));
    const char *key = sql_columns(subject, link->columns[side], NULL);
    mutation->removed = SQL("(%s) = (%s)", sql_columns(subject, link->columns[!side], NULL),
                            arena_join(subject->arena, ", ", values));
    mutation->table = other;
    mutation->attribute = NULL;
    mutation->row = NULL;
    mutation->words = SQL("a row of %s has no partner in %s, which has no row with %s", table->label,
                          other->label, mutation->removed);
    mutation->hint = JOIN_HINT;
    ADD_GUARD(mutation,
              SQL("each %s of %s has a partner in %s", link->columns[side]->len > 1 ? SQL("(%s)", key) : key,
                  table->label, other->label),
              .whole = SQL("SELECT %s FROM %s WHERE (%s) IS NOT NULL AND NOT %s", key, table->label, key,
                           link_has_partner(subject, link, side, NULL)));
    list_add(planner->mutations, mutation);
}

static void guard_unique(Subject *subject, Mutation *mutation, const GPtrArray *key)
{
    const char *columns = sql_columns(subject, key, NULL);
    if (key->len)
        ADD_GUARD(mutation, SQL("no two rows have the same %s", columns), SQL("(%s) IS NOT NULL", columns),
                  SQL("%s, count(*)", columns), SQL("GROUP BY %s HAVING count(*) > 1", columns));
}

static void guard_determined(Subject *subject, Mutation *mutation, const char *key)
{
    const char *column = mutation->attribute->sql;
    ADD_GUARD(mutation, SQL("rows with the same %s have the same %s", key, column),
              SQL("(%s) IS NOT NULL", key), key,
              SQL("GROUP BY %s HAVING count(DISTINCT %s) > 1", key, column));
}

static void plan_repeat(Planner *planner, Table *table)
{
    Subject *subject = planner->subject;
    Mutation *mutation = mutation_begin(planner, CHANGE_REPEAT, table, NULL);
    if (!mutation)
        return;
    mutation_copy_row(subject, mutation, NULL);
    mutation->words = SQL("a row of %s comes twice", table->label);
    mutation->hint = REPEAT_HINT;
    EACH (GPtrArray, key, table->keys)
        guard_unique(subject, mutation, key);
    guard_unique(subject, mutation, table->used);
    list_add(planner->mutations, mutation);
}

const char *mutation_other_value(Subject *subject, Mutation *mutation)
{
    const GPtrArray *rows = mutation->table->rows;
    for (guint i = 0; i < rows->len; i++) {
        mutation->source = rows->pdata[(mutation->slot + i) % rows->len];
        const char *value = row_value(mutation->source, mutation->attribute);
        if (value && !g_str_equal(value, row_value(mutation->row, mutation->attribute)))
            return SQL("%s::%s", sql_text(subject, value), mutation->attribute->type);
    }
    return NULL;
}

/* Shows a rewrite that takes one column to follow from others. */
static void plan_twin(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    Table *table = attribute->table;
    Mutation *mutation = table->used->len > 1 ? mutation_begin(planner, CHANGE_TWIN, table, attribute) : NULL;
    const char *value = mutation ? mutation_other_value(subject, mutation) : NULL;
    if (!value)
        return;
    mutation_copy_row(subject, mutation, table->used);
    if (!mutation_set(subject, mutation, attribute, value))
        return;
    mutation->words = SQL("two rows of %s differ only in %s", table->label, attribute->sql);
    mutation->hint =
        SQL("read %s, and group by it, wherever the current version does. No constraint ties it to the "
            "other columns.",
            attribute->sql);
    EACH (GPtrArray, key, table->keys)
        if (!list_has(key, attribute))
            guard_determined(subject, mutation, sql_columns(subject, key, NULL));
    GPtrArray *others = arena_list(subject->arena);
    EACH (Attribute, other, table->used)
        if (other != attribute && other->kind != KIND_OTHER) {
            guard_determined(subject, mutation, other->sql);
            list_add(others, other);
        }
    if (others->len > 1)
        guard_determined(subject, mutation, sql_columns(subject, others, NULL));
    list_add(planner->mutations, mutation);
}

/* Shows a rewrite that groups by a key where the current version groups by its name, or the other way. */
static void plan_shared_name(Planner *planner, Attribute *attribute)
{
    Subject *subject = planner->subject;
    gboolean is_lookup = attribute->table != subject->tables->pdata[0];
    Mutation *mutation = is_lookup && attribute->kind == KIND_TEXT
                             ? mutation_begin(planner, CHANGE_REPEAT, attribute->table, attribute)
                             : NULL;
    const char *value = mutation ? mutation_other_value(subject, mutation) : NULL;
    if (!value || !mutation_set(subject, mutation, attribute, value))
        return;
    mutation->words = SQL("two rows of %s have the same %s", attribute->table->label, attribute->sql);
    mutation->hint =
        "group by the columns that the current version groups by: a name need not be as unique as its key.";
    GPtrArray *key = arena_list(subject->arena);
    list_add(key, attribute);
    guard_unique(subject, mutation, key);
    list_add(planner->mutations, mutation);
}

/* A new value in the smaller table's side of a join only takes a partner away, and that has its own change.
 */
static gboolean is_looked_up(const Subject *subject, const Attribute *attribute)
{
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++)
            if (list_has(link->columns[side], attribute) &&
                link->tables[side]->size < link->tables[!side]->size)
                return TRUE;
    return FALSE;
}

static int by_change(gconstpointer a, gconstpointer b)
{
    const Mutation *one = *(Mutation *const *)a, *other = *(Mutation *const *)b;
    return one->change == other->change ? one->optional - other->optional
                                        : (int)one->change - (int)other->change;
}

GPtrArray *mutations_plan(Subject *subject, gboolean whole)
{
    Planner planner = {subject, arena_list(subject->arena), 0};
    EACH (Table, table, subject->tables)
        EACH (Attribute, attribute, table->used)
            plan_null(&planner, attribute);
    EACH (Link, link, subject->links) {
        int larger = link->tables[1]->size > link->tables[0]->size;
        plan_orphan(&planner, link, larger);
        plan_orphan(&planner, link, !larger);
        if (subject->script_joins)
            plan_null_partners(&planner, link);
    }
    EACH (Table, table, subject->tables) {
        plan_repeat(&planner, table);
        EACH (Attribute, attribute, table->used) {
            if (is_looked_up(subject, attribute))
                continue;
            plan_shared_name(&planner, attribute);
            plan_twin(&planner, attribute);
        }
    }
    EACH (Table, table, subject->tables) {
        if (table_index == 0 || !subject->links->len) {
            plan_gaps(&planner, table, whole);
            plan_new_year(&planner, table);
        }
        plan_empty_groups(&planner, table);
        plan_thresholds(&planner, table);
        EACH (Attribute, attribute, table->used)
            if (!is_looked_up(subject, attribute))
                plan_values(&planner, attribute);
    }
    plan_ties(&planner);
    g_ptr_array_sort(planner.mutations, by_change);
    return planner.mutations;
}
