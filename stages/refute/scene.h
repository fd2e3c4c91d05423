/* Made-up tables. They exist only inside a statement, as WITH queries that take the real tables' places, so
 * nothing is written to the database. */
#pragma once

#include "stages/refute/mutation.h"

/* In a given row, the key for how many times it comes. */
#define SCENE_TIMES "assay_times"

typedef enum {
    BASE_SAMPLE, /* all the sampled rows */
    BASE_SLOT,   /* those of one slot */
    BASE_GIVEN,  /* those in Scene.given, which no mutation changes */
    BASE_WHOLE,  /* the whole original tables */
    BASE_TARGET, /* the whole target, which is never changed */
} Base;

typedef struct {
    Base base;
    guint slot;                 /* for BASE_SLOT */
    Mutation *const *mutations; /* at most one for each row, unless it `adds` */
    guint count;
    gboolean
        adds; /* each row stays as it is, and Mutation.copies join it. So one row can serve many changes */
    gboolean widely; /* in the whole tables, a new value goes into a share of all rows as well */
    json_t *given;   /* from each table's label to its rows */
    gboolean once;   /* each of those comes once, whatever its SCENE_TIMES */
} Scene;

static inline Scene scene_with(Scene scene, Mutation *const *mutations, guint count)
{
    scene.mutations = mutations;
    scene.count = count;
    return scene;
}

/* A SELECT on the original tables, made to read the scene instead. NULL if Assay would not run it. */
char *scene_sql(Subject *subject, const Scene *scene, const char *sql);

typedef enum {
    ANSWER_NO,
    ANSWER_YES,
    ANSWER_FAILED,
    ANSWER_TOO_SLOW,
} Answer;

Answer scene_has_rows(Subject *subject, const Scene *scene, const char *sql);

/* The same for `count` SELECTs. It is many times as quick, as a small scene takes longer to set up than to
 * read. */
void scene_ask_all(Subject *subject, const Scene *scene, const char *const *sqls, guint count,
                   Answer *answers);

/* Whether its mutations break no constraint that its base keeps. */
gboolean scene_is_allowed(Subject *subject, const Scene *scene);

/* The rows of a table that are written out in the statement, each as Row.values. For BASE_WHOLE, those that
 * were changed. */
json_t *scene_rows(const Scene *scene, const Table *table);

/* A GROUP BY on a primary key may leave out the table's other columns, but a WITH query has no key. Returns
 * `sql` with those columns added, which changes no group. */
const char *scene_spell_out_groups(Subject *subject, const char *sql);
