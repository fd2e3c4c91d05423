/* Reads from a script where to aim, line by line. As in clues.c, a misreading costs only a change. */
#include <math.h>

#include "sandbox/script.h"
#include "stages/refute/clues.h"

/* What a line divides by, and the places that it rounds to. */
static void read_steps(Subject *subject, const char *line, const GPtrArray *attributes)
{
    g_autoptr(GRegex) steps = g_regex_new("([/%] *|\\.round\\()(-?\\d+(?:\\.\\d+)?)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(steps, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *sign = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
        double number = g_ascii_strtod(digits, NULL);
        add_step(subject, attributes, *sign == '.' ? pow(10, -number) : number);
    }
}

/* The columns by which a call tells rows apart. */
static void read_script_keys(Subject *subject, const char *line)
{
    g_autoptr(GRegex) calls =
        g_regex_new("\\b(?:drop_duplicates|duplicated|groupby|pivot|set_index)\\(([^)]*)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(calls, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *arguments = g_match_info_fetch(match, 1);
        g_auto(GStrv) words = g_strsplit_set(arguments, "\"'.,[] ", -1);
        GPtrArray *attributes = arena_list(subject->arena);
        EACH (Table, table, subject->tables)
            EACH (Attribute, attribute, table->used)
                if (g_strv_contains((const char *const *)words, attribute->name))
                    list_add(attributes, attribute);
        add_keys(subject, attributes);
        subject->has_cut |= attributes->len && strstr(line, "duplicate");
    }
}

/* A line's constants go to the columns that it names. A line that both scripts have is no part of the
 * rewrite. */
static void read_script(Subject *subject, const char *script, const char *other)
{
    g_autoptr(GRegex) pieces = g_regex_new(
        "#.*|\"([^\"\\\\]*)\"|'([^'\\\\]*)'|\\.([A-Za-z_]\\w*)|[A-Za-z_]\\w*|(-?\\d[\\d_]*(?:\\.\\d+)?)", 0,
        0, NULL);
    g_auto(GStrv) lines = g_strsplit(script, "\n", -1), shared = g_strsplit(other, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_strv_contains((const char *const *)shared, *line))
            continue;
        GPtrArray *attributes = arena_list(subject->arena), *numbers = arena_list(subject->arena),
                  *strings = arena_list(subject->arena);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(pieces, *line, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int group = g_match_info_get_match_count(match) - 1;
            char *text = arena_take(subject->arena, g_match_info_fetch(match, group));
            Attribute *named = group && group < 4 ? subject_attribute(subject, text, NULL) : NULL;
            list_add_once(attributes, named);
            g_autoptr(GString) digits = g_string_new(text);
            g_string_replace(digits, "_", "", 0);
            if (group == 4)
                list_add(numbers, sql_number_text(subject, g_ascii_strtod(digits->str, NULL)));
            else if ((group == 1 || group == 2) && !named)
                list_add(strings, text);
        }
        gboolean tests_text = g_regex_match_simple(
            "[=!<>]=|[<>]|\\b(isin|map|replace|between|\\w+with|contains)\\(", *line, 0, 0);
        EACH (char, number, numbers)
            aim(subject, attributes, number, TRUE);
        EACH (char, string, strings)
            if (tests_text || g_ascii_isdigit(*string))
                aim(subject, attributes, string, FALSE);
        EACH (Parameter, parameter, subject->parameters)
            if (g_ptr_array_find_with_equal_func(strings, parameter->name, g_str_equal, NULL))
                aim_parameter(subject, attributes, parameter);
        read_steps(subject, *line, attributes);
        read_script_keys(subject, *line);
    }
}

void clues_from_script(Subject *subject, const char *script, const char *other)
{
    Draws draws = script_tier(script) > TIER_PLOTLY ? DRAWS_PICTURES
                  : strstr(script, "plotly")        ? DRAWS_FIGURES
                                                    : DRAWS_NOTHING;
    subject->draws = MAX(subject->draws, draws);
    subject->script_joins |= g_regex_match_simple("\\bmerge\\(|\\w\\.join\\(", script, 0, 0);
    read_group_sizes(subject, script);
    read_script(subject, script, other);
}
