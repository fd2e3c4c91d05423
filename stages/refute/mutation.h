/* One named change to one real row, with the guards that could rule such rows out. */
#pragma once

#include "stages/refute/subject.h"

/* Stands, in a guard's sentence and condition, for the value that its `lookup` gives. */
#define GUARD_BLANK "\x1f"

enum {
    MOST_CATEGORIES = 60, /* that a guard lists */
    MOST_CONSTANTS = 12,  /* for one column */
    MOST_LOOSE = 6
};

/* A SELECT of the rows that break a sentence: `SELECT columns FROM table WHERE condition grouping`. */
typedef struct {
    const char *sentence;
    const char *condition; /* NULL for every row */
    const char *columns;   /* NULL for those that the versions read */
    const char *grouping;  /* may be NULL */
    const char *whole;     /* where that form will not do, all of the SELECT */
    const char *of;        /* an expression on the mutation's column, */
    const char
        *lookup;       /* and an aggregate of each distinct `value` that it has in the real tables. Or NULL */
    gboolean joins;    /* the condition reads another table */
    gboolean untested; /* the time ran out before all real rows were read */
} Guard;

/* In the order in which they are tried. One kind's guard often covers a later kind's rows too. */
typedef enum {
    CHANGE_NULL,
    CHANGE_ABSENCE, /* a partner, a day or a month is missing */
    CHANGE_TIE,     /* the table is a few rows that tie at a cut-off */
    CHANGE_REPEAT,  /* a row or a key comes twice */
    CHANGE_TWIN,    /* a row comes twice, but for one column */
    CHANGE_PAIR,    /* two rows that differ from each other in one way, and from all others */
    CHANGE_VALUE,
    CHANGE_CROSS, /* several changes to one row */
    CHANGE_GROUP, /* the table is one group, which is on a threshold */
    CHANGE_MIX,   /* never planned: it stands for the changes of a mix */
} Change;

typedef struct Mutation {
    Change change;
    Table *table;
    Attribute *attribute; /* the column that it changes, if there is just one */
    guint slot;
    const Row *row;         /* the one that it changes; may be NULL */
    const Row *anchor;      /* `row`, or the one that is to lose its partners */
    const Row *source;      /* the row that its new value was taken from; may be NULL */
    json_t *rows;           /* what takes the place of `row`, each as Row.values */
    json_t *control;        /* rows that lack only what is special about `rows`; may be NULL */
    struct Mutation *with;  /* a change to a partner row that is made at the same time; may be NULL */
    const char *removed;    /* a condition for rows that go; may be NULL */
    const char *words;      /* "dep_delay is NULL in a row of flights" */
    const char *hint;       /* how to write a rewrite that does not mind it */
    GPtrArray *guards;      /* of Guard, the best first */
    gboolean is_kind;       /* its first guard says all that is special about it */
    gboolean is_ordinary;   /* its value is new, and has nothing else that is special */
    gboolean optional;      /* a long shot, which is worth no table of its own */
    gboolean if_guarded;    /* it is not worth a table where the original tables trip all its guards */
    gconstpointer cause;    /* those with the same one make one assumption; may be NULL */
    const char *group;      /* names the group that loses rows; may be NULL */
    guint untied;           /* for a tie: how many of its places the cut-off keeps whole, */
    guint per_place;        /* and how many rows each takes */
    GPtrArray *parts;       /* of Mutation, for a cross */
    json_t *copies;         /* see mutation_copies() */
    guint serial;           /* no other mutation with copies has the same */
    gboolean suits_any_row; /* its new value is as special in any other row */
    gboolean is_added;      /* it is tried as Scene.adds says */
    guint guards_passed;    /* how many of the guards found so far it is known not to trip */
} Mutation;

/* A list of Mutation, in the order of Change. Each has values that its columns' types allow. Some show only
 * in tables that are `whole`. */
GPtrArray *mutations_plan(Subject *subject, gboolean whole);

/* Adds changes that each give one row the values of several of `singles`. */
void mutations_cross(Subject *subject, GPtrArray *mutations, const GPtrArray *singles);

/* A cross like this one, less one of its parts. */
Mutation *cross_without(Subject *subject, const Mutation *cross, const Mutation *part);

/* "a is 5 in a row of t". The value may be NULL. */
const char *value_words(Subject *subject, const Attribute *attribute, const char *value);

/* For one that changes a single column: the new value, and whether it is a NULL or a version's constant. */
const char *mutation_value(const Mutation *single);
gboolean mutation_is_named(const Mutation *single);

