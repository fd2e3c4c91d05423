/* Compares two normalized pages, token by token. Whatever is not equal is a difference, except what
 * normal/float_noise.h and normal/tolerance.h allow. */
#pragma once

#include "report/document/document.h"
#include "report/normal/printed.h"
#include "report/normal/rules.h"

typedef enum {
    DIFFERENCE_STRUCTURE, /* from this token on, the pages are not built alike. It is the last one listed */
    DIFFERENCE_TEXT,      /* in a token's text, or in a string of its data */
    DIFFERENCE_PRINTED,   /* like DIFFERENCE_TEXT, but in only one number of that text */
    DIFFERENCE_DATA,      /* any other difference in a token's data */
} DifferenceKind;

/* One page's side of a difference. */
typedef struct {
    const Token *token;  /* NULL past the page's end */
    const json_t *value; /* in the token's data; NULL where this page has nothing */
    const json_t *list;  /* the array that holds the value, or NULL */
    Printed printed;     /* for DIFFERENCE_PRINTED */
} Side;

typedef struct {
    DifferenceKind kind;
    guint token;
    char *path;   /* in the token's data, as "[0].marker.color[3]"; else empty */
    guint number; /* for DIFFERENCE_PRINTED, which of the text's numbers it is */
    Side current, candidate;
} Difference;

enum {
    /* The list ends here, in a DIFFERENCE_STRUCTURE that stands for the rest. */
    MAX_DIFFERENCES = 2000
};

/* An array of Difference, which points into both pages. Empty if they are the same. */
GArray *judge(const Document *current, const Document *candidate, const Rules *rules);

static inline const Difference *difference_at(const GArray *differences, guint index)
{
    return &g_array_index(differences, Difference, index);
}

/* `differences` come from comparing another pair of pages. Returns whether that pair agrees at `place`. */
gboolean differences_agree_at(const GArray *differences, const Difference *place);
