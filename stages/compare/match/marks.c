#include "stages/compare/match/marks.h"

#include <string.h>

#include "stages/compare/match/fit.h"

enum {
    ALWAYS_TRIED = 16, /* neighbours, however far they lie */
    LONGEST_CHAIN = 200,
    EFFORT_PER_MARK = 60,
    EFFORT_AT_LEAST = 2000000
};

typedef struct Slot {
    const Mark *mark;
    struct Slot *partner;
    guint visit;
} Slot;

typedef struct {
    Slot *slots;
    guint count;
} Side;

typedef struct {
    Comparison *comparison;
    Side current, candidate;
    double span;
    GPtrArray *nearby; /* the candidate's slots, by nearness */
    gint64 effort;     /* how many more neighbours may be tried */
    guint visit;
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

/* Placed marks are near each other by position, and others by value under the same label. */
static const char *district(const Mark *mark)
{
    return mark_is_placed(mark) ? "" : mark->label.text;
}

static double address(const Mark *mark)
{
    return mark_is_placed(mark) ? mark->label.position : mark_number(mark);
}

static int order_by_nearness(const Mark *a, const Mark *b)
{
    int order = strcmp(district(a), district(b));
    order = order ? order : numbers_order(address(a), address(b));
    return order ? order : numbers_order(mark_number(a), mark_number(b));
}

static int order_nearby(gconstpointer a, gconstpointer b)
{
    return order_by_nearness((*(Slot *const *)a)->mark, (*(Slot *const *)b)->mark);
}

/* Walks outwards from where a mark would stand among the candidate's. */
typedef struct {
    const Mark *mark;
    gint64 below, above;
    double reach;
    guint steps;
} Search;

static Search search_start(const Match *match, const Mark *mark)
{
    guint low = 0, high = match->nearby->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (order_by_nearness(((Slot *)match->nearby->pdata[middle])->mark, mark) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    double reach = mark_is_placed(mark)
                       ? mark_reach(match->comparison, mark, match->span)
                       : 2 * match->comparison->rules->tolerance.relative * fabs(address(mark));
    return (Search){mark, (gint64)low - 1, low, reach, 0};
}

static double distance(const Match *match, const Search *search, gint64 index)
{
    const Slot *slot = index >= 0 && index < match->nearby->len ? match->nearby->pdata[index] : NULL;
    if (!slot || !g_str_equal(district(slot->mark), district(search->mark)))
        return INFINITY;
    double gap = fabs(address(slot->mark) - address(search->mark));
    return isnan(gap) ? 0 : MIN(gap, G_MAXDOUBLE);
}

static Slot *search_next(Match *match, Search *search)
{
    double down = distance(match, search, search->below), up = distance(match, search, search->above);
    gboolean stretching = search->steps++ >= ALWAYS_TRIED;
    if (isinf(MIN(down, up)) || (stretching && (MIN(down, up) > search->reach || match->effort < 0)))
        return NULL;
    match->effort--;
    gboolean downwards = down < up || (down == up && search->steps % 2 == 0);
    return match->nearby->pdata[downwards ? search->below-- : search->above++];
}

/* Takes the nearest free mark that fits, or else one whose partner can find another. */
static gboolean find_partner(Match *match, Slot *ours, guint chain)
{
    Search search = search_start(match, ours->mark);
    for (Slot *theirs; (theirs = search_next(match, &search));) {
        if (!theirs->partner && fits(match, ours, theirs)) {
            join(ours, theirs);
            return TRUE;
        }
    }
    search = search_start(match, ours->mark);
    for (Slot *theirs; chain > 0 && match->effort >= 0 && (theirs = search_next(match, &search));) {
        if (!theirs->partner || theirs->visit == match->visit || !fits(match, ours, theirs))
            continue;
        theirs->visit = match->visit;
        if (find_partner(match, theirs->partner, chain - 1)) {
            join(ours, theirs);
            return TRUE;
        }
    }
    return FALSE;
}

static void pair_by_nearness(Match *match)
{
    g_autoptr(GPtrArray) nearby = g_ptr_array_sized_new(match->candidate.count);
    for (guint i = 0; i < match->candidate.count; i++)
        g_ptr_array_add(nearby, &match->candidate.slots[i]);
    g_ptr_array_sort(nearby, order_nearby);
    match->nearby = nearby;
    for (guint chain = 0; chain <= LONGEST_CHAIN; chain += LONGEST_CHAIN) {
        match->effort = EFFORT_AT_LEAST + (gint64)EFFORT_PER_MARK * match->current.count;
        for (guint i = 0; i < match->current.count; i++) {
            match->visit++;
            if (!match->current.slots[i].partner)
                find_partner(match, &match->current.slots[i], chain);
        }
    }
    match->nearby = NULL;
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
    g_autofree const Slot **as_drawn = g_new(const Slot *, current->len + 1);
    for (const Slot *ours = match->current.slots; ours->mark; ours++)
        as_drawn[ours->mark - mark_at(current, 0)] = ours;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(MarkPair));
    for (guint i = 0; i < current->len; i++) {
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
