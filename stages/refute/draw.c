/* Draws a mix by chance. */
#include "stages/refute/mix.h"

enum {
    MOST_REPEATS = 10000 /* rows, after which a mix's further clusters get none */
};

/* What draws one cluster. */
typedef struct {
    Subject *subject;
    GRand *random;
    Mix *mix;
    const GPtrArray *singles;
    GPtrArray *rows; /* the cluster's */
} Draw;

static guint below(const Draw *draw, guint end)
{
    return (guint)g_rand_int_range(draw->random, 0, (gint32)end);
}

static gboolean chance(const Draw *draw, double share)
{
    return g_rand_double(draw->random) < share;
}

static gpointer any_of(const Draw *draw, const GPtrArray *list)
{
    return list->len ? list->pdata[below(draw, list->len)] : NULL;
}

static gboolean is_joined_on(const Subject *subject, const Attribute *attribute)
{
    EACH (Link, link, subject->links)
        if (list_has(link->columns[0], attribute) || list_has(link->columns[1], attribute))
            return TRUE;
    return FALSE;
}

/* A value that a version tests for must stay as it is. */
static gboolean takes_a_number(const Attribute *attribute)
{
    EACH (Row, row, attribute->table->rows)
        EACH (char, constant, attribute->constants)
            if (g_strcmp0(row_value(row, attribute), constant) == 0)
                return FALSE;
    return g_str_equal(attribute->type, attribute->target_type) && !attribute->frozen &&
           (g_str_equal(attribute->type, "text") || g_str_equal(attribute->type, "character varying"));
}

/* Both sides of a join take the number, or neither does. */
static void choose_numbered(const Subject *subject, GPtrArray *numbered)
{
    EACH (Table, table, subject->tables)
        EACH (Attribute, attribute, table->used)
            list_add(numbered, takes_a_number(attribute) ? attribute : NULL);
    for (guint before = G_MAXUINT; before != numbered->len;) {
        before = numbered->len;
        EACH (Link, link, subject->links)
            for (int side = 0; side < 2; side++)
                EACH (Attribute, attribute, link->columns[side])
                    if (!list_has(numbered, link->columns[!side]->pdata[attribute_index]))
                        g_ptr_array_remove(numbered, attribute);
    }
}

/* A second partner would hide what is done to the first, so half of all clusters have none. */
static void add_slot(const Draw *draw, guint cluster, guint slot)
{
    gboolean all = chance(draw, 0.5);
    EACH (Table, table, draw->subject->tables)
        EACH (Row, real, table->slots[slot]) {
            gboolean wanted = all || !real_index || !table_takes_copies(draw->subject, table);
            EACH (MixRow, row, draw->rows)
                wanted &= row->real != real;
            if (wanted)
                list_add(draw->rows,
                         ARENA_NEW(draw->subject->arena, MixRow, table, real, real->values, cluster, FALSE));
        }
}

/* Most mistakes are about the values that are tested or summed. A change to a key mostly just moves the row,
 * or drops it from a join. `table` may be NULL. */
static Attribute *draw_attribute(const Draw *draw, const Table *table)
{
    GPtrArray *lots = arena_list(draw->subject->arena);
    EACH (Table, other, draw->subject->tables)
        EACH (Attribute, attribute, other->used) {
            gboolean is_key = attribute->kind == KIND_TEXT || is_calendar_part(attribute);
            guint count = is_joined_on(draw->subject, attribute) ? 1 : is_key ? 3 : 6;
            count += attribute->constants->len ? 4 : 0;
            while (count-- && (!table || other == table) && !attribute->frozen && !attribute->constrained)
                list_add(lots, attribute);
        }
    return any_of(draw, lots);
}

/* A little way from a real value, or about as far as one of the versions' numbers: the next day, a gap that
 * is nearly twelve hours. NULL where the column cannot take it. */
