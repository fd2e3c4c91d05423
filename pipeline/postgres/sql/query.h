/* A request's SQL, read by PostgreSQL's own parser. What Assay needs is taken from the parse tree at once,
 * and refers to the text by token, so that the text can be spliced and never has to be printed back. */
#pragma once

#include "core/base/code.h"
#include "postgres/sql/tokens.h"

typedef struct {
    Code code;
    char *message;
    const char *hint; /* may be NULL */
    int line, column; /* 0 when it has no one place */
} SqlProblem;

/* One mention of a table. A name that a WITH clause defines is not one. */
typedef struct {
    const char *schema; /* NULL when not written */
    const char *name;
    const char *written; /* "schema.name" or "name", quoted as SQL needs */
    guint first, last;   /* tokens of the name */
    /* `start` and `end` are the first and last tokens of the whole mention, with any ONLY and TABLESAMPLE.
     * `alias` is the token after which an alias stands, or would stand. */
    guint start, alias, end;
    gboolean aliased, sampled;
    gboolean is_command; /* `TABLE name`, with TABLE just before `start` */
} SqlTable;

typedef struct SqlScope SqlScope;

/* One mention of a column. */
typedef struct {
    const char *schema, *table; /* its qualifiers, or NULL */
    const char *name;           /* NULL for `*` */
    guint first, table_token;
    const SqlScope *scope;
    gboolean may_be_output; /* it is outside the select list, so it may refer to an output's name */
} SqlColumn;

/* An item of a FROM clause: a table, a subquery or, with neither, a function. */
typedef struct {
    const char *alias; /* what qualifies its columns; may be NULL */
    const SqlTable *table;
    const SqlScope *query;
    GPtrArray *renames;     /* the names in `alias(a, b)` */
    const char *function;   /* its name, when it is a plain call */
    gboolean may_be_scalar; /* a function that may give plain values rather than rows */
} SqlSource;

/* One SELECT. */
struct SqlScope {
    const SqlScope *outer;
    const SqlScope *arms[2]; /* the two sides of a UNION, INTERSECT or EXCEPT */
    GPtrArray *sources;      /* of SqlSource */
    GPtrArray *outputs;      /* the names that it gives its columns */
    GPtrArray *stars;        /* of SqlColumn */
    gboolean has_natural_join;
};

typedef struct {
    const char *string; /* NULL for a number */
    double number;
    guint token;
    const char *role;    /* "limit", "condition" or "value" */
    const char *at_most; /* the column that it bounds from above, as in `n <= 10`, or NULL */
} SqlLiteral;

typedef struct {
    const char *name;
    guint token;
    const char *schema; /* NULL when not written */
} SqlCall;

typedef struct {
    char *text;       /* with no closing semicolon; it may end in a comment */
    GArray *tokens;   /* of SqlToken */
    GArray *problems; /* of SqlProblem. With any, the query must not be run */
    gboolean parsed;  /* when FALSE, the lists below are empty */

    GPtrArray *tables;   /* of SqlTable */
    GPtrArray *columns;  /* of SqlColumn */
    GPtrArray *scopes;   /* of SqlScope, the outermost first */
    GArray *literals;    /* of SqlLiteral */
    GArray *calls;       /* of SqlCall */
    GHashTable *ctes;    /* the names that WITH clauses define */
    GHashTable *ranks;   /* the names given to row_number(), rank() and dense_rank() */
    GStringChunk *names; /* owns the strings above */
} SqlQuery;

/* Takes any valid UTF-8, and never returns NULL. Safe in any thread. */
SqlQuery *sql_parse(const char *text);

void sql_query_free(SqlQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SqlQuery, sql_query_free)

/* The first call of that function, or NULL. */
const SqlCall *sql_find_call(const SqlQuery *query, const char *name);

/* Past either end there is a token of kind 0. */
static inline const SqlToken *sql_token(const SqlQuery *query, guint index)
{
    return tokens_get(query->tokens, index);
}

static inline int sql_kind(const SqlQuery *query, guint token)
{
    return sql_token(query, token)->kind;
}

/* The value of an ICONST or FCONST token, in any spelling that the parser takes: 1500, 1_500 or 0x5DC. */
double sql_number(const SqlQuery *query, guint token);

/* The next token at the same depth. */
static inline guint sql_step(const SqlQuery *query, guint token)
{
    return MAX(token, sql_token(query, token)->partner) + 1;
}

/* Whether the token is that keyword. After AS or a dot, even a reserved word is a name. */
static inline gboolean sql_is_word(const SqlQuery *query, guint token, int word)
{
    return sql_kind(query, token) == word && sql_kind(query, token - 1) != TOKEN(AS) &&
           sql_kind(query, token - 1) != '.';
}
