#include "stages/compare/report/gist.h"

#include <string.h>

#include "stages/compare/report/dates.h"
#include "stages/compare/report/wording.h"

enum {
    SHORT_NAME = 3
};

static gboolean is_calendar_name(const char *word, size_t length)
{
    static const char *const NAMES[] = {"January", "February",  "March",    "April",    "June",     "July",
                                        "August",  "September", "October",  "November", "December", "Monday",
                                        "Tuesday", "Wednesday", "Thursday", "Friday",   "Saturday", "Sunday"};
    for (size_t i = 0; length >= SHORT_NAME && i < G_N_ELEMENTS(NAMES); i++)
        if (strlen(NAMES[i]) == length && strncmp(word, NAMES[i], length) == 0)
            return TRUE;
    return FALSE;
}

/* The bytes at `at` that only join or enclose words; else 0. `before` is the byte before, or a space. */
static size_t joint_length(char before, const char *at)
{
    static const char *const JOINTS[] = {" ", "_", "to ", "->", "→", "–", "—", ", "};
    for (size_t i = 0; i < G_N_ELEMENTS(JOINTS); i++)
        if (g_str_has_prefix(at, JOINTS[i]))
            return strlen(JOINTS[i]);
    if (*at == '-') /* not the sign of "-5" or the grade "A-" */
        return g_ascii_isalnum(before) ? at[1] && at[1] != ' ' : !g_ascii_isdigit(at[1]);
    if (*at == '[' || *at == '(')
        return g_ascii_isdigit(at[1 + (at[1] == '-')]);
    return (*at == ']' || *at == ')') && g_ascii_isdigit(before);
}

/* Returns the bytes read. */
static size_t append_token(GString *gist, const char *at)
{
    gint64 time;
    size_t length = time_scan(at, &time);
    if (length && time % G_TIME_SPAN_HOUR == 0) {
        g_string_append_printf(gist, "%d ", (int)(time / G_TIME_SPAN_HOUR));
        return length;
    }
    length = MAX(word_length(at), (size_t)(g_utf8_next_char(at) - at));
    g_string_append_len(gist, at, is_calendar_name(at, length) ? SHORT_NAME : (gssize)length);
    g_string_append_c(gist, ' ');
    return length;
}

char *gist_of(const char *label)
{
    GString *gist = g_string_new(NULL);
    for (const char *at = label; *at;) {
        size_t joint = joint_length(at > label ? at[-1] : (char)' ', at);
        at += joint ? joint : append_token(gist, at);
    }
    return g_string_free(gist->len ? gist : g_string_assign(gist, label), FALSE);
}

gboolean gists_equal(const char *first, const char *second)
{
    if (g_str_equal(first, second))
        return TRUE;
    g_autofree char *a = gist_of(first), *b = gist_of(second);
    return g_str_equal(a, b);
}
