#include "stages/compare/report/ranks.h"

enum {
    MOST_VALUES = 8 /* of an item, that are tried as what it was ranked by */
};

typedef struct {
    Sentence *items;
    guint count;
} List;

static double number_at(const Sentence *item, guint index)
{
    return index < item->values->len ? value_at(item->values, index)->number : NAN;
}

static gboolean is_sorted_by(List list, guint index)
{
    gboolean rises = FALSE, falls = FALSE;
    for (guint i = 1; i < list.count; i++) {
        double step = number_at(&list.items[i], index) - number_at(&list.items[i - 1], index);
        rises |= step > 0;
        falls |= step < 0;
    }
    return rises != falls;
}

static void share_in(List list)
{
    guint index = 0;
    while (index < MOST_VALUES && !is_sorted_by(list, index))
        index++;
    for (guint first = 0, end; index < MOST_VALUES && first < list.count; first = end) {
        Sentence *items = list.items;
        for (end = first + 1;
             end < list.count && number_at(&items[end], index) == number_at(&items[first], index);)
            end++;
        guint lowest = MIN(items[first].rank, items[end - 1].rank);
        for (guint i = first; i < end; i++)
            items[i].rank = lowest;
    }
}

static gboolean follows(const Sentence *item, const Sentence *before)
{
    return item->rank && before->rank && (item->rank == before->rank + 1 || item->rank + 1 == before->rank);
}

void ranks_share(Report *report)
{
    for (guint first = 0, end; first < report->sentences->len; first = end) {
        for (end = first + 1;
             end < report->sentences->len && follows(sentence_at(report, end), sentence_at(report, end - 1));)
            end++;
        if (end - first > 1)
            share_in((List){sentence_at(report, first), end - first});
    }
}
