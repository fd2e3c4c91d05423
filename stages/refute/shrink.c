#include "stages/refute/shrink.h"

static void note(Hunt *hunt, GPtrArray *scenes, Scene scene)
{
    list_add(scenes, arena_take(hunt->subject->arena, g_memdup2(&scene, sizeof scene)));
}

/* Takes the smaller mix if it shows the same difference. Fewer rows may show another instead: one that has a
 * guard already, or a script that fails for want of rows. */
static gboolean try_smaller(Hunt *hunt, Shrunk *shrunk, Mix mix)
{
    Scene scene = mix_scene(hunt->subject, &mix);
    if (json_equal(scene.given, shrunk->scene.given)) {
        shrunk->mix = mix;
        return TRUE;
    }
    EACH (Scene, agreeing, shrunk->agreeing)
        if (json_equal(scene.given, agreeing->given))
            return FALSE;
    if (is_over(hunt) || trips_a_guard(hunt, &scene))
        return FALSE;
    Pair pair = try_scene(hunt, &scene, FALSE);
    if (pair.result == PAIR_SAME)
        note(hunt, shrunk->agreeing, scene);
    if (pair.result != PAIR_DIFFERENT || (shrunk->pair.output && !pair.output))
        return FALSE;
    note(hunt, shrunk->differing, scene);
    *shrunk = (Shrunk){mix, scene, pair, shrunk->differing, shrunk->agreeing};
    return TRUE;
}

/* Each part is a list of rows or of changes that go together. */
static Mix mix_without(Subject *subject, const Mix *mix, GPtrArray *const *parts, guint count)
{
    Mix rest = {arena_list(subject->arena), arena_list(subject->arena), mix->numbered};
    g_ptr_array_extend(rest.rows, mix->rows, NULL, NULL);
    for (guint i = 0; i < count; i++)
        EACH (void, member, parts[i])
            g_ptr_array_remove(rest.rows, member);
    EACH (MixChange, change, mix->changes) {
        gboolean kept = list_has(rest.rows, change->row);
        for (guint i = 0; i < count; i++)
            kept &= !list_has(parts[i], change);
        list_add(rest.changes, kept ? change : NULL);
    }
    return rest;
}

/* Drops all that it can, by halves, and the later ones first. `needed` says that they cannot all go. Returns
 * whether they all went. */
static gboolean drop(Hunt *hunt, Shrunk *shrunk, GPtrArray *const *parts, guint count, gboolean needed)
{
    if (!count ||
        (!needed && try_smaller(hunt, shrunk, mix_without(hunt->subject, &shrunk->mix, parts, count))))
        return TRUE;
    if (count > 1)
        drop(hunt, shrunk, parts, count / 2, drop(hunt, shrunk, parts + count / 2, count - count / 2, FALSE));
    return FALSE;
}

static GPtrArray *add_part(Subject *subject, GPtrArray *parts, gconstpointer member)
{
    GPtrArray *part = arena_list(subject->arena);
    list_add(part, member);
    list_add(parts, part);
    return part;
}

/* How many of a cluster's texts the difference quotes, as it does the label of a bar that is too long. */
static guint count_quoted(Subject *subject, const Shrunk *shrunk, const GPtrArray *cluster)
{
    guint count = 0;
    EACH (MixRow, row, cluster) {
        const json_t *values = mix_values(subject, &shrunk->mix, row);
        EACH (Attribute, attribute, row->table->used) {
            const char *text = json_text(values, attribute->name);
            count += attribute->kind == KIND_TEXT && text && *text && strstr(shrunk->pair.lines, text);
        }
    }
    return count;
}

static void drop_clusters(Hunt *hunt, Shrunk *shrunk)
{
    Subject *subject = hunt->subject;
    GPtrArray *clusters = arena_list(subject->arena);
    EACH (MixRow, row, shrunk->mix.rows) {
        GPtrArray *own = NULL;
        EACH (GPtrArray, cluster, clusters)
            own = ((const MixRow *)cluster->pdata[0])->cluster == row->cluster ? cluster : own;
        list_add(own ? own : add_part(subject, clusters, NULL), row);
    }
    if (!clusters->len)
        return;
    guint likeliest = 0, most = 0;
    EACH (GPtrArray, cluster, clusters) {
        guint quoted = count_quoted(subject, shrunk, cluster) * 100 / cluster->len;
        likeliest = quoted > most ? cluster_index : likeliest;
        most = MAX(most, quoted);
    }
    g_ptr_array_insert(clusters, 0, g_ptr_array_steal_index(clusters, likeliest));
    GPtrArray *const *parts = (GPtrArray *const *)clusters->pdata;
    if (!most || !try_smaller(hunt, shrunk, mix_without(subject, &shrunk->mix, parts + 1, clusters->len - 1)))
        drop(hunt, shrunk, parts, clusters->len, TRUE);
}

