#include "stages/compare/plotly/calls.h"

#include <string.h>

#include "stages/compare/plotly/figure.h"
#include "stages/compare/plotly/literal.h"

enum {
    LITERAL_VALUES = 4 * REPORT_VALUES
};

struct Calls {
    Report *report;
    Source source;
    json_t *figure; /* the latest, {data, layout, frames}, held back because its frames follow it */
    const char *heading;
    gboolean draws, unclear, acts; /* of the script being read */
};

Calls *plot_calls_new(Report *report)
{
    Calls *calls = g_new(Calls, 1);
    *calls = (Calls){.report = report, .source = {.variables = json_object(), .budget = LITERAL_VALUES}};
    return calls;
}

void plot_calls_free(Calls *calls)
{
    json_decref(calls->source.variables);
    g_free(calls);
}

static void finish_figure(Calls *calls)
{
    json_auto_t *figure = g_steal_pointer(&calls->figure);
    if (figure)
        figure_read(calls->report, figure, calls->heading);
}

/* Moves past a call's first argument, which names the element to draw in. */
static gboolean skip_element(Source *source)
{
    for (int depth = 0; !(depth == 0 && source_take(source, ",")); source_skip(source)) {
        source_take(source, "");
        depth += (*source->at == '(') - (*source->at == ')');
        if (depth < 0 || !*source->at)
            return FALSE;
    }
    return TRUE;
}

/* NULL unless the whole argument is data. */
static json_t *read_argument(Source *source)
{
    json_auto_t *value = source_read(source);
    return source_take(source, ",") || *source->at == ')' ? g_steal_pointer(&value) : NULL;
}

static gboolean read_plot(Calls *calls)
{
    finish_figure(calls);
    json_auto_t *data = skip_element(&calls->source) ? read_argument(&calls->source) : NULL;
    if (!json_is_array(data)) {
        calls->figure = json_is_array(json_object_get(data, "data")) ? json_copy(data) : NULL;
        return calls->figure != NULL;
    }
    json_t *layout = source_take(&calls->source, ")") ? json_object() : read_argument(&calls->source);
    calls->figure = json_pack("{sO so*}", "data", data, "layout", layout);
    return layout != NULL;
}

static gboolean read_frames(Calls *calls)
{
    json_t *frames = skip_element(&calls->source) ? read_argument(&calls->source) : NULL;
    return json_object_set_new(calls->figure, "frames", frames) == 0;
}

static void read_call(Calls *calls)
{
    static const char *const PLOTS[] = {"newPlot", "react", "plot", NULL};
    static const char *const CHANGES[] = {"addTraces", "extendTraces", "restyle", "update", NULL};
    g_autofree char *name = source_take_name(&calls->source);
    if (!name || !source_take(&calls->source, "("))
        return;
    calls->draws = TRUE;
    if (g_strv_contains(PLOTS, name))
        calls->unclear |= !read_plot(calls);
    else if (g_str_equal(name, "addFrames"))
        calls->unclear |= !read_frames(calls);
    else
        calls->unclear |= g_strv_contains(CHANGES, name);
}

static void read_assignment(Calls *calls, const char *name)
{
    Source *source = &calls->source;
    json_auto_t *value = source_read(source);
    source_take(source, "");
    if (value && (!*source->at || strchr(";,}", *source->at) || g_ascii_isalpha(*source->at)))
        json_object_set_nocheck(source->variables, name, value);
    else
        json_object_del(source->variables, name);
}

static void read_statement_part(Calls *calls)
{
    Source *source = &calls->source;
    g_autofree char *name = source_take_name(source);
    if (!name) {
        calls->acts |= *source->at == '(';
        source_skip(source);
    } else if (g_str_equal(name, "Plotly") && source_take(source, ".")) {
        read_call(calls);
    } else if (g_str_equal(name, "innerHTML") || g_str_equal(name, "textContent") ||
               g_str_equal(name, "innerText")) {
        calls->unclear = TRUE;
    } else if (!source_take(source, "==") && !source_take(source, "=>") && source_take(source, "=")) {
        read_assignment(calls, name);
    } else if (*source->at == '.' || *source->at == '[') {
        /* The script may be changing it, and so whatever already holds it. */
        const json_t *known = json_object_get(source->variables, name);
        calls->unclear |= json_is_array(known) || json_is_object(known);
        json_object_del(source->variables, name);
    }
}

void plot_calls_read(Calls *calls, const char *script, const char *id, const char *heading)
{
    const char *start = script + strspn(script, " \t\r\n");
    if (*id && (*start == '{' || *start == '[')) {
        g_autofree char *key = g_strconcat("#", id, NULL);
        json_object_set_new_nocheck(calls->source.variables, key, json_string_nocheck(script));
        return;
    }
    calls->source.at = script;
    calls->heading = heading;
    calls->draws = calls->unclear = calls->acts = FALSE;
    while (*calls->source.at && calls->source.budget >= 0)
        read_statement_part(calls);
    finish_figure(calls);
    gboolean sets_up_mathjax = g_str_has_prefix(start, "if (window.MathJax");
    if (calls->source.budget < 0)
        calls->report->values = REPORT_VALUES;
    else if (calls->unclear || (calls->acts && !calls->draws && !sets_up_mathjax))
        report_add_unread(calls->report, calls->draws ? "a chart whose data a script works out" : "a script",
                          script);
}
