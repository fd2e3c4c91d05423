#include "front/web/offline.h"

#include "sandbox/runtime.h"

/* From any CDN or folder. The bounds keep the search linear on a report full of unclosed tags. */
#define LIBRARY_TAG                                                                                          \
    "<script\\s[^<>]{0,500}?\\bsrc\\s*=\\s*[\"']?[^\"'<>\\s]{0,500}?plotly[^<>]{0,1000}+>\\s{0,100}</"       \
    "script\\s*>"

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

GString *offline_report(const Settings *settings, const char *html, size_t size)
{
    /* A lone figure is as tall as its frame, so that the body's margin would make it scroll. */
    return g_string_append(with_own_library(settings, html, size),
                           "<style>:where(body:has(> div:first-child:last-of-type > .plotly-graph-div)) "
                           "{ margin-block: 0 }</style>");
}
