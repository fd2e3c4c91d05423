/* Parses HTML with its scripts set aside. libxml2 damages scripts, and would spend most of its time on an
 * inline plotly.js. */
#pragma once

#include "stages/compare/read/markup.h"

typedef struct {
    xmlDoc *tree;       /* may be NULL */
    GPtrArray *scripts; /* their text */
    gboolean too_deep;  /* the tree stops where the elements nested too deeply */
} Document;

void document_parse(Document *document, const char *html, size_t size);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

/* The text of a <script> in the tree. It is empty for plotly.js. */
const char *document_script(const Document *document, const xmlNode *script);
