/* What the page's reader and the table's reader both ask of an HTML element. */
#pragma once

#include <glib.h>
#include <libxml/HTMLtree.h>

/* `names` is a list with a space around each name: " td th ". */
gboolean element_is(const xmlNode *node, const char *names);

/* "" when it has none. Not a copy. */
const char *element_attribute(const xmlNode *node, const char *name);

/* Whether it and all in it are never shown. */
gboolean element_is_hidden(const xmlNode *node);

/* Whether its text runs on from its neighbours'. */
gboolean element_is_inline(const xmlNode *node);

/* Whether one of these elements is somewhere inside it. */
gboolean element_holds(const xmlNode *node, const char *names);

/* The visible text in it, on one line. */
char *element_text(const xmlNode *node);
