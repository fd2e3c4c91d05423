#include "stages/refute/mix.h"

enum {
    MOST_WORDS = 6 /* changes that mix_words() names */
};

Mix mix_new(Subject *subject)
{
    return (Mix){arena_list(subject->arena), arena_list(subject->arena), arena_list(subject->arena)};
}

json_t *mix_values(Subject *subject, const Mix *mix, const MixRow *row)
{
    json_t *values = arena_json(subject->arena, json_copy(row->values));
    GPtrArray *numbered = arena_list(subject->arena);
    g_ptr_array_extend(numbered, mix->numbered, NULL, NULL);
    EACH (MixChange, change, mix->changes) {
        if (change->row == row && change->attribute)
            json_object_set_new(values, change->attribute->name,
                                change->value ? json_from_text(change->value) : json_null());
        else if (change->row == row)
            json_object_set_new(values, SCENE_TIMES, json_integer(change->times));
        if (change->row == row && change->like)
            g_ptr_array_remove(numbered, change->attribute);
    }
    EACH (Attribute, attribute, numbered)
        if (attribute->table == row->table && json_text(values, attribute->name))
            json_put_text(values, attribute->name,
                          SQL("%s%03u", json_text(values, attribute->name), row->cluster));
    return values;
}

static gboolean has_numbered(const Mix *mix, const GPtrArray *attributes)
{
    EACH (Attribute, attribute, attributes)
        if (list_has(mix->numbered, attribute))
            return TRUE;
    return FALSE;
}

/* Whether two clusters that drew the same real row each get one, with keys of its own. */
static gboolean is_kept_apart(const Mix *mix, const Table *table)
{
    EACH (GPtrArray, key, table->unique)
        if (!has_numbered(mix, key))
            return FALSE;
    return has_numbered(mix, table->used);
}

Scene mix_scene(Subject *subject, const Mix *mix)
{
    json_t *given = arena_json(subject->arena, json_object());
    EACH (Table, table, subject->tables) {
        json_t *rows = json_array();
        json_object_set_new(given, table->label, rows);
        GPtrArray *seen = arena_list(subject->arena);
        gboolean apart = is_kept_apart(mix, table);
        EACH (MixRow, row, mix->rows) {
            if (row->table != table || (!apart && !row->is_copy && list_has(seen, row->real)))
                continue;
            list_add(seen, row->is_copy ? NULL : row->real);
            json_array_append(rows, mix_values(subject, mix, row));
        }
    }
    return (Scene){.base = BASE_GIVEN, .given = given};
}

const char *mix_words(Subject *subject, const Mix *mix)
{
    GPtrArray *words = arena_list(subject->arena);
    EACH (MixRow, row, mix->rows)
        if (row->is_copy)
            list_add_text_once(words, SQL("a row of %s has a copy", row->table->label));
    EACH (MixChange, change, mix->changes)
        if (words->len < MOST_WORDS)
            list_add_text_once(
                words, change->attribute
                           ? value_words(subject, change->attribute, change->value)
                           : SQL("a row of %s comes %u times", change->row->table->label, change->times));
    return words->len ? arena_join(subject->arena, ", and ", words) : "the tables hold only a few rows";
}

static guint count_equal(const Table *table, const json_t *one, const json_t *other)
{
    guint count = 0;
    EACH (Attribute, attribute, table->attributes)
        count += g_strcmp0(json_text(one, attribute->name), json_text(other, attribute->name)) == 0;
    return count;
}

static const Mutation *mutation_giving(const Scene *scene, const Attribute *attribute, const char *value)
{
    for (guint i = 0; i < scene->count; i++) {
        const Mutation *mutation = scene->mutations[i];
        if (mutation->attribute == attribute && mutation->guards->len &&
            g_strcmp0(mutation_value(mutation), value) == 0)
            return mutation;
    }
    return NULL;
}

/* Takes a scene's row for a changed one of the sample, and adds it to each cluster that the real one is in.
 */
static void add_traced(Subject *subject, Mix *mix, const Scene *scene, Table *table, json_t *values)
{
    const Row *real = table->rows->pdata[0];
    EACH (Row, row, table->rows)
        if (count_equal(table, row->values, values) > count_equal(table, real->values, values))
            real = row;
    gboolean is_copy = FALSE;
    EACH (MixRow, row, mix->rows)
        is_copy |= row->real == real;
    json_t *base = arena_json(subject->arena, json_copy(values));
    EACH (Attribute, attribute, table->used)
        if (!is_copy || !attribute->constrained)
            json_object_set(base, attribute->name, json_object_get(real->values, attribute->name));
    for (guint slot = 0; slot < subject->slots; slot++) {
        if (!list_has(table->slots[slot], real))
            continue;
        MixRow *row = ARENA_NEW(subject->arena, MixRow, table, real, base, slot, is_copy);
        list_add(mix->rows, row);
        EACH (Attribute, attribute, table->used) {
            const char *value = json_text(values, attribute->name);
            if (g_strcmp0(json_text(base, attribute->name), value) != 0)
                list_add(mix->changes, ARENA_NEW(subject->arena, MixChange, row, attribute, value,
                                                 mutation_giving(scene, attribute, value), 0));
        }
        if (is_copy)
            return;
    }
}

Mix mix_of_scene(Subject *subject, const Scene *scene)
{
    Mix mix = mix_new(subject);
    EACH (Table, table, subject->tables) {
        g_autofree char *sql =
            scene_sql(subject, scene,
                      SQL("SELECT %s FROM %s", sql_columns(subject, table->attributes, NULL), table->label));
        g_autoptr(PGresult) rows = sql ? subject_ask(subject, sql) : NULL;
        for (int i = 0; rows && i < PQntuples(rows); i++)
            add_traced(subject, &mix, scene, table,
                       arena_json(subject->arena, table_values(table, rows, i, 0)));
    }
    return mix;
}
