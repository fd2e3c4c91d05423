/* A <table> as rows of text, with its spans filled in. */
#pragma once

#include "stages/compare/html/markup.h"
#include "stages/compare/report/report.h"

/* Adds to a string table the rules of a style sheet that select by id alone, as pandas' Styler writes them.
 */
void id_styles_add(GHashTable *id_styles, const char *sheet);

void html_table_read(Report *report, const xmlNode *element, const char *title, GHashTable *id_styles);
