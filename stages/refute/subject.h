/* What the search knows of the two versions and their tables. subject.c finds the tables and the columns that
 * are read, constraints.c what the database allows in them, clues.c what the versions do with them, and
 * sample.c some real rows. All of it lives in the arena. */
#pragma once

#include "core/job/task.h"
#include "postgres/db/binding.h"
#include "stages/refute/arena.h"

typedef struct Table Table;

typedef enum {
    KIND_NUMBER,
    KIND_TEXT,
    KIND_TIME, /* a date or a timestamp */
    KIND_OTHER,
} Kind;

/* A readable column of a table. */
typedef struct {
    Table *table;
    const char *name, *sql;         /* `sql` is the name, quoted as SQL needs */
    const char *type, *target_type; /* in the original table, and in the one that stands for it */
    Kind kind;
    gboolean nullable;
    gboolean used;         /* a version reads it. Only such columns are changed */
    gboolean frozen;       /* under a constraint that the search cannot test */
    gboolean constrained;  /* a constraint ties it to other rows or columns */
    gboolean checked;      /* some constraint may refuse a value of it */
    gboolean excludes;     /* it is the list of a NOT IN */
    GPtrArray *constants;  /* as text: those that a version, or a CHECK, sets against it */
    GPtrArray *loose;      /* those that could not be traced to any one column */
    GPtrArray *parameters; /* of Parameter: those whose values are among its constants */
    GPtrArray *steps;      /* as text: the numbers that it is divided by or rounded to */
    GPtrArray *rivals;     /* of Attribute: those that it is compared with or subtracted from */
    const char *min, *max; /* of a number or a time, in the original table; may be NULL */
} Attribute;

typedef struct {
    const char *id; /* the value of Table.identity */
    json_t *values; /* from a column's name to its text, or null */
    guint changes;  /* how many mutations are planned for it */
} Row;

/* An expression on one table's own columns. */
typedef struct {
    const char *sql;
    GPtrArray *attributes;
    guint mentions; /* for a filter: how many of the table's mentions are under it */
} Term;

typedef struct {
    const char *name;
    const char *value; /* its default, as text */
    gboolean is_number;
    const char *sql; /* how the queries spell that. No two parameters have the same */
} Parameter;

/* A comparison of a computed value with a number: `expression > number`. */
typedef struct {
    const char *expression, *number;
    GPtrArray *attributes; /* those in the expression */
    const char *groups;    /* in HAVING: the SELECT up to that word. Else NULL */
    gboolean inclusive;    /* the sign is >= */
    gboolean counts;       /* the expression counts rows */
} Threshold;

struct Table {
    const Relation *own, *target;
    const char *label;    /* how a guard names it, */
    const char *alias;    /* and qualifies its columns */
    const char *stand_in; /* the name of the WITH query that takes its place */
    const char *identity; /* an expression that tells its rows apart */
    guint mentions;
    GPtrArray *attributes, *used; /* of Attribute */
    GPtrArray *unique;            /* of lists of Attribute: the keys that the database enforces */
    GPtrArray *keys;              /* the same: those that the queries join, group or tell rows apart by */
    GPtrArray *breaches;          /* SELECTs of the rows that break a constraint */
    GPtrArray *filters;           /* of Term: the conditions in WHERE, */
    GPtrArray *tests;             /* those within aggregates, */
    GPtrArray *groups;            /* and the keys in GROUP BY */
    GPtrArray *thresholds;
    gint64 size;       /* its rows, counted no further than the search would read */
    GPtrArray *rows;   /* of Row: the sample */
    GPtrArray **slots; /* for each slot, a list of Row: see Subject.slots */
};

/* Two tables, or one twice, whose rows are matched by equal columns. */
typedef struct {
    Table *tables[2];
    GPtrArray *columns[2]; /* of Attribute, pair by pair */
} Link;

