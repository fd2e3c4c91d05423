/* Reads a <table>, with the tags that a browser would take for granted left out. */
#pragma once

#include "report/facts/page.h"

/* Reads the table that starts at the token `*at`, and moves to its last token. FALSE, with nothing read, if
 * it only lays out other tables or figures. */
gboolean html_table_read(Page *page, const Document *document, guint *at);
