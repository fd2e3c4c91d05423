#include "stages/compare/match/pairing.h"

#include <string.h>

enum {
    MOST_TRIED = 250000, /* pairs; beyond that, the leftovers go by their order */
    MOST_WORDS = 64,
    SHORTEST_STEM = 3
};

/* A party that its name alone did not settle. */
typedef struct {
    guint index;
    GStrv words;
    GArray *hashes;
    double best_likeness;
    guint best_count;
} Open;

typedef struct {
    guint current, candidate; /* among the open ones */
    double score;
} Offer;

GArray *parties_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Party));
}

void parties_add(GArray *parties, const char *name, const char *key, gconstpointer item)
{
    Party party = {name, key, item, -1};
    g_array_append_val(parties, party);
}

/* A label alone, then with the value to about two digits and to about five. */
void sign_value(GArray *hashes, const char *label, const Value *value)
{
    guint base = g_str_hash(label) * 31 + (value && value->text ? g_str_hash(value->text) : 0);
    double size = value && fabs(value->number) > 0 ? log(fabs(value->number)) : 0;
    guint sign = value && value->number < 0 ? 7919 : 0;
    guint signs[] = {g_str_hash(label), base * 131 + sign + (guint)(gint)lround(size * 20),
                     base * 257 + sign + (guint)(gint)lround(size * 1e5)};
    g_array_append_vals(hashes, signs, G_N_ELEMENTS(signs));
}

static const char *usual_word(const char *word)
{
    static const char *const SYNONYMS[][2] = {{"mean", "average"}, {"avg", "average"}, {"pct", "percent"}};
    for (size_t i = 0; i < G_N_ELEMENTS(SYNONYMS); i++)
        if (g_str_equal(word, SYNONYMS[i][0]))
            return SYNONYMS[i][1];
    return word;
}

static gboolean same_stem(const char *a, const char *b)
{
    size_t shorter = MIN(strlen(a), strlen(b));
    return shorter >= SHORTEST_STEM && g_ascii_isalpha(*a) ? strncmp(a, b, shorter) == 0 : g_str_equal(a, b);
}

double words_likeness(const GStrv first, const GStrv second)
{
    guint a = MIN(g_strv_length(first), MOST_WORDS), b = MIN(g_strv_length(second), MOST_WORDS), shared = 0;
    guint64 used = 0;
    for (guint i = 0; i < a; i++) {
        guint j = 0;
        while (j < b && ((used >> j & 1) || !same_stem(usual_word(first[i]), usual_word(second[j]))))
            j++;
        used |= j < b ? (guint64)1 << j : 0;
        shared += j < b;
    }
    return 2 * shared > MIN(a, b) ? 2.0 * shared / (a + b) : 0;
}

static void join(GArray *current, guint ours, GArray *candidate, guint theirs)
{
    party_at(current, ours)->partner = (gint)theirs;
    party_at(candidate, theirs)->partner = (gint)ours;
}

/* Each name's index plus 1, or 0 if it is used twice. */
static GHashTable *index_names(const GArray *parties)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < parties->len; i++) {
        const char *name = party_at(parties, i)->name;
        g_hash_table_insert(names, (gpointer)name,
                            GUINT_TO_POINTER(g_hash_table_contains(names, name) ? 0 : i + 1));
    }
    return names;
}

static void pair_namesakes(GArray *current, GArray *candidate)
{
    g_autoptr(GHashTable) ours = index_names(current);
    g_autoptr(GHashTable) theirs = index_names(candidate);
    for (guint i = 0; i < current->len; i++) {
        const char *name = party_at(current, i)->name;
        guint namesake = GPOINTER_TO_UINT(g_hash_table_lookup(theirs, name));
        if (*name && namesake && g_hash_table_lookup(ours, name))
            join(current, i, candidate, namesake - 1);
    }
}

static void open_clear(gpointer data)
{
    Open *open = data;
    g_strfreev(open->words);
    g_array_unref(open->hashes);
}

static Open *open_at(const GArray *open, guint index)
{
    return &g_array_index(open, Open, index);
}

static GArray *find_open(const GArray *parties)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Open));
    g_array_set_clear_func(list, open_clear);
    for (guint i = 0; i < parties->len; i++) {
        if (party_at(parties, i)->partner >= 0)
            continue;
        Open open = {i, words_of(party_at(parties, i)->name), g_array_new(FALSE, FALSE, sizeof(guint)), 0, 0};
        g_array_append_val(list, open);
    }
    return list;
}

