/* Names of tables and columns, to and from SQL. */
#pragma once

#include "postgres/sql/query.h"

/* `name` as SQL, in quotes only if it needs them. */
char *sql_name(const char *name);

/* "schema.name", or "name" when `schema` is NULL. */
char *sql_qualified_name(const char *schema, const char *name);

typedef struct {
    char *schema; /* may be NULL */
    char *name;
} TableName;

/* The tables that a table map's key or value can mean, as an array of TableName, likeliest first: the table
 * of exactly that name, the name as SQL would read it, and exactly that schema and table. The text is only
 * ever taken as a name, never as SQL to run. */
GArray *table_name_readings(const char *text);

/* Whether `text` can mean `table`, going by names alone: a schema counts only if both give one. */
gboolean table_name_matches(const char *text, const SqlTable *table);
