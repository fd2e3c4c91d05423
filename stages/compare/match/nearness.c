#include "stages/compare/match/nearness.h"

#include <string.h>

#include "stages/compare/match/fit.h"

enum {
    ALWAYS_TRIED = 4, /* neighbours, however far they lie */
    EFFORT_PER_MARK = 100,
    EFFORT_AT_LEAST = 2000000,
    HOPELESS = 1000 /* marks that still find no partner, after which the verdict is plain */
};

/* The closest pairs are made first, and only then are any undone, in ever longer chains. */
static const struct {
    double tolerance; /* as a share of the whole */
    guint chain;
} ROUNDS[] = {{1.0 / 16, 0}, {1.0 / 4, 0}, {1, 0}, {1, 1}, {1, 3}, {1, 200}};

/* Marks are filed under their label, or if they are placed under a strip of the axis, and then by value. */
typedef struct {
    const char *label;
    double strip, value, position;
    gint index;
} Entry;

typedef struct {
    Comparison comparison; /* a copy, with the round's tolerance */
    const GPtrArray *current, *candidate;
    double span, strip_width;
    gint *partners, *owners; /* of the current marks, and of the candidate's */
    guint *visits, visit;
    Entry *entries; /* the candidate's, sorted */
    gint64 effort;
} Pairing;

static Entry entry_of(const Pairing *pairing, const Mark *mark, gint index)
{
    if (!mark_is_placed(mark))
        return (Entry){mark->label.text, 0, mark_number(mark), 0, index};
    double strip = pairing->strip_width > 0 ? floor(mark->label.position / pairing->strip_width) : 0;
    return (Entry){"", strip, mark_number(mark), mark->label.position, index};
}

static int order_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    int order = strcmp(a->label, b->label);
    order = order ? order : numbers_order(a->strip, b->strip);
    order = order ? order : numbers_order(a->value, b->value);
    return order ? order : numbers_order(a->position, b->position);
}

static void file_entries(Pairing *pairing)
{
    const Mark *first = pairing->current->pdata[0];
    pairing->strip_width =
        pairing->comparison.rules->tolerance.relative * (first->on_map ? 1 : pairing->span);
    for (guint i = 0; i < pairing->candidate->len; i++)
        pairing->entries[i] = entry_of(pairing, pairing->candidate->pdata[i], (gint)i);
    qsort(pairing->entries, pairing->candidate->len, sizeof(Entry), order_entries);
}

/* Walks outwards from where an entry would be filed. */
typedef struct {
    Entry centre;
    gint64 below, above;
    guint steps;
} Search;

static Search search_start(const Pairing *pairing, Entry centre)
{
    guint low = 0, high = pairing->candidate->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (order_entries(&pairing->entries[middle], &centre) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return (Search){centre, (gint64)low - 1, low, 0};
}

static double distance(const Pairing *pairing, const Entry *centre, gint64 place)
{
    const Entry *entry = place >= 0 && place < pairing->candidate->len ? &pairing->entries[place] : NULL;
    if (!entry || entry->strip != centre->strip || !g_str_equal(entry->label, centre->label))
        return INFINITY;
    double gap = fabs(entry->value - centre->value);
    return isnan(gap) ? 0 : MIN(gap, G_MAXDOUBLE);
}

/* The next of the candidate's marks, or -1. */
static gint search_next(Pairing *pairing, Search *search)
{
    Tolerance tolerance = pairing->comparison.rules->tolerance;
    double down = distance(pairing, &search->centre, search->below),
           up = distance(pairing, &search->centre, search->above);
    double reach = fmax(2 * tolerance.relative * fabs(search->centre.value), tolerance.floor);
    gboolean stretching = search->steps++ >= ALWAYS_TRIED;
    if (isinf(MIN(down, up)) || (stretching && (MIN(down, up) > reach || pairing->effort < 0)))
        return -1;
    pairing->effort--;
    gboolean downwards = down < up || (down == up && search->steps % 2 == 0);
    return pairing->entries[downwards ? search->below-- : search->above++].index;
}

static gboolean fits(const Pairing *pairing, gint ours, gint theirs)
{
    const Mark *a = pairing->current->pdata[ours], *b = pairing->candidate->pdata[theirs];
    return marks_share_place(&pairing->comparison, a, b, pairing->span) &&
           marks_share_values(&pairing->comparison, a, b);
}

static gboolean find_partner(Pairing *pairing, gint ours, guint chain);

/* With a `chain` of 0 it takes a free mark; else one whose partner can find another. */
static gboolean take(Pairing *pairing, gint ours, gint theirs, guint chain)
{
    gint owner = pairing->owners[theirs];
    if ((owner >= 0) != (chain > 0) || pairing->visits[theirs] == pairing->visit ||
        !fits(pairing, ours, theirs))
        return FALSE;
    pairing->visits[theirs] = pairing->visit;
    if (owner >= 0 && !find_partner(pairing, owner, chain - 1))
        return FALSE;
    pairing->partners[ours] = theirs;
    pairing->owners[theirs] = ours;
    return TRUE;
}

static gboolean look_around(Pairing *pairing, gint ours, guint chain)
{
    static const double STRIPS[] = {0, -1, 1};
    const Mark *mark = pairing->current->pdata[ours];
    for (size_t i = 0; i < (mark_is_placed(mark) ? G_N_ELEMENTS(STRIPS) : 1); i++) {
        Entry centre = entry_of(pairing, mark, ours);
        centre.strip += STRIPS[i];
        Search search = search_start(pairing, centre);
        for (gint theirs; (theirs = search_next(pairing, &search)) >= 0;)
            if (take(pairing, ours, theirs, chain))
                return TRUE;
    }
    return FALSE;
}

static gboolean find_partner(Pairing *pairing, gint ours, guint chain)
{
    return look_around(pairing, ours, 0) ||
           (chain > 0 && pairing->effort >= 0 && look_around(pairing, ours, chain));
}

/* Returns how many marks are left on the side that has fewer. */
static guint play_round(Pairing *pairing, guint chain)
{
    guint single = 0;
    pairing->effort = EFFORT_AT_LEAST + (gint64)EFFORT_PER_MARK * pairing->current->len;
    for (guint i = 0; i < pairing->current->len; i++) {
        pairing->visit++;
        if (pairing->partners[i] < 0 && (chain == 0 || single < HOPELESS))
            find_partner(pairing, (gint)i, chain);
        single += pairing->partners[i] < 0;
    }
    return MIN(single, pairing->candidate->len - (pairing->current->len - single));
}

void nearness_pair(const Comparison *comparison, const GPtrArray *current, const GPtrArray *candidate,
                   double span, gint *partners)
{
    g_autofree gint *owners = g_new(gint, candidate->len);
    g_autofree guint *visits = g_new0(guint, candidate->len);
    g_autofree Entry *entries = g_new(Entry, candidate->len);
    for (guint i = 0; i < candidate->len; i++)
        owners[i] = -1;
    for (guint i = 0; i < current->len; i++)
        if (partners[i] >= 0)
            owners[partners[i]] = (gint)i;
    Rules rules = *comparison->rules;
    Pairing pairing = {*comparison, current, candidate, span, 0, partners, owners, visits, 0, entries, 0};
    pairing.comparison.rules = &rules;
    for (size_t round = 0; round < G_N_ELEMENTS(ROUNDS); round++) {
        rules.tolerance.relative = comparison->rules->tolerance.relative * ROUNDS[round].tolerance;
        if (ROUNDS[round].chain == 0)
            file_entries(&pairing);
        if (play_round(&pairing, ROUNDS[round].chain) == 0)
            return;
    }
}
