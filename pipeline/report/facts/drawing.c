#include "report/facts/drawing.h"

#include "report/facts/tags.h"

#define VEGA_SCHEMA "://vega.github.io/schema/"

/* A version of plotly.js is its major number times 1,000 plus its minor one. */
enum {
    NO_VERSION = 0,
    FROZEN_LATEST = 1058, /* what plotly-latest has been since version 2 came out */
    READS_TYPED_ARRAYS = 2028,
    ANY_VERSION = G_MAXINT,
    BANNER_BYTES = 200,
    URL_BYTES = 300,
    BUNDLE_BYTES = 100000 /* so much code in one script is a library, and may be any */
};

/* What one <script> element loads and draws. */
typedef struct {
    int plotly; /* the version that it loads */
    gboolean loads_vega;
    gboolean waits; /* it may run, or call Plotly, after the rest of the page is read */
    gboolean draws_plotly, draws_vega, has_typed_arrays;
} ScriptUse;

static gboolean token_holds(const Token *token, const char *text)
{
    return memmem(token->text, token->length, text, strlen(text)) != NULL;
}

/* From "plotly-2.27.0.min.js", "plotly.js@2/", "plotly.js/1.33.1/" or a banner's "v3.0.1". */
static int version_in(const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new("plotly.*?(?:(-latest)|[-@/v](\\d{1,2})(?:\\.(\\d{1,3})|/|$))",
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return ANY_VERSION;
    g_autofree char *major = g_match_info_fetch(match, 2), *minor = g_match_info_fetch(match, 3);
    if (!major || !*major)
        return FROZEN_LATEST;
    return MAX(1, (int)(g_ascii_strtoll(major, NULL, 10) * 1000 +
                        (minor && *minor ? g_ascii_strtoll(minor, NULL, 10) : 999)));
}

/* A report is one file, so an address that is relative to it leads nowhere. */
static void read_address(ScriptUse *use, const char *text, size_t length)
{
    g_autofree char *address = g_strndup(text, MIN(length, URL_BYTES));
    gboolean embedded = g_str_has_prefix(address, "data:");
    if (!embedded && ((*address != '/' && !strstr(address, "//")) || strstr(address, VEGA_SCHEMA)))
        return;
    if (embedded || strcasestr(address, "plotly"))
        use->plotly = embedded ? ANY_VERSION : version_in(address);
    use->loads_vega |= embedded || strcasestr(address, "vega");
}

/* Code may load a library by itself, with import or require.js. Any address in quotes may be for that. */
static void read_code(ScriptUse *use, const Token *code)
{
    const char *at = code->text, *end = at + code->length;
    while (!use->plotly && (at = memmem(at, (size_t)(end - at), "://", 3))) {
        const char *start = at;
        while (at < end && !strchr("\"'` \n", *at))
            at++;
        read_address(use, start, (size_t)(at - start));
    }
}

/* Reads the script that starts at the token `*at`, and moves past it. `*figure` counts the figures so far. */
static ScriptUse read_script(const Document *document, guint *at, guint *figure)
{
    const Token *tag = document_token(document, (*at)++);
    Token value;
    ScriptUse use = {.waits = token_holds(tag, "module") || tag_attribute(tag, "defer", &value)};
    if (tag_attribute(tag, "src", &value))
        read_address(&use, value.text, value.length);
    size_t code = 0;
    gboolean calls = FALSE;
    for (; *at < document->tokens->len && document_token(document, *at)->kind >= TOKEN_LIBRARY; ++*at) {
        const Token *token = document_token(document, *at);
        g_autofree char *banner =
            token->kind == TOKEN_LIBRARY ? g_strndup(token->text, MIN(token->length, BANNER_BYTES)) : NULL;
        use.plotly = banner ? version_in(banner) : use.plotly;
        use.draws_vega |= !banner && token_holds(token, VEGA_SCHEMA);
        use.has_typed_arrays |= !banner && token_holds(token, "\"bdata\"");
        if (token->kind == TOKEN_SCRIPT) {
            code += token->length;
            read_code(&use, token);
            calls |= token_holds(token, "Plotly");
            use.waits |= !use.draws_plotly && (token_holds(token, "function") || token_holds(token, "=>"));
        }
        for (; *figure < document->figures->len && document_figure(document, *figure)->token <= *at;
             ++*figure)
            use.draws_plotly = TRUE;
    }
    use.waits |= use.draws_plotly && !calls;
    if (code > BUNDLE_BYTES && !use.draws_plotly) {
        use.plotly = ANY_VERSION;
        use.loads_vega = TRUE;
    }
    return use;
}

Drawing drawing_check(const Document *document)
{
    int loaded = NO_VERSION, at_last = NO_VERSION;
    ScriptUse later = {0}; /* the needs that can be checked only at the end of the page */
    gboolean too_early = FALSE;
    for (guint at = 0, figure = 0; at < document->tokens->len;) {
        const Token *token = document_token(document, at);
        if (token->kind != TOKEN_START_TAG || !tag_is(token, "script")) {
            at++;
            continue;
        }
        ScriptUse use = read_script(document, &at, &figure);
        at_last = use.plotly ? use.plotly : at_last;
        loaded = use.plotly && !use.waits ? use.plotly : loaded;
        if (use.draws_plotly && !use.waits && loaded && loaded < READS_TYPED_ARRAYS && use.has_typed_arrays)
            return DRAWING_PLOTLY_TOO_OLD;
        too_early |= use.draws_plotly && !use.waits && !loaded;
        later.draws_plotly |= use.draws_plotly;
        later.has_typed_arrays |= use.draws_plotly && use.waits && use.has_typed_arrays;
        later.draws_vega |= use.draws_vega;
        later.loads_vega |= use.loads_vega;
    }
    if (later.draws_plotly && (!at_last || too_early))
        return at_last ? DRAWING_PLOTLY_TOO_LATE : DRAWING_LACKS_PLOTLY;
    if (later.has_typed_arrays && at_last < READS_TYPED_ARRAYS)
        return DRAWING_PLOTLY_TOO_OLD;
    return later.draws_vega && !later.loads_vega ? DRAWING_LACKS_VEGA : DRAWING_POSSIBLE;
}
