#include "stages/compare/html/document.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <string.h>

enum {
    DEEPEST = 500,
    MOST_ELEMENTS = 1000000,
    MOST_ATTRIBUTES = 200, /* libxml2 takes the square of their number */
    BANNER_REACH = 200
};

static gboolean starts_with(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && g_ascii_strncasecmp(at, text, strlen(text)) == 0;
}

/* The next "<..." that starts with `text`, in any case, else `end`. */
static const char *find_tag(const char *at, const char *end, const char *text)
{
    while ((at = memchr(at, '<', (size_t)(end - at))) && !starts_with(at, end, text))
        at++;
    return at ? at : end;
}

static const char *skip_past(const char *at, const char *end, const char *text)
{
    const char *found = memmem(at, (size_t)(end - at), text, strlen(text));
    return found ? found + strlen(text) : end;
}

static void append_valid(GString *page, const char *from, const char *to)
{
    g_autofree char *valid = g_utf8_make_valid(from, to - from);
    g_string_append(page, valid);
}

/* Leaves the script's number as its text. Returns where the page goes on. */
static const char *set_aside(Document *document, GString *page, const char *tag, const char *end)
{
    const char *body = skip_past(tag, end, ">"), *close = find_tag(body, end, "</script");
    gboolean library = memmem(body, (size_t)MIN(close - body, BANNER_REACH), "* plotly.js ", 12) != NULL;
    append_valid(page, tag, body);
    g_string_append_printf(page, "%u</script>", document->scripts->len);
    g_ptr_array_add(document->scripts, g_utf8_make_valid(body, library ? 0 : close - body));
    return skip_past(close, end, ">");
}

/* Moves past a tag, unless it has too many attributes. */
static gboolean skip_tag(const char **tag, const char *end)
{
    const char *at = *tag + 1;
    for (guint attributes = 0; at < end && *at != '>'; at++) {
        gboolean quoted = at[-1] == '=' && (*at == '"' || *at == '\'');
        const char *closing = quoted ? memchr(at + 1, *at, (size_t)(end - at - 1)) : at;
        attributes += (g_ascii_isspace(at[-1]) || at[-1] == '"' || at[-1] == '\'') && !g_ascii_isspace(*at);
        if (attributes > MOST_ATTRIBUTES)
            return FALSE;
        at = closing ? closing : end - 1;
    }
    *tag = at;
    return TRUE;
}

static GString *without_scripts(Document *document, const char *html, const char *end)
{
    GString *page = g_string_new(NULL);
    const char *copied = html;
    for (const char *at = html; (at = find_tag(at, end, "<")) < end;) {
        if (starts_with(at, end, "<!--")) {
            at = skip_past(at + 2, end, "-->");
        } else if (starts_with(at, end, "<script")) {
            append_valid(page, copied, at);
            copied = at = set_aside(document, page, at, end);
        } else if (at + 1 < end && !g_ascii_isalpha(at[1]) && !strchr("/!?", at[1])) {
            /* A browser shows the "<" of "<15 min". libxml2 would drop it with what follows. */
            append_valid(page, copied, at);
            g_string_append(page, "&lt;");
            copied = ++at;
        } else if (starts_with(at, end, "</body") || starts_with(at, end, "</html")) {
            /* Whole pages written one after another show as one. */
            append_valid(page, copied, at);
            copied = at = skip_past(at, end, ">");
        } else if (!skip_tag(&at, end)) {
            document->cut = "all after an element with over 200 attributes";
            end = at;
        }
    }
    append_valid(page, copied, end);
    return page;
}

static void start_element(void *data, const xmlChar *name, const xmlChar **attributes)
{
    htmlParserCtxt *parser = data;
    Document *document = parser->_private;
    if (parser->nameNr <= DEEPEST && ++document->elements <= MOST_ELEMENTS) {
        xmlSAX2StartElement(data, name, attributes);
        return;
    }
    document->cut = parser->nameNr > DEEPEST ? "all after elements nested 500 deep"
                                             : "all past the first 1,000,000 elements";
    parser->disableSAX = 1;
    parser->instate = XML_PARSER_EOF;
}

void document_parse(Document *document, const char *html, size_t size)
{
    *document = (Document){.scripts = g_ptr_array_new_with_free_func(g_free)};
    size_t mark = starts_with(html, html + size, "\xef\xbb\xbf") ? 3 : 0;
    g_autoptr(GString) page = without_scripts(document, html + mark, html + size);
    htmlParserCtxt *parser = htmlNewParserCtxt();
    if (!parser)
        g_error("out of memory");
    parser->sax->startElement = start_element;
    parser->_private = document;
    document->tree =
        htmlCtxtReadMemory(parser, page->str, (int)MIN(page->len, G_MAXINT), NULL, "UTF-8",
                           HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                               HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT | XML_PARSE_HUGE);
    htmlFreeParserCtxt(parser);
}

void document_clear(Document *document)
{
    xmlFreeDoc(document->tree);
    g_ptr_array_unref(document->scripts);
}

const char *document_script(const Document *document, const xmlNode *script)
{
    if (!script->children || !script->children->content)
        return "";
    guint64 index = g_ascii_strtoull((const char *)script->children->content, NULL, 10);
    return index < document->scripts->len ? document->scripts->pdata[index] : "";
}
