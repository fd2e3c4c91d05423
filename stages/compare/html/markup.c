#include "stages/compare/html/markup.h"

#include <string.h>

#include "stages/compare/report/spelling.h"

gboolean element_is(const xmlNode *node, const char *names)
{
    if (node->type != XML_ELEMENT_NODE)
        return FALSE;
    const char *name = (const char *)node->name;
    for (const char *at = names; *name && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return TRUE;
    return FALSE;
}

static const xmlAttr *find_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *attribute = node->type == XML_ELEMENT_NODE ? node->properties : NULL;
    while (attribute && !g_str_equal(attribute->name, name))
        attribute = attribute->next;
    return attribute;
}

const char *element_attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *attribute = find_attribute(node, name);
    return attribute && attribute->children && attribute->children->content
               ? (const char *)attribute->children->content
               : "";
}

/* What is merely not displayed at first is still read: a tab or a button may show it. */
gboolean element_is_hidden(const xmlNode *node)
{
    return element_is(node, " style template noscript ");
}

gboolean element_is_inline(const xmlNode *node)
{
    return element_is(node,
                      " a abbr b big cite code data em font i mark q s small span strong sub sup time tt u ");
}

gboolean element_holds(const xmlNode *node, const char *names)
{
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE && (element_is(child, names) || element_holds(child, names)))
            return TRUE;
    return FALSE;
}

static void append_text(GString *text, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_TEXT_NODE && child->content) {
            g_string_append(text, (const char *)child->content);
        } else if (child->type == XML_ELEMENT_NODE && !element_is_hidden(child) &&
                   !element_is(child, " script ")) {
            const char *gap = element_is_inline(child) ? "" : " ";
            append_text(g_string_append(text, gap), child);
            g_string_append(text, gap);
        }
    }
}

char *element_text(const xmlNode *node)
{
    GString *text = g_string_new(NULL);
    append_text(text, node);
    return squeeze_spaces(g_string_free(text, FALSE));
}