static const char *draw_near(const Draw *draw, const Attribute *attribute, const char *value)
{
    static const char *const UNITS[] = {"1 day", "1 day", "1 hour", "1 hour", "1 minute"};
    Subject *subject = draw->subject;
    const char *size = chance(draw, 0.6) ? any_of(draw, subject->group_sizes) : NULL;
    double step = size ? g_ascii_strtod(size, NULL) : 1 + below(draw, 2);
    gboolean is_time = attribute->kind == KIND_TIME;
    if (!is_time && (attribute->kind != KIND_NUMBER ||
                     !value_is_plausible(attribute, g_ascii_strtod(value, NULL) + step)))
        return NULL;
    const char *offset =
        is_time ? SQL("%s * interval '%s'", sql_number_text(subject, step + 0.25 * below(draw, 3) - 0.25),
                      UNITS[below(draw, G_N_ELEMENTS(UNITS))])
                : sql_number_text(subject, step);
    return subject_value(subject, SQL("SELECT (%s::%s + %s)::%s::%s", sql_text(subject, value),
                                      attribute->type, offset, attribute->target_type, attribute->type));
}

/* A NULL, a constant, another planned value, one from the same cluster or near it, or one from any real row.
 * The change has no `attribute` where there is none of the sort that was drawn. */
static MixChange draw_value(const Draw *draw, Attribute *attribute)
{
    guint sort = below(draw, 10);
    if (sort == 6 && attribute->kind != KIND_NUMBER)
        sort = 9;
    GPtrArray *choices = arena_list(draw->subject->arena);
    EACH (Mutation, single, draw->singles)
        if (single->attribute == attribute && single->change != CHANGE_PAIR && sort < 7 &&
            (sort < 3   ? single->change == CHANGE_NULL
             : sort < 5 ? single->change != CHANGE_NULL && mutation_is_named(single)
                        : single->change != CHANGE_NULL))
            list_add(choices, single);
    const Mutation *like = any_of(draw, choices);
    if (like)
        return (MixChange){.attribute = attribute, .value = mutation_value(like), .like = like};
    EACH (MixRow, row, draw->rows)
        list_add(choices, row->table == attribute->table && sort % 2 ? row->real : NULL);
    const char *own = choices->len ? row_value(choices->pdata[0], attribute) : NULL;
    const char *near =
        own && !attribute->checked && chance(draw, 0.6) ? draw_near(draw, attribute, own) : NULL;
    if (near)
        return (MixChange){.attribute = attribute, .value = near};
    const Row *row = any_of(draw, choices->len > 1 ? choices : attribute->table->rows);
    const char *value = row ? row_value(row, attribute) : NULL;
    return (MixChange){.attribute = value ? attribute : NULL, .value = value};
}

static void add_change(const Draw *draw, const MixRow *row, MixChange change)
{
    change.row = row;
    if (change.times || (change.attribute && change.attribute->table == row->table &&
                         g_strcmp0(change.value, json_text(row->values, change.attribute->name)) != 0))
        list_add(draw->mix->changes, arena_take(draw->subject->arena, g_memdup2(&change, sizeof change)));
}

/* NULL where the table's keys allow no copy. */
static MixRow *copy_of(const Draw *draw, const MixRow *row)
{
    Subject *subject = draw->subject;
    if (!table_takes_copies(subject, row->table))
        return NULL;
    json_t *values = row_copy(subject, row->table, row->real, 1 + draw->mix->rows->len + draw->rows->len);
    MixRow *copy = ARENA_NEW(subject->arena, MixRow, row->table, row->real, values, row->cluster, TRUE);
    list_add(draw->rows, copy);
    return copy;
}

/* The cluster's first row and a copy take what sets apart the two rows of a planned pair. */
static void add_pair(const Draw *draw)
{
    const MixRow *row = draw->rows->pdata[0];
    GPtrArray *pairs = arena_list(draw->subject->arena);
    EACH (Mutation, single, draw->singles)
        list_add(pairs, single->change == CHANGE_PAIR && single->table == row->table ? single : NULL);
    const Mutation *pair = any_of(draw, pairs);
    const MixRow *copy = pair ? copy_of(draw, row) : NULL;
    if (!copy)
        return;
    EACH (Attribute, attribute, row->table->used) {
        const char *one = json_text(json_array_get(pair->rows, 0), attribute->name),
                   *other = json_text(json_array_get(pair->rows, 1), attribute->name);
        if (g_strcmp0(one, other) == 0 || attribute->constrained)
            continue;
        add_change(draw, row, (MixChange){.attribute = attribute, .value = one, .like = pair});
        add_change(draw, copy, (MixChange){.attribute = attribute, .value = other, .like = pair});
    }
}

