#include "stages/compare/report/ranks.h"

#include <string.h>

enum {
    MOST_VALUES = 8 /* of an item, that are tried as what it was ranked by */
};

typedef struct {
    Sentence **items;
    guint count;
} List;

/* One bit for each of an item's values. */
typedef guint Keys;

static double number_at(const Sentence *item, guint index)
{
    return index < item->values->len ? value_at(item->values, index)->number : NAN;
}

static gboolean is_sorted_by(List list, guint index)
{
    gboolean rises = FALSE, falls = FALSE;
    for (guint i = 1; i < list.count; i++) {
        double step = number_at(list.items[i], index) - number_at(list.items[i - 1], index);
        rises |= step > 0;
        falls |= step < 0;
    }
    return rises != falls;
}

/* A year or a typed number that every item repeats is not what they were ranked by. */
static gboolean is_level_in(List list, guint index)
{
    for (guint i = 1; i < list.count; i++)
        if (number_at(list.items[i], index) != number_at(list.items[0], index))
            return FALSE;
    return !value_at(list.items[0]->values, index)->exact &&
           !value_at(list.items[0]->values, index)->optional;
}

/* The word after one of an item's values, or "". */
static char *unit_at(const Sentence *item, guint index)
{
    const char *at = item->pattern;
    for (guint i = 0; i <= index && (at = strstr(at, "{}")); i++)
        at += strlen("{}");
    at = at ? at + (*at == ' ') : "";
    return g_strndup(at, word_length(at));
}

/* "3,580 units", "400 orders" and "90 days" are in order only by chance. */
static gboolean shares_a_unit(List list, guint index)
{
    g_autoptr(GHashTable) units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < list.count; i++)
        if (!isnan(number_at(list.items[i], index)) &&
            !g_hash_table_add(units, unit_at(list.items[i], index)))
            return TRUE;
    return FALSE;
}

static Keys find_keys(List list, gboolean (*is_key)(List, guint))
{
    Keys keys = 0;
    for (guint index = 0; index < MOST_VALUES; index++)
        keys |= (Keys)is_key(list, index) << index;
    return keys;
}

static gboolean tie(const Sentence *a, const Sentence *b, Keys keys)
{
    for (guint index = 0; index < MOST_VALUES; index++)
        if (keys >> index & 1 && number_at(a, index) != number_at(b, index))
            return FALSE;
    return keys != 0;
}

static gboolean repeats_a_pattern(List list)
{
    g_autoptr(GHashTable) patterns = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < list.count; i++)
        if (!g_hash_table_add(patterns, (gpointer)list.items[i]->pattern))
            return TRUE;
    return FALSE;
}

/* Any number that is in order may be what the list was ranked by, so a tie must hold in all of them. */
static void share_in(List list)
{
    Keys sorted = find_keys(list, is_sorted_by), keys = sorted ? sorted : find_keys(list, is_level_in);
    gboolean is_ranking = (sorted & find_keys(list, shares_a_unit)) || repeats_a_pattern(list);
    Sentence **items = list.items;
    for (guint first = 0, end; first < list.count; first = end) {
        for (end = first + 1; end < list.count && tie(items[first], items[end], keys);)
            end++;
        guint one = items[first]->rank, other = items[end - 1]->rank;
        for (guint i = first; i < end; i++) {
            items[i]->first_tied = MIN(one, other);
            items[i]->last_tied = MAX(one, other);
            items[i]->in_ranking = is_ranking;
        }
    }
}

static int order_by_list(gconstpointer a, gconstpointer b)
{
    return numbers_order((*(Sentence *const *)a)->list, (*(Sentence *const *)b)->list);
}

void ranks_share(Report *report)
{
    g_autoptr(GPtrArray) numbered = g_ptr_array_new();
    for (guint i = 0; i < report->sentences->len; i++)
        if (sentence_at(report, i)->rank)
            g_ptr_array_add(numbered, sentence_at(report, i));
    g_ptr_array_sort(numbered, order_by_list);
    Sentence **items = (Sentence **)numbered->pdata;
    for (guint first = 0, end; first < numbered->len; first = end) {
        for (end = first + 1; end < numbered->len && items[end]->list == items[first]->list;)
            end++;
        if (end - first > 1)
            share_in((List){items + first, end - first});
        else
            items[first]->rank = 0;
    }
}
