/* Finds the data that a page's scripts put in variables and hand to Plotly or to vegaEmbed(). */
#pragma once

#include "report/document/document.h"
#include "report/document/literal.h"

typedef struct {
    char *start, *end;
    json_t *value;
    gboolean by_variable; /* it is a variable's value, or uses one */
} Literal;

typedef struct {
    char *place; /* in the source */
    Figure figure;
    gboolean by_variable;
} PlotCall;

typedef struct {
    GArray *literals; /* of Literal, in the source's order */
    GArray *plots;    /* of PlotCall, in the source's order */
    LiteralScope scope;
    GHashTable *other_names; /* the set of names that the rest of the code uses */
    gboolean other_calls;    /* the page calls Plotly in a way that can change a figure once it is drawn */
    gboolean other_embeds;   /* it may give vegaEmbed() code, or wait for the chart that it returns */
} Calls;

Calls *calls_new(void);
void calls_free(Calls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, calls_free)

/* Reads the page's next script. */
void calls_read(Calls *calls, const Token *script);

/* Whether no other code mentions the variables that hold data, so that only Plotly and vegaEmbed() can read
 * them. */
gboolean calls_variables_are_private(const Calls *calls);
