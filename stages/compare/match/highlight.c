#include "stages/compare/match/highlight.h"

#include <string.h>

#include "stages/compare/match/fit.h"

enum {
    MOST_SHADES = 8, /* more are a gradient, in which rounding moves marks between shades */
    LISTED = 6,
    MOST_CHOICES = 2000 /* pairs of words that are looked up in the scripts */
};

/* One side's marks, in groups that look alike. */
typedef struct {
    guint count, groups;
    const Mark **marks; /* in the order of the pairs */
    guint *group;       /* of each mark, from 0 */
    guint usual;        /* the largest group */
    guint usual_size;
    gboolean in_series;
} Grouping;

static void grouping_clear(Grouping *grouping)
{
    g_free(grouping->marks);
    g_free(grouping->group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grouping, grouping_clear)

static void number_groups(Grouping *grouping, Looks looks)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint *sizes = g_new0(guint, grouping->count + 1);
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < grouping->count; i++) {
        const Mark *mark = grouping->marks[i];
        g_string_append(g_string_assign(key, mark->style), looks == LOOKS_OF_SERIES ? mark->series : "");
        if (!g_hash_table_contains(numbers, key->str))
            g_hash_table_insert(numbers, g_strdup(key->str), GUINT_TO_POINTER(grouping->groups++));
        guint group = grouping->group[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key->str));
        if (++sizes[group] > grouping->usual_size) {
            grouping->usual = group;
            grouping->usual_size = sizes[group];
        }
        grouping->in_series |=
            looks == LOOKS_OF_SERIES && !g_str_equal(mark->series, grouping->marks[0]->series);
    }
}

static Grouping grouping_of(const GArray *pairs, gboolean of_candidate, Looks looks)
{
    Grouping grouping = {.marks = g_new(const Mark *, pairs->len + 1), .group = g_new(guint, pairs->len + 1)};
    for (guint i = 0; i < pairs->len; i++) {
        const MarkPair *pair = &g_array_index(pairs, MarkPair, i);
        if (*pair->current->style && *pair->candidate->style)
            grouping.marks[grouping.count++] = of_candidate ? pair->candidate : pair->current;
    }
    number_groups(&grouping, looks);
    return grouping;
}

/* A palette that runs out and starts again, or the stripes of a table. */
static gboolean only_cycles(const Grouping *grouping)
{
    const Mark *first = grouping->marks[0];
    for (guint i = 1; i < grouping->count; i++)
        first = MIN(first, grouping->marks[i]);
    g_autofree guint *seen = g_new0(guint, grouping->groups);
    for (guint i = 0; i < grouping->count; i++) {
        guint *turn = &seen[(size_t)(grouping->marks[i] - first) % grouping->groups];
        if (*turn && *turn != grouping->group[i] + 1)
            return FALSE;
        *turn = grouping->group[i] + 1;
    }
    return grouping->groups > 2 || grouping->count >= FEWEST_STRIPES;
}

static gboolean says_something(const Grouping *grouping, Looks looks)
{
    if (grouping->groups <= 1 || grouping->groups == grouping->count)
        return FALSE;
    if (looks == LOOKS_OF_NAMED)
        return grouping->usual_size * 2 > grouping->count &&
               !strchr(grouping->marks[0]->style, STYLE_AUTOMATIC);
    return grouping->in_series || !only_cycles(grouping);
}

/* Groups are numbered as they first appear, so the same grouping has the same numbers. */
static gboolean same_grouping(const Grouping *a, const Grouping *b)
{
    return memcmp(a->group, b->group, a->count * sizeof *a->group) == 0;
}

static char *colour_of(const Mark *mark)
{
    return g_strndup(mark->style, strcspn(mark->style, " "));
}

/* The same marks look alike, but the author's own two or three colours have changed places. */
static gboolean colours_swapped(const Grouping *a, const Grouping *b)
{
    g_autoptr(GHashTable) ours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean moved = FALSE;
    for (guint i = 0, next = 0; i < a->count; i++) {
        if (a->group[i] != next)
            continue;
        next++;
        if (strchr(a->marks[i]->style, STYLE_AUTOMATIC) && strchr(b->marks[i]->style, STYLE_AUTOMATIC))
            return FALSE;
        g_autofree char *first = colour_of(a->marks[i]), *second = colour_of(b->marks[i]);
        moved |= !g_str_equal(first, second);
        g_hash_table_add(ours, g_strdup(first));
        g_hash_table_add(all, g_steal_pointer(&first));
        g_hash_table_add(all, g_steal_pointer(&second));
    }
    return moved && g_hash_table_size(ours) == a->groups && g_hash_table_size(all) == a->groups;
}

/* Colouring that the current version never uses is restyling. If it knows the colour, it chose not to. */
static gboolean could_have_done(const Wording *wording, const Grouping *grouping)
{
    for (guint i = 0; i < grouping->count; i++) {
        if (grouping->group[i] == grouping->usual)
            continue;
        g_autofree char *colour = colour_of(grouping->marks[i]);
        return !g_ascii_isdigit(*colour) && wording_has_phrase(wording, colour);
    }
    return FALSE;
}