/* A row's values, with the `number`th new value in each key that the database enforces. */
json_t *row_copy(Subject *subject, Table *table, const Row *row, guint number);

/* A copy, which keeps its rows when the search goes on to try the mutation in another way. */
Mutation *mutation_as_it_is(Subject *subject, const Mutation *mutation);

/* Adds to a list one that changes nothing, and only carries guards. */
Mutation *mutation_for_guards(Subject *subject, GPtrArray *list, Table *table, const char *hint);

/* Whether copies of the table's rows can stand beside them, with new keys and yet the same partners. */
gboolean table_takes_copies(const Subject *subject, const Table *table);

/* Copies of the changed row, with new keys, to stand for it in a pack. Their number follows from its
 * `serial`, so that two changes with opposite effects seldom cancel out. A value that is added may matter in
 * few rows, so where it can, it goes into copies of several. With `unchanged`, the copies keep their own
 * values. */
json_t *mutation_copies(Subject *subject, const Mutation *mutation, gboolean unchanged);

/* The rest is for the files that plan them. */
typedef struct {
    Subject *subject;
    GPtrArray *mutations;
    guint next_slot;
} Planner;

#define EDGE_HINT                                                                                            \
    "give each comparison and bin the edges that the current version has: < or <=, and right= in pd.cut."

#define EMPTY_HINT                                                                                           \
    "show a group that has no such rows as the current version does. GROUP BY leaves it out, and SUM of no " \
    "rows is NULL, where pandas gives 0."

#define TIE_HINT                                                                                             \
    "break a tie as the current version does, with the same further keys in ORDER BY. RANK and WITH TIES "   \
    "keep all tied rows, and ROW_NUMBER and LIMIT do not."

#define JOIN_HINT                                                                                            \
    "join as the current version does: an inner join drops a row that has no partner, and a left "           \
    "join, or no join, keeps it."

#define REPEAT_HINT                                                                                          \
    "count a repeated row as the current version does: DISTINCT and GROUP BY make one row of two, "          \
    "and a join repeats the other side. Or have the database enforce the key."

void plan_values(Planner *planner, Attribute *attribute);
void plan_rivals(Planner *planner, Attribute *attribute);
void plan_gaps(Planner *planner, Table *table, gboolean whole);
void plan_empty_groups(Planner *planner, Table *table);
void plan_thresholds(Planner *planner, Table *table);
void plan_ties(Planner *planner);
void plan_times(Planner *planner, Attribute *attribute);
void plan_new_year(Planner *planner, Table *table);

/* A group by `key`, whose columns are `grouped`, is left with no row that passes a test. The versions may
 * need `least` such rows in each. */
void plan_failing_groups(Planner *planner, Table *table, const char *key, const GPtrArray *grouped,
                         guint least);

/* Guards that each group by `key` has a row that passes the test, or `least` such rows. */
void guard_some_pass(Subject *subject, Mutation *mutation, const char *key, const char *test, guint least);

/* How many rows a group must have for the table's HAVING clauses to keep it. */
guint table_least_group(const Table *table);

/* Gives one row a new value. In `expression`, "@" is a real value. NULL when the column cannot take it. */
Mutation *plan_value(Planner *planner, Attribute *attribute, const char *expression, const char *hint);

/* Moves the last of its rows to a day, given in SQL. Where its column is a number, the date is in the columns
 * year, month and day, or those of them that are read. */
void mutation_move_to(Subject *subject, Mutation *mutation, const char *day);

/* Plans a mutation that only takes away the rows which meet a condition. */
void plan_removal(Planner *planner, Mutation *mutation, const char *condition, const char *hint);

/* A SELECT of the pairs of two expressions' values that no row has. */
const char *select_empty_cells(Subject *subject, const Table *table, const char *one, const char *other);

/* Marks those planned from `first` on. */
void mark_optional(Planner *planner, guint first);

/* Guards on the mutation's column. */
void guard_never(Subject *subject, Mutation *mutation, const char *words, const char *condition);
void guard_equal(Subject *subject, Mutation *mutation, const char *constant);
void guard_one_of(Subject *subject, Mutation *mutation, const char *words, const char *expression);

/* The number column of that name, if a version reads it, or NULL. */
Attribute *table_number(const Table *table, const char *name);

/* The same for `month`, unless it counts something else, such as the months since a customer joined. */
Attribute *table_month(const Table *table);

/* Whether it is named as pandas names a part of a time. */
gboolean is_calendar_part(const Attribute *attribute);

/* Whether it is within the range of such a part, where it is one. */
gboolean value_is_plausible(const Attribute *attribute, double value);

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
