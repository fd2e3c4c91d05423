#include "report/explain/contrast.h"

#include <math.h>

#include "core/base/text.h"
#include "core/facts/changes.h"
#include "report/normal/float_noise.h"

enum {
    NAME_WIDTH = 70
};

/* The different figures' or series' names, in the page's order. */
static GPtrArray *names_in(const Facts *facts, size_t member)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < facts->list->len; i++) {
        char *name = G_STRUCT_MEMBER(char *, facts_at(facts, i), member);
        if (g_hash_table_add(seen, name))
            g_ptr_array_add(names, name);
    }
    return names;
}

/* Matches up figures or series that were renamed, as happens when a title states a result. If each page has a
 * name at the same position that the other page lacks, the candidate's name is replaced by the current one.
 * The values under the two names can then be compared. */
static void align_names(const Facts *current, Facts *candidate, size_t member)
{
    g_autoptr(GPtrArray) ours = names_in(current, member), theirs = names_in(candidate, member);
    g_autoptr(GHashTable) renamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; ours->len == theirs->len && i < MIN(ours->len, 1000); i++)
        if (!g_ptr_array_find_with_equal_func(ours, theirs->pdata[i], g_str_equal, NULL) &&
            !g_ptr_array_find_with_equal_func(theirs, ours->pdata[i], g_str_equal, NULL))
            g_hash_table_insert(renamed, theirs->pdata[i], ours->pdata[i]);
    for (guint i = 0; i < candidate->list->len; i++) {
        const char **name = G_STRUCT_MEMBER_P(facts_at(candidate, i), member),
                   *other = g_hash_table_lookup(renamed, *name);
        *name = other ? other : *name;
    }
}

static Facts *without_text(const Facts *all)
{
    Facts *facts = facts_new();
    for (guint i = 0; i < all->list->len; i++)
        if (facts_at(all, i)->source != FACT_TEXT && !facts_at(all, i)->guide)
            facts_add(facts, facts_at(all, i));
    return facts;
}

static char *key_of(const Fact *fact, gboolean with_measure)
{
    return g_strjoin("\n", fact->figure, fact->series, with_measure ? fact->measure : NULL, NULL);
}

/* The set of keys of each series, and of each measure of each series. */
static GHashTable *parts_of(const Facts *facts)
{
    GHashTable *parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < facts->list->len; i++) {
        g_hash_table_add(parts, key_of(facts_at(facts, i), FALSE));
        g_hash_table_add(parts, key_of(facts_at(facts, i), TRUE));
    }
    return parts;
}

static gboolean has_part(GHashTable *parts, const Fact *fact, gboolean with_measure)
{
    g_autofree char *key = key_of(fact, with_measure);
    return g_hash_table_contains(parts, key);
}

static json_t *value_of(const Fact *fact)
{
    return !fact                    ? NULL
           : fact->text             ? json_from_text(fact->text)
           : isfinite(fact->number) ? json_real(fact->number)
                                    : json_null();
}

static void add_change(Contrasts *contrasts, const FactChange *change, const Fact *fact)
{
    g_autofree char *figure = text_one_line(fact->figure, NAME_WIDTH),
                    *series = text_one_line(fact->series, NAME_WIDTH);
    g_autoptr(GString) where = g_string_new(fact->source == FACT_TABLE ? "table" : "figure");
    if (*figure)
        g_string_append_printf(where, " \"%s\"", figure);
    if (*series)
        g_string_append_printf(where, ", series \"%s\"", series);
    contrasts_add(contrasts, (Contrast){.kind = !change->after    ? "missing"
                                                : !change->before ? "extra"
                                                                  : "value",
                                        .where = where->str,
                                        .figure = fact->figure,
                                        .series = fact->series,
                                        .label = fact->label,
                                        .measure = fact->measure,
                                        .current = value_of(change->before),
                                        .candidate = value_of(change->after),
                                        .unit = fact->unit});
}

static gboolean is_allowed(const FactChange *change, const Rules *rules)
{
    if (!change->before || !change->after)
        return FALSE;
    double before = change->before->number, after = change->after->number;
    gboolean exact = rules->exact_whole_numbers && before == floor(before) && after == floor(after);
    return (fabs(change->ratio) <= rules->tolerance && !exact) || noise_makes_specks(before, after, 1000);
}

static int order_by_place(gconstpointer a, gconstpointer b, gpointer ranks)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(ranks, ((const Contrast *)a)->where)) -
           GPOINTER_TO_INT(g_hash_table_lookup(ranks, ((const Contrast *)b)->where));
}

/* The changes come largest first, so the place with the largest one leads. */
static void group_by_place(Contrasts *contrasts)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < contrasts->list->len; i++)
        if (!g_hash_table_contains(ranks, contrast_at(contrasts, i)->where))
            g_hash_table_insert(ranks, (gpointer)contrast_at(contrasts, i)->where, GUINT_TO_POINTER(i));
    g_array_sort_with_data(contrasts->list, order_by_place, ranks);
}

void contrast_values(Contrasts *contrasts, const Facts *current, const Facts *candidate, const Rules *rules)
{
    g_autoptr(Facts) ours = without_text(current), theirs = without_text(candidate);
    align_names(ours, theirs, offsetof(Fact, figure));
    align_names(ours, theirs, offsetof(Fact, series));
    g_autoptr(GHashTable) our_parts = parts_of(ours), their_parts = parts_of(theirs);
    g_autoptr(GArray) changes = facts_changes(ours, theirs, 0);
    gboolean moved = FALSE, whole_part = FALSE;
    for (guint i = 0; i < changes->len; i++) {
        const FactChange *change = &g_array_index(changes, FactChange, i);
        const Fact *fact = change->before ? change->before : change->after;
        GHashTable *others = change->before ? their_parts : our_parts;
        gboolean both = change->before && change->after,
                 lacks_measure = !both && !has_part(others, fact, TRUE);
        /* What only one chart prints beside its marks, or in its hover, is a matter of presentation. */
        if (is_allowed(change, rules) ||
            (lacks_measure && fact->source == FACT_CHART && has_part(others, fact, FALSE)))
            continue;
        moved |= both;
        whole_part |= lacks_measure;
        add_change(contrasts, change, fact);
    }
    group_by_place(contrasts);
    contrasts->code = moved ? CODE_VALUE_DIFFERS : whole_part ? CODE_PART_DIFFERS : CODE_LABELS_DIFFER;
}
