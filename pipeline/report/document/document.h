/* A page as the list of its source's tokens. Every byte is in exactly one token, so two pages with equal
 * tokens are the same to a browser, however broken their HTML is. Any bytes can be read: what is not
 * understood stays text. */
#pragma once

#include "core/base/json.h"

typedef enum {
    TOKEN_TEXT,      /* between tags, with its entities as written */
    TOKEN_START_TAG, /* with its attributes */
    TOKEN_END_TAG,
    TOKEN_COMMENT, /* or a doctype */
    TOKEN_STYLE,   /* a style sheet */
    TOKEN_LIBRARY, /* all of a script that is plotly.js itself */
    TOKEN_SCRIPT,  /* a script's code and strings, between its numbers and its data */
    TOKEN_NUMBER,  /* in a script's code, without its sign */
    TOKEN_DATA,    /* in a script, a value that is meant for Plotly or Vega-Lite */
} TokenKind;

typedef struct {
    char *text; /* in Document.source, so it does not end in NUL */
    guint32 length;
    TokenKind kind;
    json_t *data; /* of TOKEN_DATA, as literal.h gives it; else NULL */
} Token;

/* What a script hands to Plotly. */
typedef struct {
    json_t *traces;
    json_t *layout, *frames; /* each may be NULL */
    guint token;             /* the index of the token where the call that draws it stands */
    gboolean certain;        /* it is made of TOKEN_DATA alone, and no other code can change it */
} Figure;

typedef struct {
    char *source; /* a copy, ending in NUL */
    size_t size;
    GMappedFile *mapping;  /* that holds the source, or NULL */
    GArray *tokens;        /* of Token */
    GArray *figures;       /* of Figure, in the page's order */
    gboolean vega_certain; /* no code but vegaEmbed() can read or change its Vega-Lite charts */
} Document;

enum {
    /* The highest that limits.report_mb can be. */
    DOCUMENT_MAX_MB = 1000
};

Document *document_new(const char *bytes, size_t size);

/* A file over `max_mb` is an ASSAY_ERROR with OUTCOME_USAGE. */
Document *document_load(const char *path, gint64 max_mb, GError **error);

void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

static inline Token *document_token(const Document *document, guint index)
{
    return &g_array_index(document->tokens, Token, index);
}

static inline Figure *document_figure(const Document *document, guint index)
{
    return &g_array_index(document->figures, Figure, index);
}
