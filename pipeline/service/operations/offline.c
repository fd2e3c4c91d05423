#include "service/operations/offline.h"

#include "sandbox/runtime.h"

/* A script tag that loads plotly.js from any CDN or folder. The bounds keep the search linear on a report
 * full of unclosed tags. */
#define LIBRARY_TAG                                                                                          \
    "<script\\s[^<>]{0,500}?\\bsrc\\s*=\\s*[\"']?[^\"'<>\\s]{0,500}?plotly[^<>]{0,1000}+>\\s{0,100}</"       \
    "script\\s*>"

#define OTHER_SCRIPT                                                                                         \
    "<script\\s[^<>]{0,500}?\\bsrc\\s*=\\s*[\"']?(?![^\"'<>\\s]{0,500}plotly)((?:https?:)?//"                \
    "[^\"'<>\\s]{1,500})"

static gboolean append_library(GString *report, const Settings *settings, GError **error)
{
    g_autofree char *python = runtime_python(settings);
    g_autoptr(json_t) runtime = runtime_describe(python, error);
    g_autofree char *library = NULL;
    if (!runtime || !g_file_get_contents(json_text_or(runtime, "plotly_js", ""), &library, NULL, error))
        return FALSE;
    g_string_append(report, "<script>");
    g_string_append(report, library);
    g_string_append(report, "</script>");
    return TRUE;
}

static GString *with_own_library(const Settings *settings, const char *html, size_t size)
{
    g_autoptr(GRegex) tag = g_regex_new(LIBRARY_TAG, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!g_regex_match_full(tag, html, (gssize)size, 0, 0, &match, NULL) ||
        !g_match_info_fetch_pos(match, 0, &start, &end))
        return g_string_new_len(html, (gssize)size);

    GString *report = g_string_new_len(html, start);
    g_autoptr(GError) error = NULL;
    if (!append_library(report, settings, &error)) {
        g_autofree char *notice =
            g_markup_printf_escaped("<p>Assay has no plotly.js to draw this with: %s</p>", error->message);
        g_string_append(report, notice);
    }
    /* Further copies of the tag stay. The sandbox refuses them, and the library is there already. */
    return g_string_append_len(report, html + end, (gssize)size - end);
}

/* Adds a notice if the report loads another library from the network. The report's frame blocks that, and the
 * chart would otherwise be blank with no explanation. */
static void explain_blank(GString *report, const char *html, size_t size)
{
    g_autoptr(GRegex) tag = g_regex_new(OTHER_SCRIPT, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(tag, html, (gssize)size, 0, 0, &match, NULL))
        return;
    g_autofree char *address = g_match_info_fetch(match, 1), *valid = g_utf8_make_valid(address, -1);
    g_autofree char *notice = g_markup_printf_escaped(
        "<p id=\"assay-notice\" style=\"position:fixed;inset:auto 0 0;margin:0;padding:.5em 1em;z-index:9999;"
        "background:#fff3cd;color:#000;font:14px sans-serif\">This report loads %s, and reports may not "
        "reach the "
        "network here. What that script draws is missing. Open the report's own file to see it, or have the "
        "recipe "
        "put the library in the page.</p>",
        valid);
    g_string_append(report, notice);
}

GString *offline_report(const Settings *settings, const char *html, size_t size)
{
    GString *report = with_own_library(settings, html, size);
    explain_blank(report, html, size);
    /* A lone figure is as tall as its frame, so that the body's margin would make it scroll. */
    return g_string_append(report,
                           "<style>:where(body:has(> div:first-child:last-of-type > .plotly-graph-div)) "
                           "{ margin-block: 0 }</style>");
}