static int order_hashes(gconstpointer a, gconstpointer b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static void sign_all(const GArray *parties, const GArray *open, Signer sign)
{
    for (guint i = 0; i < open->len; i++) {
        sign(party_at(parties, open_at(open, i)->index)->item, open_at(open, i)->hashes);
        g_array_sort(open_at(open, i)->hashes, order_hashes);
    }
}

static double content_likeness(const GArray *a, const GArray *b)
{
    guint shared = 0;
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        int order = order_hashes(&g_array_index(a, guint, i), &g_array_index(b, guint, j));
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared ? (double)shared / MAX(a->len, b->len) : 0;
}

static void note_likeness(Open *open, double likeness)
{
    if (likeness > open->best_likeness)
        *open = (Open){open->index, open->words, open->hashes, likeness, 0};
    open->best_count += likeness == open->best_likeness;
}

static gboolean is_sole_best(const Open *open, double likeness)
{
    return likeness > 0 && likeness == open->best_likeness && open->best_count == 1;
}

static int order_offers(gconstpointer left, gconstpointer right)
{
    const Offer *a = left, *b = right;
    int order = numbers_order(b->score, a->score);
    return order ? order
                 : ABS((int)a->current - (int)a->candidate) - ABS((int)b->current - (int)b->candidate);
}

static GArray *make_offers(const GArray *current, const GArray *ours, const GArray *candidate,
                           const GArray *theirs)
{
    GArray *offers = g_array_new(FALSE, FALSE, sizeof(Offer));
    for (guint i = 0; i < ours->len * theirs->len; i++) {
        Offer offer = {i / theirs->len, i % theirs->len, 0};
        offer.score =
            words_likeness(open_at(ours, offer.current)->words, open_at(theirs, offer.candidate)->words);
        note_likeness(open_at(ours, offer.current), offer.score);
        note_likeness(open_at(theirs, offer.candidate), offer.score);
        g_array_append_val(offers, offer);
    }
    for (guint i = 0; i < offers->len; i++) {
        Offer *offer = &g_array_index(offers, Offer, i);
        const Open *a = open_at(ours, offer->current), *b = open_at(theirs, offer->candidate);
        const Party *first = party_at(current, a->index), *second = party_at(candidate, b->index);
        double content = content_likeness(a->hashes, b->hashes);
        gboolean same_key = first->key && *first->key && g_str_equal(first->key, second->key);
        gboolean same_name = *first->name && g_str_equal(first->name, second->name);
        gboolean alike = content > 0 && is_sole_best(a, offer->score) && is_sole_best(b, offer->score);
        offer->score = 4 * same_key + 2 * (same_name || alike) + content;
    }
    g_array_sort(offers, order_offers);
    return offers;
}

/* As many left on each side are taken for each other, which explains more than calling all missing. */
static void pair_in_order(GArray *current, GArray *candidate)
{
    for (guint i = 0, j = 0; current->len == candidate->len && i < current->len; i++) {
        if (party_at(current, i)->partner >= 0)
            continue;
        while (party_at(candidate, j)->partner >= 0)
            j++;
        join(current, i, candidate, j);
    }
}

void parties_pair(GArray *current, GArray *candidate, Signer sign)
{
    pair_namesakes(current, candidate);
    g_autoptr(GArray) ours = find_open(current);
    g_autoptr(GArray) theirs = find_open(candidate);
    guint64 pairs = (guint64)ours->len * theirs->len;
    if (pairs > 1 && pairs <= MOST_TRIED) {
        sign_all(current, ours, sign);
        sign_all(candidate, theirs, sign);
        g_autoptr(GArray) offers = make_offers(current, ours, candidate, theirs);
        for (guint i = 0; i < offers->len && g_array_index(offers, Offer, i).score > 0; i++) {
            guint a = open_at(ours, g_array_index(offers, Offer, i).current)->index;
            guint b = open_at(theirs, g_array_index(offers, Offer, i).candidate)->index;
            if (party_at(current, a)->partner < 0 && party_at(candidate, b)->partner < 0)
                join(current, a, candidate, b);
        }
    }
    pair_in_order(current, candidate);
}
