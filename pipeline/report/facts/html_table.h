/* Reads a <table>. Like a browser, it copes with tags that are left out, such as </td>. */
#pragma once

#include "report/facts/page.h"

/* Reads the table that starts at the token `*at`, and moves to its last token. FALSE, with nothing read, if
 * it only lays out other tables or figures. */
gboolean html_table_read(Page *page, const Document *document, guint *at);