typedef enum {
    DRAWS_NOTHING,
    DRAWS_FIGURES,  /* with Plotly */
    DRAWS_PICTURES, /* with matplotlib */
} Draws;

typedef struct {
    Arena *arena;
    Db *db;
    gboolean lost;   /* the session failed, and db_report() says how */
    gint64 deadline; /* on the monotonic clock: no statement runs much past it */
    const Settings *settings;
    const Task *task;
    GPtrArray *parameters;
    Binding *versions[2]; /* the current one, then the candidate */
    GPtrArray *relations;
    GPtrArray *tables; /* the largest first */
    GPtrArray *links;
    GPtrArray *group_sizes; /* as text: the numbers that a count of rows may have to reach */
    /* A slot is one sampled row of the largest table, with the rows that it joins to. Changes that are tried
     * together each take a slot of their own. */
    guint slots;
    gboolean has_top;      /* a version keeps only its top few rows */
    gboolean has_cut;      /* it does that, or keeps one row for each key */
    gboolean script_joins; /* a script joins rows itself */
    Draws draws;           /* the slower of the two scripts */
} Subject;

/* NULL when the database fails, with the cause in `db`. Otherwise `lost` may still be set. */
Subject *subject_load(Db *db, const Task *task, const json_t *locks, gint64 deadline);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

void constraints_load(Subject *subject, Table *table);
void clues_gather(Subject *subject);
/* Takes only the constants of a SELECT. */
void clues_from_check(Subject *subject, const char *sql);
void sample_draw(Subject *subject);

/* Whether the deadline has passed. */
gboolean subject_is_late(const Subject *subject);

/* Shortens the time limit on a statement as the deadline nears. */
void subject_keep_time(Subject *subject);

/* Runs a SELECT. One that fails gives NULL, and leaves the session usable unless `lost` is set. */
PGresult *subject_ask(Subject *subject, const char *sql);

/* Its first value; NULL for a failure, for no row and for NULL. */
const char *subject_value(Subject *subject, const char *sql);

/* Each gives NULL when there is none. */
Table *subject_table(const Subject *subject, const SqlTable *mention);
Attribute *table_attribute(const Table *table, const char *name);
/* A column of that name that is read, in a table other than `but`. It is a guess at what a subquery's output
 * or a script's column stands for. */
Attribute *subject_attribute(const Subject *subject, const char *name, const Table *but);

/* Adds a link unless it is known, and each side's columns as a key. */
void subject_link(Subject *subject, GPtrArray *one, GPtrArray *other);
void table_add_key(Table *table, GPtrArray *key);

/* "a, b", each after "QUALIFIER." unless that is NULL. */
const char *sql_columns(Subject *subject, const GPtrArray *attributes, const char *qualifier);

/* A quoted literal, or NULL in SQL for NULL. */
const char *sql_text(Subject *subject, const char *text);

const char *sql_number_text(Subject *subject, double number);

/* One of a column's constants as a guard must spell it: as the parameter that gave it, if one did. */
const char *sql_constant(Subject *subject, const Attribute *attribute, const char *constant);

/* The text with `:name` in the place of each Parameter.sql. NULL for NULL. */
const char *sql_with_placeholders(Subject *subject, const char *text);

/* The table's filters as one condition. With `shared`, only those that every mention of it is under. */
const char *sql_filters(Subject *subject, const Table *table, gboolean shared);

/* The condition that a row of the link's table on `side` has a partner, which also meets `such` unless that
 * is NULL. */
const char *link_has_partner(Subject *subject, const Link *link, int side, const char *such);

/* Row.values from a row of a result, whose columns from `first` on are the table's attributes. */
json_t *table_values(const Table *table, const PGresult *result, int row, int first);

static inline const char *row_value(const Row *row, const Attribute *attribute)
{
    return json_text(row->values, attribute->name);
}

#define SQL(...) arena_printf(subject->arena, __VA_ARGS__)
