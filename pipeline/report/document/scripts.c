#include "report/document/scripts.h"

#include <string.h>

#include "report/document/calls.h"
#include "report/document/markup.h"

enum {
    BANNER_BYTES = 100
};

typedef struct {
    Document *document;
    Calls *calls;
    gboolean private_variables;
    guint next_literal, next_plot;
    char *code;        /* where the code that is in no token yet starts */
    char *tried_to;    /* a figure's JSON was looked for up to here, which keeps the search linear */
    GHashTable *drawn; /* the lists of traces that a call draws */
} Splitter;

gboolean data_is_vega(const json_t *data)
{
    return g_str_has_prefix(json_text_or(data, "$schema", ""), "https://vega.github.io/schema/");
}

static gboolean is_library(const Token *script)
{
    return memmem(script->text, MIN(script->length, BANNER_BYTES), "* plotly.js ", strlen("* plotly.js ")) !=
           NULL;
}

/* A script of another type is a template or plain text, in which 3 and 3.0 are not the same. */
static gboolean is_javascript(const GArray *markup, guint index)
{
    const Token *script = &g_array_index(markup, Token, index);
    Token type;
    if (script->kind != TOKEN_SCRIPT || is_library(script))
        return FALSE;
    if (!tag_attribute(script - 1, "type", &type))
        return TRUE;
    g_autofree char *name = g_ascii_strdown(type.text, type.length);
    return g_strv_contains(
        (const char *[]){"", "module", "text/javascript", "application/javascript", "application/json", NULL},
        name);
}

static void end_code(Splitter *splitter, char *end)
{
    Token code = {.text = splitter->code, .length = (guint32)(end - splitter->code), .kind = TOKEN_SCRIPT};
    if (code.length)
        g_array_append_val(splitter->document->tokens, code);
}

static void add_value(Splitter *splitter, char *start, char *end, json_t *data)
{
    end_code(splitter, start);
    Token token = {start, (guint32)(end - start), data ? TOKEN_DATA : TOKEN_NUMBER, json_incref(data)};
    g_array_append_val(splitter->document->tokens, token);
    splitter->code = end;
}

static void add_figure(Splitter *splitter, Figure figure)
{
    figure.token = splitter->document->tokens->len;
    json_incref(figure.traces);
    json_incref(figure.layout);
    json_incref(figure.frames);
    g_array_append_val(splitter->document->figures, figure);
}

static void add_plots_before(Splitter *splitter, const char *place)
{
    const GArray *plots = splitter->calls->plots;
    for (; splitter->next_plot < plots->len; splitter->next_plot++) {
        PlotCall call = g_array_index(plots, PlotCall, splitter->next_plot);
        if (call.place > place)
            return;
        call.figure.certain &=
            !splitter->calls->other_calls && (splitter->private_variables || !call.by_variable);
        add_figure(splitter, call.figure);
    }
}

static gboolean is_figure(const json_t *value)
{
    return json_is_array(json_object_get(value, "data")) && json_is_object(json_object_get(value, "layout"));
}

/* Makes a data token of the literal at the cursor, if calls_read() found one there. If other code can read
 * the literal, its exact spelling may matter, so it usually stays code. */
static gboolean take_literal(Splitter *splitter, Cursor *cursor)
{
    const GArray *literals = splitter->calls->literals;
    while (splitter->next_literal < literals->len) {
        const Literal *literal = &g_array_index(literals, Literal, splitter->next_literal);
        if (literal->start > cursor->at)
            break;
        splitter->next_literal++;
        gboolean drawn = is_figure(literal->value) && *literal->start == '{' &&
                         g_hash_table_contains(splitter->drawn, json_object_get(literal->value, "data"));
        if (literal->start == cursor->at &&
            (!literal->by_variable || splitter->private_variables || drawn || data_is_vega(literal->value))) {
            add_value(splitter, literal->start, literal->end, literal->value);
            *cursor = (Cursor){literal->end, cursor->end, ']'};
            return TRUE;
        }
    }
    return FALSE;
}

/* Makes a data token of a figure or a typed array as Plotly's to_json() writes it. This catches scripts that
 * pass the data to Plotly in a way that calls_read() does not know. */
static gboolean take_plotly_json(Splitter *splitter, Cursor *cursor)
{
    gboolean typed = g_str_has_prefix(cursor->at, "{\"dtype\":");
    if (!typed && (cursor->at < splitter->tried_to || !g_str_has_prefix(cursor->at, "{\"data\":")))
        return FALSE;
    Cursor after = *cursor;
    LiteralScope scope = {.budget = splitter->calls->scope.budget};
    g_autoptr(json_t) value = literal_read(&after, &scope);
    splitter->calls->scope.budget = scope.budget;
    splitter->tried_to = MAX(splitter->tried_to, after.at);
    if (!json_is_array(value) && !is_figure(value))
        return FALSE;
    if (is_figure(value))
        add_figure(splitter, (Figure){.traces = json_object_get(value, "data"),
                                      .layout = json_object_get(value, "layout"),
                                      .frames = json_object_get(value, "frames")});
    add_value(splitter, cursor->at, after.at, value);
    *cursor = after;
    return TRUE;
}

static void split(Splitter *splitter, const Token *script)
{
    Cursor cursor = {.at = script->text, .end = script->text + script->length};
    for (splitter->code = cursor.at; cursor_peek(&cursor);) {
        char *start = cursor.at;
        double number;
        add_plots_before(splitter, start);
        if (take_literal(splitter, &cursor) || take_plotly_json(splitter, &cursor))
            continue;
        /* The digits of ".50" are not a number by themselves. */
        if (start[-1] != '.' && cursor_take_number(&cursor, &number))
            add_value(splitter, start, cursor.at, NULL);
        else
            cursor_skip(&cursor);
    }
    end_code(splitter, cursor.end);
}

/* Code in an attribute, such as onclick, can do anything to a figure. */
static gboolean has_handler(const Token *tag)
{
    for (guint32 i = 1; tag->kind == TOKEN_START_TAG && i + 2 < tag->length; i++)
        if (g_ascii_isspace(tag->text[i]) && g_ascii_strncasecmp(tag->text + i + 1, "on", 2) == 0)
            return memchr(tag->text + i, '(', tag->length - i) != NULL;
    return FALSE;
}

void scripts_split(Document *document, const GArray *markup)
{
    g_autoptr(Calls) calls = calls_new();
    gboolean handlers = FALSE;
    for (guint i = 0; i < markup->len; i++) {
        const Token *token = &g_array_index(markup, Token, i);
        if (is_javascript(markup, i))
            calls_read(calls, token);
        if (has_handler(token)) {
            handlers = TRUE;
            calls->other_calls |= memmem(token->text, token->length, "Plotly", strlen("Plotly")) != NULL;
        }
    }
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < calls->plots->len; i++)
        if (!g_hash_table_add(drawn, g_array_index(calls->plots, PlotCall, i).figure.traces))
            calls->other_calls = TRUE;
    Splitter splitter = {.document = document,
                         .calls = calls,
                         .private_variables = !handlers && calls_variables_are_private(calls),
                         .tried_to = document->source,
                         .drawn = drawn};
    document->vega_certain = splitter.private_variables && !calls->other_embeds;
    for (guint i = 0; i < markup->len; i++) {
        Token token = g_array_index(markup, Token, i);
        if (is_javascript(markup, i)) {
            split(&splitter, &token);
            continue;
        }
        token.kind = token.kind == TOKEN_SCRIPT && is_library(&token) ? TOKEN_LIBRARY : token.kind;
        g_array_append_val(document->tokens, token);
    }
}