/* A copy is in the same groups as its row, but for a column or two. */
static void add_copy(const Draw *draw)
{
    const MixRow *row = chance(draw, 0.5) ? draw->rows->pdata[0] : any_of(draw, draw->rows);
    const MixRow *copy = copy_of(draw, row);
    if (!copy)
        return;
    for (guint count = 1 + below(draw, 2); count > 0; count--) {
        Attribute *attribute = draw_attribute(draw, row->table);
        if (attribute)
            add_change(draw, copy, draw_value(draw, attribute));
    }
}

/* Rows that come several times are alike in all columns, which stands for rows that differ only in a key that
 * nothing reads. */
static gboolean may_repeat(const Table *table)
{
    EACH (GPtrArray, key, table->unique) {
        gboolean has_unused = FALSE;
        EACH (Attribute, attribute, key)
            has_unused |= !attribute->used;
        if (!has_unused)
            return FALSE;
    }
    return TRUE;
}

/* Small counts make round shares, such as 4 in 5. Large ones are near those that a group must reach. */
static void add_repeats(const Draw *draw, MixShape shape)
{
    const Table *table = draw->subject->tables->pdata[0];
    const char *size =
        chance(draw, shape.shares ? 0.3 : 0.6) ? any_of(draw, draw->subject->group_sizes) : NULL;
    guint least = size ? (guint)g_ascii_strtoull(size, NULL, 10) : 0;
    guint rows = 0;
    EACH (MixChange, change, draw->mix->changes)
        rows += change->times;
    if (rows > MOST_REPEATS || !may_repeat(table) || (!size && !shape.shares && chance(draw, 0.6)))
        return;
    EACH (MixRow, row, draw->rows) {
        guint times = size && (!row_index || chance(draw, 0.3))
                          ? least - 1 + below(draw, 3)
                          : 1 + below(draw, shape.shares && chance(draw, 0.5) ? 9 : 4);
        if (row->table == table && times > 1)
            add_change(draw, row, (MixChange){.times = times});
    }
}

static void draw_cluster(const Draw *draw, MixShape shape, guint cluster, guint slot)
{
    add_slot(draw, cluster, slot);
    if (chance(draw, 0.3))
        add_slot(draw, cluster, below(draw, draw->subject->slots));
    if (!draw->rows->len)
        return;
    if (shape.shares)
        add_copy(draw);
    while (shape.copies && chance(draw, 0.45))
        add_copy(draw);
    for (guint i = 0; i < 2 * shape.changes; i++) {
        Attribute *attribute = chance(draw, 0.5) ? draw_attribute(draw, NULL) : NULL;
        MixChange change = attribute ? draw_value(draw, attribute) : (MixChange){0};
        /* An odd text in two rows would be blamed for their being equal. */
        gboolean is_odd =
            change.value && change.like && attribute->kind == KIND_TEXT && !mutation_is_named(change.like);
        gboolean in_all = !is_odd && chance(draw, 0.6), first = TRUE;
        EACH (MixRow, row, draw->rows)
            if (attribute && row->table == attribute->table &&
                (in_all || (is_odd ? first : chance(draw, 0.6)))) {
                add_change(draw, row, change);
                first = FALSE;
            }
    }
    if (shape.copies && !shape.shares && chance(draw, 0.1))
        add_pair(draw);
    if (shape.copies)
        add_repeats(draw, shape);
    g_ptr_array_extend(draw->mix->rows, draw->rows, NULL, NULL);
}

Mix mix_draw(Subject *subject, GRand *random, MixShape shape, const GPtrArray *singles)
{
    Mix mix = mix_new(subject);
    if (shape.numbered)
        choose_numbered(subject, mix.numbered);
    guint first = (guint)g_rand_int_range(random, 0, (gint32)subject->slots);
    guint count = mix.numbered->len ? shape.clusters : MIN(shape.clusters, subject->slots);
    for (guint i = 0; i < count; i++)
        draw_cluster(&(Draw){subject, random, &mix, singles, arena_list(subject->arena)}, shape, i,
                     (first + i) % subject->slots);
    return mix;
}
