#include "report/document/calls.h"

#include <string.h>

enum {
    /* After this many values on a page, the rest of its scripts is treated as code rather than data. */
    MAX_VALUES = 20000000,
    MAX_ARGUMENTS = 3,
    MAX_WORDS_OF_TARGET = 20
};

static void literal_clear(gpointer data)
{
    json_decref(((Literal *)data)->value);
}

Calls *calls_new(void)
{
    Calls *calls = g_new(Calls, 1);
    *calls = (Calls){.literals = g_array_new(FALSE, FALSE, sizeof(Literal)),
                     .plots = g_array_new(FALSE, FALSE, sizeof(PlotCall)),
                     .scope = {.variables = json_object(), .budget = MAX_VALUES},
                     .other_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(calls->literals, literal_clear);
    return calls;
}

void calls_free(Calls *calls)
{
    g_array_unref(calls->literals);
    g_array_unref(calls->plots);
    json_decref(calls->scope.variables);
    g_hash_table_unref(calls->other_names);
    g_free(calls);
}

/* Takes a literal if it makes up the whole expression, which the array in `[1, 2].map(f)` does not. Otherwise
 * it returns NULL and leaves the cursor before the expression. */
static Literal *take_literal(Calls *calls, Cursor *cursor)
{
    cursor_peek(cursor);
    Cursor after = *cursor;
    guint variables_before = calls->scope.variables_used;
    Literal literal = {.start = after.at, .value = literal_read(&after, &calls->scope)};
    literal.end = after.at;
    literal.by_variable = calls->scope.variables_used > variables_before;
    char next = cursor_peek(&after);
    if (!literal.value || !(g_ascii_isalpha(next) || strchr(",;)}", next))) {
        json_decref(literal.value);
        return NULL;
    }
    *cursor = after;
    g_array_append_val(calls->literals, literal);
    return &g_array_index(calls->literals, Literal, calls->literals->len - 1);
}

static void read_declaration(Calls *calls, Cursor *cursor)
{
    g_autofree char *name = cursor_take_name(cursor);
    gint64 budget = calls->scope.budget;
    Literal *literal = name && cursor_take(cursor, "=") ? take_literal(calls, cursor) : NULL;
    if (literal) {
        literal->by_variable = TRUE;
        json_object_set_new(calls->scope.variables, name,
                            json_pack("[OI]", literal->value, (json_int_t)(budget - calls->scope.budget)));
    } else if (name) {
        g_hash_table_add(calls->other_names, g_steal_pointer(&name));
    }
}

static void skip_word(Calls *calls, Cursor *cursor)
{
    gboolean is_member = cursor->last == '.' && cursor->at[-2] != '.';
    Cursor name_only = *cursor;
    char *name = is_member ? NULL : cursor_take_name(&name_only);
    if (name)
        g_hash_table_add(calls->other_names, name);
    char *template = cursor_peek(cursor) == '`' ? cursor->at : NULL;
    cursor_skip(cursor);
    /* A template string can contain code, so treat every word in it as a name that the code uses. */
    for (Cursor inside = {.at = template, .end = cursor->at}; template && inside.at < inside.end;) {
        char *word = g_ascii_isspace(*inside.at) || *inside.at == '/' ? NULL : cursor_take_name(&inside);
        calls->other_calls |= g_strcmp0(word, "Plotly") == 0;
        if (word)
            g_hash_table_add(calls->other_names, word);
        else
            inside.at++;
    }
}

/* Reads the arguments after the first, which names the element. Returns whether all of them are data. */
static gboolean read_arguments(Calls *calls, Cursor *cursor, json_t *values[MAX_ARGUMENTS],
                               gboolean *by_variable)
{
    for (int words = 0; words < MAX_WORDS_OF_TARGET && !strchr(",;", cursor_peek(cursor)); words++)
        skip_word(calls, cursor);
    for (int i = 0; i < MAX_ARGUMENTS && cursor_take(cursor, ","); i++) {
        const Literal *literal = take_literal(calls, cursor);
        if (!literal)
            return FALSE;
        values[i] = literal->value;
        *by_variable |= literal->by_variable;
    }
    return cursor_take(cursor, ")");
}

static void read_plot(Calls *calls, Cursor *cursor)
{
    json_t *values[MAX_ARGUMENTS] = {0};
    PlotCall call = {.place = cursor->at};
    gboolean whole = read_arguments(calls, cursor, values, &call.by_variable);
    call.figure = json_is_object(values[0]) ? (Figure){.traces = json_object_get(values[0], "data"),
                                                       .layout = json_object_get(values[0], "layout"),
                                                       .frames = json_object_get(values[0], "frames")}
                                            : (Figure){.traces = values[0], .layout = values[1]};
    call.figure.certain = whole;
    if (json_is_array(call.figure.traces))
        g_array_append_val(calls->plots, call);
}

static void read_frames(Calls *calls, Cursor *cursor)
{
    json_t *values[MAX_ARGUMENTS] = {0};
    PlotCall *call = calls->plots->len ? &g_array_index(calls->plots, PlotCall, calls->plots->len - 1) : NULL;
    if (call && !call->figure.frames && read_arguments(calls, cursor, values, &call->by_variable))
        call->figure.frames = values[0];
    else
        calls->other_calls = TRUE;
}

static void read_embed(Calls *calls, Cursor *cursor)
{
    json_t *values[MAX_ARGUMENTS] = {0}, *option;
    gboolean by_variable = FALSE;
    guint first = calls->literals->len;
    calls->other_embeds |= !read_arguments(calls, cursor, values, &by_variable);
    const char *name;
    json_object_foreach (values[1], name, option)
        calls->other_embeds |= !g_strv_contains((const char *[]){"mode", "actions", "renderer", NULL}, name);
    /* Drop the arguments that only name a variable. That chart is already a literal where it is declared. */
    for (guint i = calls->literals->len; i-- > first;) {
        const Literal *literal = &g_array_index(calls->literals, Literal, i);
        if (*literal->start != '{')
            g_array_remove_index(calls->literals, i);
    }
}

void calls_read(Calls *calls, const Token *script)
{
    for (Cursor cursor = {.at = script->text, .end = script->text + script->length};
         cursor.at < cursor.end;) {
        if (cursor_take(&cursor, "var") || cursor_take(&cursor, "let") || cursor_take(&cursor, "const"))
            read_declaration(calls, &cursor);
        else if (cursor_take(&cursor, "Plotly.newPlot(") || cursor_take(&cursor, "Plotly.react("))
            read_plot(calls, &cursor);
        else if (cursor_take(&cursor, "Plotly.addFrames("))
            read_frames(calls, &cursor);
        else if (cursor_take(&cursor, "Plotly.animate(") || cursor_take(&cursor, "Plotly.Plots.resize("))
            continue;
        else if (cursor_take(&cursor, "Plotly"))
            calls->other_calls = TRUE;
        else if (cursor_take(&cursor, "vegaEmbed("))
            read_embed(calls, &cursor);
        else if (cursor_take(&cursor, "then") || cursor_take(&cursor, "await"))
            calls->other_embeds = TRUE;
        else
            skip_word(calls, &cursor);
    }
}

gboolean calls_variables_are_private(const Calls *calls)
{
    const char *name;
    json_t *variable;
    json_object_foreach (calls->scope.variables, name, variable)
        if (g_hash_table_contains(calls->other_names, name))
            return FALSE;
    return TRUE;
}