static gboolean are_partners(const Subject *subject, const MixRow *one, const MixRow *other)
{
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++) {
            gboolean match = link->tables[side] == one->table && link->tables[!side] == other->table;
            EACH (Attribute, attribute, link->columns[side])
                match = match &&
                        g_strcmp0(row_value(one->real, attribute),
                                  row_value(other->real, link->columns[!side]->pdata[attribute_index])) == 0;
            if (match)
                return TRUE;
        }
    return FALSE;
}

/* Rows that lose their partners are a cause of their own, so the largest table's rows go first. Then those go
 * that no row joins to any more, and last the spare partners. */
static void drop_rows(Hunt *hunt, Shrunk *shrunk)
{
    Subject *subject = hunt->subject;
    GPtrArray *first = arena_list(subject->arena), *rest = arena_list(subject->arena);
    EACH (MixRow, row, shrunk->mix.rows)
        if (row->table == subject->tables->pdata[0])
            add_part(subject, first, row);
    drop(hunt, shrunk, (GPtrArray *const *)first->pdata, first->len, TRUE);
    GPtrArray *joined = arena_list(subject->arena), *unjoined = add_part(subject, rest, NULL);
    EACH (MixRow, row, shrunk->mix.rows)
        list_add(joined, row->table == subject->tables->pdata[0] ? row : NULL);
    GPtrArray *spare = arena_list(subject->arena);
    EACH (MixRow, row, joined)
        EACH (Table, table, subject->tables) {
            GPtrArray *partners = arena_list(subject->arena);
            EACH (MixRow, other, shrunk->mix.rows)
                if (other->table == table && !list_has(joined, other) && are_partners(subject, row, other))
                    list_add(partners, other);
            g_ptr_array_extend(joined, partners, NULL, NULL);
            EACH (MixRow, other, partners)
                if (partners->len > 1)
                    add_part(subject, spare, other);
        }
    EACH (MixRow, row, shrunk->mix.rows)
        list_add(unjoined, list_has(joined, row) ? NULL : row);
    drop(hunt, shrunk, (GPtrArray *const *)rest->pdata, 1, FALSE);
    drop(hunt, shrunk, (GPtrArray *const *)spare->pdata, spare->len, TRUE);
}

static void drop_changes(Hunt *hunt, Shrunk *shrunk)
{
    GPtrArray *changes = arena_list(hunt->subject->arena);
    EACH (MixChange, change, shrunk->mix.changes)
        add_part(hunt->subject, changes, change);
    drop(hunt, shrunk, (GPtrArray *const *)changes->pdata, changes->len, FALSE);
}

/* A value that is special by chance would be blamed for the difference. */
static void make_ordinary(Hunt *hunt, Shrunk *shrunk)
{
    for (guint i = 0; i < shrunk->mix.changes->len && !is_over(hunt); i++) {
        const MixChange *change = shrunk->mix.changes->pdata[i];
        MixChange *plain =
            ARENA_NEW(hunt->subject->arena, MixChange, .row = change->row, .attribute = change->attribute);
        plain->value = change->like ? ordinary_value(hunt, change->like, &plain->like) : NULL;
        Mix mix = mix_without(hunt->subject, &shrunk->mix, NULL, 0);
        mix.changes->pdata[i] = plain;
        if (plain->value)
            try_smaller(hunt, shrunk, mix);
    }
}

/* Whether the difference needs a group, or a table, to have nothing else tells most guards apart. */
static void try_among_sample(Hunt *hunt, Shrunk *shrunk)
{
    Subject *subject = hunt->subject;
    Mix grown = mix_without(subject, &shrunk->mix, NULL, 0);
    EACH (Table, table, subject->tables)
        EACH (Row, real, table->rows)
            list_add(grown.rows, ARENA_NEW(subject->arena, MixRow, table, real, real->values, 0, FALSE));
    Scene scene = mix_scene(subject, &grown);
    PairResult result = is_over(hunt) ? PAIR_UNUSABLE : try_scene(hunt, &scene, FALSE).result;
    if (result != PAIR_UNUSABLE)
        note(hunt, result == PAIR_SAME ? shrunk->agreeing : shrunk->differing, scene);
}

Shrunk mix_shrink(Hunt *hunt, Mix mix, Pair pair)
{
    Subject *subject = hunt->subject;
    Shrunk shrunk = {mix, mix_scene(subject, &mix), pair, arena_list(subject->arena),
                     arena_list(subject->arena)};
    note(hunt, shrunk.differing, shrunk.scene);
    drop_clusters(hunt, &shrunk);
    try_smaller(hunt, &shrunk, (Mix){shrunk.mix.rows, shrunk.mix.changes, arena_list(subject->arena)});
    drop_rows(hunt, &shrunk);
    drop_changes(hunt, &shrunk);
    make_ordinary(hunt, &shrunk);
    try_among_sample(hunt, &shrunk);
    return shrunk;
}
