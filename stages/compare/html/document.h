/* Parses HTML with its scripts set aside. libxml2 damages scripts, and would spend most of its time on an
 * inline plotly.js. */
#pragma once

#include "stages/compare/html/markup.h"

typedef struct {
    xmlDoc *tree;       /* may be NULL */
    GPtrArray *scripts; /* their text */
    const char *cut;    /* if the tree stops short at a limit, what was left out; else NULL */
    guint elements;
} Document;

void document_parse(Document *document, const char *html, size_t size);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

/* The text of a <script> in the tree. It is empty for plotly.js. */
const char *document_script(const Document *document, const xmlNode *script);
