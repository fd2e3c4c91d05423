/* What a recipe's script and SQL spell out, as the lint stage lists it in JOB_SCRIPT_LITERALS and
 * JOB_SQL_LITERALS. sandbox/python/literals.py writes the first. */
#pragma once

#include "core/job/task.h"

typedef struct {
    const char *text;  /* a string's content, or a number's spelling */
    double number;     /* NAN for a string */
    const char *input; /* the filename of the query that it is in; NULL in the script */
    int line, column;
    const char *role; /* "value", or how it selects: "compare", "key", "limit", ... */

    /* The rest is set by literal_from_json(). */
    const char *code; /* the whole script or query */
    gboolean is_string;
    gboolean selects;   /* its role is not "value" */
    gboolean is_option; /* it is part of a keyword argument */
} Literal;

json_t *literal_to_json(const Literal *literal);

/* The Literal points into `json`. `recipe` may be NULL, and then the Literal's `code` is NULL too. */
Literal literal_from_json(const json_t *json, const Recipe *recipe);

/* A number in the code: either a numeric literal, or a number inside a string. */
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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Literals, literals_free)

/* The constant likeliest to be the source of a number that is printed to `unit` (0 when it is exact). */
const Constant *literals_find_number(const Literals *literals, double value, double unit);

/* Whether this number is also used to select: as a threshold, a key or a limit. */
gboolean literals_select_by(const Literals *literals, double value);

/* Whether this number is only ever written inside strings. */
gboolean literals_only_in_strings(const Literals *literals, double value);

typedef struct {
    const char *source;
    int line, column;
} Location;

/* Where `size` bytes at `part`, inside the literal's text, were typed. */
Location literal_location(const Literal *literal, const char *part, size_t size);

static inline Location constant_location(const Constant *constant)
{
    return literal_location(constant->literal, constant->spelling, constant->size);
}
