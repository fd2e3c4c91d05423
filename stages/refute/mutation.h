/* One named change to one real row, with the guards that could rule such rows out. */
#pragma once

#include "stages/refute/subject.h"

/* Stands, in a guard's sentence and condition, for the value that its `lookup` gives. */
#define GUARD_BLANK "\x1f"

/* A SELECT of the rows that break a sentence: `SELECT columns FROM table WHERE condition grouping`. */
typedef struct {
    const char *sentence;
    const char *condition; /* NULL for every row */
    const char *columns;   /* NULL for those that the versions read */
    const char *grouping;  /* may be NULL */
    const char *whole;     /* where that form will not do, all of the SELECT */
    const char *lookup;    /* an aggregate of the mutation's column, over the real tables; may be NULL */
    gboolean joins;        /* the condition reads another table */
} Guard;

/* In the order in which they are tried. One kind's guard often covers a later kind's rows too. */
typedef enum {
    CHANGE_NULL,
    CHANGE_ABSENCE, /* a partner, a day or a month is missing */
    CHANGE_REPEAT,  /* a row or a key comes twice */
    CHANGE_TWIN,    /* a row comes twice, but for one column */
    CHANGE_VALUE,
    CHANGE_GROUP, /* the table is one group, which is on a threshold */
} Change;

typedef struct {
    Change change;
    Table *table;
    Attribute *attribute; /* the column that it changes, if there is just one */
    guint slot;
    const Row *row;      /* NULL when it only removes rows */
    const Row *anchor;   /* `row`, or the one that is to lose its partners */
    const Row *source;   /* the row that its new value was taken from; may be NULL */
    json_t *rows;        /* what takes the place of `row`, each as Row.values */
    const char *removed; /* a condition for rows that go; may be NULL */
    const char *words;   /* "dep_delay is NULL in a row of flights" */
    const char *hint;    /* how to write a rewrite that does not mind it */
    GPtrArray *guards;   /* of Guard, the best first */
    gboolean is_kind;    /* its first guard says all that is special about it */
} Mutation;

/* A list of Mutation, in the order of Change. Each has values that its columns' types allow. */
GPtrArray *mutations_plan(Subject *subject);

/* For mutations.c and values.c. */
typedef struct {
    Subject *subject;
    GPtrArray *mutations;
    guint next_slot;
} Planner;

void plan_values(Planner *planner, Attribute *attribute);
void plan_dates(Planner *planner, Table *table);
void plan_thresholds(Planner *planner, Table *table);

/* Takes the table's row with the fewest mutations, and with a value in `attribute` unless that is NULL. The
 * row is unchanged so far. NULL when there is none. */
Mutation *mutation_begin(Planner *planner, Change change, Table *table, Attribute *attribute);

/* Sets a column of the last of its rows to an SQL expression's value. FALSE if the column cannot hold it, or
 * holds it already. */
gboolean mutation_set(Subject *subject, Mutation *mutation, const Attribute *attribute,
                      const char *expression);

/* Another sampled row's value in its column, as SQL; NULL if they are all the same. */
const char *mutation_other_value(Subject *subject, Mutation *mutation);

/* Adds a copy of its row, with new values in the keys that the database enforces, but none in `kept`. */
void mutation_copy_row(Subject *subject, Mutation *mutation, const GPtrArray *kept);

#define ADD_GUARD(mutation, ...)                                                                             \
    list_add((mutation)->guards, ARENA_NEW(subject->arena, Guard, .sentence = __VA_ARGS__))
