#include "stages/compare/match/marks.h"

#include <string.h>

#include "stages/compare/match/fit.h"
#include "stages/compare/match/nearness.h"

typedef struct Slot {
    const Mark *mark;
    struct Slot *partner;
} Slot;

typedef struct {
    Slot *slots;
    guint count;
} Side;

typedef struct {
    Comparison *comparison;
    Side current, candidate;
    double span;
} Match;

static int order_marks(const Mark *a, const Mark *b)
{
    int order = strcmp(a->label.text, b->label.text);
    for (guint i = 0; order == 0 && i < MIN(a->count, b->count); i++)
        order = values_order(&a->values[i], &b->values[i]);
    return order;
}

static int order_slots(const void *a, const void *b)
{
    return order_marks(((const Slot *)a)->mark, ((const Slot *)b)->mark);
}

static Side side_new(const GArray *marks)
{
    Side side = {g_new0(Slot, marks->len + 1), marks->len};
    for (guint i = 0; i < marks->len; i++)
        side.slots[i].mark = mark_at(marks, i);
    qsort(side.slots, side.count, sizeof(Slot), order_slots);
    return side;
}

static double measure_span(const GArray *marks)
{
    double least = NAN, most = NAN;
    for (guint i = 0; i < marks->len; i++) {
        least = fmin(least, mark_at(marks, i)->label.position);
        most = fmax(most, mark_at(marks, i)->label.position);
    }
    return most - least;
}

static void join(Slot *ours, Slot *theirs)
{
    ours->partner = theirs;
    theirs->partner = ours;
}

static gboolean fits(const Match *match, const Slot *ours, const Slot *theirs)
{
    return marks_share_place(match->comparison, ours->mark, theirs->mark, match->span) &&
           marks_share_values(match->comparison, ours->mark, theirs->mark);
}

/* One walk down both sides settles nearly everything. Returns how many pairs it made. */
static guint pair_in_step(Match *match)
{
    guint pairs = 0;
    for (guint i = 0, j = 0; i < match->current.count && j < match->candidate.count;) {
        Slot *ours = &match->current.slots[i], *theirs = &match->candidate.slots[j];
        int order = g_str_equal(ours->mark->label.text, theirs->mark->label.text) && fits(match, ours, theirs)
                        ? 0
                    : order_slots(ours, theirs) < 0 ? -1
                                                    : 1;
        if (order == 0)
            join(ours, theirs);
        pairs += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return pairs;
}

static void pair_by_nearness(Match *match)
{
    g_autofree gint *partners = g_new(gint, match->current.count);
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    g_autoptr(GPtrArray) theirs = g_ptr_array_new();
    for (guint i = 0; i < match->current.count; i++) {
        const Slot *slot = &match->current.slots[i];
        g_ptr_array_add(ours, (gpointer)slot->mark);
        partners[i] = slot->partner ? (gint)(slot->partner - match->candidate.slots) : -1;
    }
    for (guint i = 0; i < match->candidate.count; i++)
        g_ptr_array_add(theirs, (gpointer)match->candidate.slots[i].mark);
    nearness_pair(match->comparison, ours, theirs, match->span, partners);
    for (guint i = 0; i < match->current.count; i++)
        if (partners[i] >= 0)
            join(&match->current.slots[i], &match->candidate.slots[partners[i]]);
}

static const char *by_name(const Mark *mark)
{
    return mark->name;
}

static const char *by_label(const Mark *mark)
{
    return mark->label.text;
}

/* What is left over has changed. Pairing it by name or label lets the reason give both values. */
static void pair_changed(Match *match, const char *(*key_of)(const Mark *))
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_queue_free);
    for (Slot *theirs = match->candidate.slots; theirs->mark; theirs++) {
        const char *key = theirs->partner ? NULL : key_of(theirs->mark);
        if (key && !g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, (gpointer)key, g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(waiting, key), theirs);
    }
    for (Slot *ours = match->current.slots; ours->mark; ours++) {
        const char *key = ours->partner ? NULL : key_of(ours->mark);
        GQueue *queue = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (queue && queue->length)
            join(ours, g_queue_pop_head(queue));
    }
}

static Value position_of(const Mark *mark)
{
    return mark_is_placed(mark) && !mark->ticked
               ? value_of_number(mark->on_map ? "longitude" : "x", mark->label.position)
               : value_of_text("label", mark->label.text);
}

static void note_pair(const Match *match, const Mark *current, const Mark *candidate)
{
    Value ours = position_of(current), theirs = position_of(candidate);
    if (!marks_share_place(match->comparison, current, candidate, match->span))
        comparison_note(match->comparison, DIFFERENCE_VALUE, mark_title(current), &ours, &theirs);
    marks_check(match->comparison, current, candidate);
}

static void note_single(Comparison *comparison, DifferenceKind kind, const Mark *mark)
{
    Value shown = value_of_text("", "shown");
    for (guint i = mark->count; i > 0; i--)
        if (!mark->values[i - 1].is_label)
            shown = mark->values[i - 1];
    gboolean missing = kind == DIFFERENCE_MISSING;
    if (!mark->optional)
        comparison_note(comparison, kind, mark_title(mark), missing ? &shown : NULL, missing ? NULL : &shown);
}

static gboolean has_twin(const Match *match, const Slot *ours)
{
    return (ours > match->current.slots && fits(match, ours - 1, ours->partner)) ||
           (ours[1].mark && fits(match, ours + 1, ours->partner));
}

static GArray *note_all(const Match *match, const GArray *current)
{
    g_autofree const Slot **as_drawn = g_new0(const Slot *, current->len + 1);
    for (const Slot *ours = match->current.slots; ours->mark; ours++)
        as_drawn[ours->mark - mark_at(current, 0)] = ours;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(MarkPair));
    for (guint i = 0; as_drawn[i]; i++) {
        const Slot *ours = as_drawn[i];
        if (!ours->partner) {
            note_single(match->comparison, DIFFERENCE_MISSING, ours->mark);
            continue;
        }
        MarkPair pair = {ours->mark, ours->partner->mark};
        note_pair(match, pair.current, pair.candidate);
        if (!has_twin(match, ours))
            g_array_append_val(pairs, pair);
    }
    for (const Slot *theirs = match->candidate.slots; theirs->mark; theirs++)
        if (!theirs->partner)
            note_single(match->comparison, DIFFERENCE_EXTRA, theirs->mark);
    return pairs;
}

GArray *marks_compare(Comparison *comparison, const GArray *current, const GArray *candidate)
{
    Match match = {comparison, side_new(current), side_new(candidate), .span = measure_span(current)};
    comparison->place.size = current->len;
    if (pair_in_step(&match) < MIN(current->len, candidate->len)) {
        pair_by_nearness(&match);
        pair_changed(&match, by_name);
        pair_changed(&match, by_label);
    }
    GArray *pairs = note_all(&match, current);
    g_free(match.current.slots);
    g_free(match.candidate.slots);
    return pairs;
}
