#include "stages/compare/match/fit.h"

#include <string.h>

double mark_reach(const Comparison *comparison, const Mark *mark, double span)
{
    Tolerance tolerance = comparison->rules->tolerance;
    double size = mark->on_map ? 1
                  : span > 0   ? MIN(fabs(mark->label.position), span)
                               : fabs(mark->label.position);
    return MAX(tolerance.relative * size, tolerance.floor);
}

/* Tick text such as "6 am" only dresses a position up. A name from the data is the label itself. */
static gboolean is_dressed_up(const Comparison *comparison, const Mark *mark)
{
    return !mark->ticked || strpbrk(mark->label.text, "0123456789") ||
           wording_has_words(comparison->current->wording, mark->label.text, -1);
}

gboolean marks_share_place(const Comparison *comparison, const Mark *current, const Mark *candidate,
                           double span)
{
    if (g_str_equal(current->label.text, candidate->label.text))
        return TRUE;
    if (!mark_is_placed(current) || !mark_is_placed(candidate) || (current->ticked && candidate->ticked))
        return FALSE;
    double ours = current->label.position, theirs = candidate->label.position;
    if (ours != theirs && number_is_whole(ours) && number_is_whole(theirs))
        return FALSE;
    return fabs(ours - theirs) <= mark_reach(comparison, current, span) &&
           is_dressed_up(comparison, current) && is_dressed_up(comparison, candidate);
}

static const Value *first_named(const Mark *mark, const char *name)
{
    for (guint i = 0; *name && i < mark->count; i++)
        if (g_str_equal(mark->values[i].name, name))
            return &mark->values[i];
    return NULL;
}

/* The other mark's value of the same name. Table rows hold their columns in the same order. */
static const Value *namesake(const Mark *mark, guint index, const Mark *other)
{
    const Value *value = &mark->values[index];
    if (*value->name && index < other->count && other->values[index].name == value->name)
        return &other->values[index];
    return first_named(mark, value->name) == value ? first_named(other, value->name) : NULL;
}

/* A value may move between a mark's text, its hover data, its label and its series' name. */
static gboolean shows_somewhere(const Mark *mark, const Value *value, Tolerance tolerance)
{
    for (guint i = 0; i < mark->count; i++)
        if (values_agree(value, &mark->values[i], tolerance))
            return TRUE;
    if (value->text)
        return g_str_equal(mark->label.text, value->text) || g_str_equal(mark->series, value->text);
    return value->number == mark->label.position || value->number == number_of_text(mark->series);
}

static gboolean is_matched(const Mark *mark, guint index, const Mark *other, Tolerance tolerance)
{
    const Value *value = &mark->values[index], *twin = namesake(mark, index, other);
    return twin ? values_agree(value, twin, tolerance)
                : value->optional || shows_somewhere(other, value, tolerance);
}

gboolean marks_share_values(const Comparison *comparison, const Mark *current, const Mark *candidate)
{
    for (guint i = 0; i < current->count; i++)
        if (!is_matched(current, i, candidate, comparison->rules->tolerance))
            return FALSE;
    for (guint i = 0; i < candidate->count; i++)
        if (!is_matched(candidate, i, current, comparison->rules->tolerance))
            return FALSE;
    return TRUE;
}

/* The next value from `*index` on that has no namesake and is not shown by the other mark; else NULL. */
static const Value *next_stray(const Mark *mark, guint *index, const Mark *other, Tolerance tolerance)
{
    for (; *index < mark->count; ++*index)
        if (!namesake(mark, *index, other) && !is_matched(mark, *index, other, tolerance))
            return &mark->values[(*index)++];
    return NULL;
}

static gboolean prints_share(const Mark *mark, const Value *share, Tolerance tolerance)
{
    for (guint i = 0; i < mark->count; i++)
        if (mark->values[i].is_share && values_agree(&mark->values[i], share, tolerance))
            return TRUE;
    return FALSE;
}

static const Value *own_share(const Mark *mark, const Mark *other, Tolerance tolerance)
{
    for (guint i = 0; i < mark->count; i++)
        if (mark->values[i].is_share && !namesake(mark, i, other) &&
            !prints_share(other, &mark->values[i], tolerance))
            return &mark->values[i];
    return NULL;
}

/* A printed share may come or go, but not give way to a share of something else. */
static void check_shares(Comparison *comparison, const Mark *current, const Mark *candidate)
{
    Tolerance tolerance = comparison->rules->tolerance;
    const Value *lost = own_share(current, candidate, tolerance);
    const Value *gained = own_share(candidate, current, tolerance);
    if (lost && gained)
        comparison_check(comparison, mark_title(current), lost, gained);
}

void marks_check(Comparison *comparison, const Mark *current, const Mark *candidate)
{
    Tolerance tolerance = comparison->rules->tolerance;
    guint before = comparison->differences->len;
    for (guint i = 0; i < current->count; i++) {
        const Value *value = &current->values[i], *twin = namesake(current, i, candidate);
        gboolean repeats = twin && value->optional && twin->optional;
        if (twin && value->is_label && g_str_equal(current->label.text, candidate->label.text) &&
            !value->text != !twin->text)
            continue;
        if (twin &&
            !(repeats && (comparison->differences->len > before || values_agree(value, twin, tolerance))))
            comparison_check(comparison, mark_title(current), value, twin);
    }
    if (comparison->differences->len == before)
        check_shares(comparison, current, candidate);
    for (guint i = 0, j = 0;;) {
        const Value *lost = next_stray(current, &i, candidate, tolerance);
        const Value *gained = next_stray(candidate, &j, current, tolerance);
        if (!lost && !gained)
            return;
        comparison_note(comparison, DIFFERENCE_VALUE, mark_title(current), lost, gained);
    }
}
