/* Tables, views and foreign tables, as the database's catalog describes them. */
#pragma once

#include "postgres/db/db.h"
#include "postgres/sql/query.h"

enum {
    MAX_TABLE_NAME_SHOWN = 130 /* characters of a name that was not found */
};

typedef struct {
    char *name, *type;
    char *base_name; /* the internal name of its type, or of the one beneath a domain: "int4" */
    char *family;    /* "number", "text", "date", "array" or a type's name: see casts.h */
    gboolean nullable, readable;
} Column;

typedef struct {
    char *schema, *name;
    char *qualified; /* as SQL */
    char *label;     /* as SQL, with the schema only if the search path needs it */
    char kind;       /* pg_class.relkind */
    gboolean on_path, has_children;
    gboolean readable;  /* the role may read the whole relation, and not only some columns */
    gint64 rows;        /* the planner's estimate; -1 when it has none */
    GPtrArray *columns; /* of Column */
    GPtrArray *column_names;
} Relation;

/* An array of Relation: those in any schema that have one of the `names`, which may be NULL. With `all`, it
 * also has every other relation outside the system's schemas. It takes one round trip, and locks none of
 * them. */
GPtrArray *relations_load(Db *db, const GPtrArray *names, gboolean all);

/* The names as an array's text, for a statement's parameter. */
char *relations_array(const GPtrArray *names);

/* The relation that a query's mention, or a table map's key or value, means. NULL when there is none. */
const Relation *relations_find(const GPtrArray *relations, const SqlTable *table);
const Relation *relations_find_named(const GPtrArray *relations, const char *text);

/* Adds each name that relations_find_named() may look for. `names` frees them. */
void relations_add_names(GPtrArray *names, const char *text);

/* NULL when it has no such column. */
const Column *relation_column(const Relation *relation, const char *name);

/* "table", "view", "materialized view", "partitioned table" or "foreign table". */
const char *relation_kind_name(const Relation *relation);
