#include "service/client/hunks.h"

#include <glib.h>

enum {
    CONTEXT = 3,
    /* Aligning takes memory for each pair of an old and a new line. With more pairs than this, the changed
     * part is shown as removed and added whole. */
    MAX_PAIRS = 1 << 23,
};

typedef struct {
    char **at;
    size_t count;
} Lines;

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *line;
} Step;

static char **split_lines(const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\r\n", "\n", 0);
    if (g_str_has_suffix(plain->str, "\n"))
        g_string_truncate(plain, plain->len - 1);
    return g_strsplit(plain->str, "\n", -1);
}

static void add_steps(GArray *steps, char mark, char **lines, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(steps, &(Step){mark, lines[i]}, 1);
}

/* Returns a matrix. Its cell [i * (new.count + 1) + j] is the length of the longest common subsequence of the
 * old lines from i on and the new lines from j on. */
static guint16 *common_lengths(Lines old, Lines new)
{
    size_t width = new.count + 1;
    guint16 *lengths = g_new0(guint16, (old.count + 1) * width);
    for (size_t i = old.count; i-- > 0;) {
        for (size_t j = new.count; j-- > 0;) {
            guint16 *cell = &lengths[i * width + j];
            *cell = g_str_equal(old.at[i], new.at[j]) ? cell[width + 1] + 1 : MAX(cell[width], cell[1]);
        }
    }
    return lengths;
}

static void align_changed(GArray *steps, Lines old, Lines new)
{
    g_autofree guint16 *lengths = old.count * new.count <= MAX_PAIRS ? common_lengths(old, new) : NULL;
    size_t i = 0, j = 0, width = new.count + 1;
    while (lengths && i < old.count && j < new.count) {
        const guint16 *cell = &lengths[i * width + j];
        char mark = g_str_equal(old.at[i], new.at[j]) ? ' ' : cell[width] >= cell[1] ? '-' : '+';
        add_steps(steps, mark, mark == '+' ? &new.at[j] : &old.at[i], 1);
        i += mark != '+';
        j += mark != '-';
    }
    add_steps(steps, '-', old.at + i, old.count - i);
    add_steps(steps, '+', new.at + j, new.count - j);
}

static GArray *align(Lines old, Lines new)
{
    size_t head = 0, tail = 0, shorter = MIN(old.count, new.count);
    while (head < shorter && g_str_equal(old.at[head], new.at[head]))
        head++;
    while (head + tail < shorter && g_str_equal(old.at[old.count - 1 - tail], new.at[new.count - 1 - tail]))
        tail++;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    add_steps(steps, ' ', old.at, head);
    align_changed(steps, (Lines){old.at + head, old.count - head - tail},
                  (Lines){new.at + head, new.count - head - tail});
    add_steps(steps, ' ', old.at + old.count - tail, tail);
    return steps;
}

static gboolean is_near_change(const GArray *steps, guint at)
{
    for (guint i = at > CONTEXT ? at - CONTEXT : 0; i < steps->len && i <= at + CONTEXT; i++)
        if (g_array_index(steps, Step, i).mark != ' ')
            return TRUE;
    return FALSE;
}

static char *format_hunks(const GArray *steps)
{
    GString *text = g_string_new(NULL);
    guint old_line = 0, new_line = 0;
    for (guint i = 0; i < steps->len; i++) {
        g_autoptr(GString) hunk = g_string_new(NULL);
        guint old_count = 0, new_count = 0;
        for (; i < steps->len && is_near_change(steps, i); i++) {
            const Step *step = &g_array_index(steps, Step, i);
            g_string_append_printf(hunk, "%c%s\n", step->mark, step->line);
            old_count += step->mark != '+';
            new_count += step->mark != '-';
        }
        if (hunk->len > 0)
            g_string_append_printf(text, "@@ -%u,%u +%u,%u @@\n%s", old_line + (old_count > 0), old_count,
                                   new_line + (new_count > 0), new_count, hunk->str);
        /* The step that ended the hunk is a common line. */
        old_line += old_count + 1;
        new_line += new_count + 1;
    }
    return g_string_free(text, FALSE);
}

char *hunks_between(const char *before, const char *after)
{
    g_auto(GStrv) old = split_lines(before);
    g_auto(GStrv) new = split_lines(after);
    g_autoptr(GArray) steps = align((Lines){old, g_strv_length(old)}, (Lines){new, g_strv_length(new)});
    return format_hunks(steps);
}
