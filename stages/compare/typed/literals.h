/* What a recipe's script and SQL spell out, as the lint stage listed it. */
#pragma once

#include "core/job/task.h"

typedef struct {
    const char *text;   /* a string's content, or a number's spelling */
    const char *source; /* "script", or an input's filename */
    const char *code;   /* the whole script or query */
    int line, column;
    gboolean in_sql, is_string;
    gboolean selects;   /* it is compared, looked up or used as a limit, rather than passed on as a value */
    gboolean is_option; /* it is part of a keyword argument */
} Literal;

/* A number that a literal is, or holds. */
typedef struct {
    double value; /* above 0 */
    const Literal *literal;
    const char *spelling; /* inside the literal's text */
    size_t size;
} Constant;

typedef struct {
    GArray *all;       /* of Literal */
    GArray *constants; /* of Constant, by value */
    json_t *files;
} Literals;

Literals *literals_load(const Job *job, const Recipe *recipe);
void literals_free(Literals *literals);

/* The constant likeliest to be the source of a number that is printed to `unit` (0 when it is exact). */
const Constant *literals_find_number(const Literals *literals, double value, double unit);

/* Whether this number is also used to select: as a threshold, a key or a limit. */
gboolean literals_select_by(const Literals *literals, double value);

/* Whether this number is only ever written inside strings. */
gboolean literals_only_quote(const Literals *literals, double value);

typedef struct {
    const char *source;
    int line, column;
} Spot;

/* Where `size` bytes at `part`, inside the literal's text, were typed. */
Spot literal_spot(const Literal *literal, const char *part, size_t size);

static inline Spot constant_spot(const Constant *constant)
{
    return literal_spot(constant->literal, constant->spelling, constant->size);
}
