/* SQL text as PostgreSQL's scanner divides it. */
#pragma once

#include <glib.h>
#include <pg_query/pg_query.pb-c.h>

/* A token's kind is TOKEN(SELECT) and the like, or a character such as '('. */
#define TOKEN(name) PG_QUERY__TOKEN__##name

typedef struct {
    int kind;
    guint start, end; /* bytes */
    int line, column; /* from 1; a column is a character */
    guint partner;    /* the bracket that matches it; for any other token, itself */
    guint inside;     /* the innermost open bracket around it, or NO_TOKEN */
    gboolean is_keyword;
} SqlToken;

#define NO_TOKEN G_MAXUINT

typedef struct {
    char *message;
    int character; /* where, from 1; 0 when unknown */
} ScanFailure;

/* The tokens of `text`, less its comments, or NULL with `failure` set. */
GArray *tokens_scan(const char *text, ScanFailure *failure);

/* Past either end there is a token of kind 0. */
const SqlToken *tokens_get(const GArray *tokens, guint index);

/* The token that starts at `byte` or last before it. */
guint tokens_find(const GArray *tokens, gint64 byte);

/* The line and the column, both from 1, of the place that has `before` characters of `text` before it. */
void tokens_locate(const char *text, long before, int *line, int *column);

/* Whether `word` can be a table's name or alias without quotes. */
gboolean tokens_is_plain_name(const char *word);
