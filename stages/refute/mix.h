/* A made-up table of many small clusters, each a real row or two with their partners, their copies and
 * changes drawn by chance. A mutation changes one row among ordinary ones, where those may hide it. A mix
 * tries what no plan thought of: several changes at once, and groups that have nothing else. */
#pragma once

#include "stages/refute/scene.h"

typedef struct {
    Table *table;
    const Row *real;
    json_t *values; /* the real ones, but that a copy has new keys */
    guint cluster;
    gboolean is_copy;
} MixRow;

/* A new value in one row or, with no `attribute`, that row's coming several `times`. */
typedef struct {
    const MixRow *row;
    Attribute *attribute;
    const char *value;    /* NULL for NULL */
    const Mutation *like; /* the one that gave the value; NULL if it is a real row's */
    guint times;
} MixChange;

typedef struct {
    GPtrArray *rows, *changes;
    /* Of Attribute: the texts that end in their cluster's number, so that it is a group of its own. */
    GPtrArray *numbered;
} Mix;

typedef struct {
    guint clusters;    /* at most */
    gboolean numbered; /* see Mix.numbered */
    gboolean copies;   /* rows may have copies */
    gboolean shares;   /* each cluster has copies that come several times, which makes all sorts of ratios */
    double changes;    /* for each cluster, on average */
} MixShape;

Mix mix_new(Subject *subject);

/* The new values come from `singles`, a list of Mutation that each change one column, or make a pair of rows.
 */
Mix mix_draw(Subject *subject, GRand *random, MixShape shape, const GPtrArray *singles);

/* The rows of a scene that is not made of whole tables. */
Mix mix_of_scene(Subject *subject, const Scene *scene);

Scene mix_scene(Subject *subject, const Mix *mix);

/* A row as its scene has it. */
json_t *mix_values(Subject *subject, const Mix *mix, const MixRow *row);

/* "a is NULL in a row of t, and ..." */
const char *mix_words(Subject *subject, const Mix *mix);