/* If the candidate has the same two looks and they do not alternate, they were no stripes. */
static gboolean only_seemed_stripes(const Grouping *a, const Grouping *b)
{
    if (a->groups != 2 || b->groups != 2 || !only_cycles(a))
        return FALSE;
    g_autoptr(GHashTable) looks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < a->count; i++) {
        g_hash_table_add(looks, (gpointer)a->marks[i]->style);
        g_hash_table_add(looks, (gpointer)b->marks[i]->style);
    }
    return g_hash_table_size(looks) == 2;
}

/* Of a row with several values, it is not known which one made it a leader. */
static double leading_number(const Mark *mark)
{
    return mark->count == 2 && mark->values[0].is_label ? mark->values[1].number : mark_number(mark);
}

/* The highlight went from one mark to another of the same value. */
static gboolean is_tie(const Grouping *a, const Grouping *b)
{
    double value = NAN;
    for (guint i = 0; i < a->count; i++) {
        if ((a->group[i] == a->usual) == (b->group[i] == b->usual))
            continue;
        double number = leading_number(a->marks[i]);
        if (isnan(number) || (!isnan(value) && number != value))
            return FALSE;
        value = number;
    }
    return a->groups == 2 && b->groups == 2 && a->usual_size == a->count - 1 &&
           b->usual_size == a->usual_size && !isnan(value);
}

static void append_mark(GString *text, const Mark *mark)
{
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", mark_title(mark));
    if (!strchr(mark->style, STYLE_AUTOMATIC) && !strchr(mark->style, '|')) {
        g_autofree char *colour = colour_of(mark);
        g_string_append_printf(text, " (%s)", colour);
    }
}

/* The marks that stand out, beginning with those that do not on the other side. */
static char *describe(const Grouping *grouping, const Grouping *other)
{
    GString *text = g_string_new(NULL);
    guint listed = 0;
    for (int shared = 0; shared < 2; shared++)
        for (guint i = 0; i < grouping->count && listed < LISTED; i++)
            if (grouping->group[i] != grouping->usual && shared == (grouping->group[i] == other->group[i])) {
                append_mark(text, grouping->marks[i]);
                listed++;
            }
    if (grouping->count - grouping->usual_size > listed)
        g_string_append_printf(text, " and %u more", grouping->count - grouping->usual_size - listed);
    return g_string_free(listed ? text : g_string_assign(text, "none"), FALSE);
}

static gboolean differ(const Comparison *comparison, const Grouping *a, const Grouping *b, Looks looks)
{
    gboolean ours = says_something(a, looks), theirs = says_something(b, looks);
    if (same_grouping(a, b))
        return (ours || (a->count == 2 && looks != LOOKS_OF_NAMED)) && a->groups <= 3 &&
               colours_swapped(a, b);
    if (!ours)
        return theirs && (only_seemed_stripes(a, b) || could_have_done(comparison->rules->current, b));
    return a->in_series || a->groups <= MOST_SHADES;
}

/* The words that the other look lacks, then "" for the choice of no style at all. */
static GPtrArray *own_words(const char *look, const char *other)
{
    g_auto(GStrv) ours = g_strsplit_set(look, " :;", -1);
    g_auto(GStrv) theirs = g_strsplit_set(other, " :;", -1);
    GPtrArray *own = g_ptr_array_new_with_free_func(g_free);
    for (char **word = ours; *word; word++)
        if (**word && !g_strv_contains((const char *const *)theirs, *word))
            g_ptr_array_add(own, g_strdup(*word));
    g_ptr_array_add(own, g_strdup(""));
    return own;
}

void highlights_check_choice(Comparison *comparison, const char *current, const char *candidate)
{
    if (!current || !candidate || g_str_equal(current, candidate))
        return;
    g_autoptr(GPtrArray) ours = own_words(current, candidate);
    g_autoptr(GPtrArray) theirs = own_words(candidate, current);
    for (guint i = 0; i + 1 < ours->len * theirs->len && comparison->choices_tried++ < MOST_CHOICES; i++) {
        const char *was = ours->pdata[i / theirs->len], *is = theirs->pdata[i % theirs->len];
        if (wording_chooses_between(comparison->rules->current, was, is) &&
            wording_chooses_between(comparison->rules->candidate, was, is)) {
            comparison_note_texts(comparison, DIFFERENCE_HIGHLIGHT, "style", *was ? was : "none",
                                  *is ? is : "none");
            return;
        }
    }
}

void highlights_compare(Comparison *comparison, const GArray *pairs, Looks looks)
{
    g_auto(Grouping) current = grouping_of(pairs, FALSE, looks);
    g_auto(Grouping) candidate = grouping_of(pairs, TRUE, looks);
    if (current.groups == 1 && candidate.groups == 1)
        highlights_check_choice(comparison, current.marks[0]->style, candidate.marks[0]->style);
    if (current.count < 2 || !differ(comparison, &current, &candidate, looks))
        return;
    g_autofree char *ours = describe(&current, &candidate), *theirs = describe(&candidate, &current);
    comparison_note_texts(comparison, is_tie(&current, &candidate) ? REMARK_TIE : DIFFERENCE_HIGHLIGHT,
                          "set apart by style", ours, theirs);
}
