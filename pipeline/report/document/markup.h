/* HTML's tags, comments and text, split as the HTML standard's tokenizer splits them. */
#pragma once

#include "report/document/document.h"

/* An array of Token that covers all of `source`. Each script is one TOKEN_SCRIPT. */
GArray *markup_split(char *source, size_t size);

/* Whether it is a start or an end tag with this name, which is given in lower case. */
gboolean tag_is(const Token *tag, const char *name);

/* Finds an attribute's value, without its quotes and with its entities as written. */
gboolean tag_attribute(const Token *tag, const char *name, Token *value);
