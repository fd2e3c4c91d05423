#include "core/facts/changes.h"

#include <math.h>
#include <string.h>

/* Sums taken in another order differ in their last digits. */
static const double RELATIVE_NOISE = 1e-11;

static int order_keys(const Fact *a, const Fact *b)
{
    const char *left[] = {a->output, a->figure, a->series, a->label, a->measure};
    const char *right[] = {b->output, b->figure, b->series, b->label, b->measure};
    int order = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(left) && order == 0; i++)
        order = left[i] == right[i] ? 0 : strcmp(left[i], right[i]);
    return order;
}

/* NAN goes last. */
static int order_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static int order_values(const Fact *a, const Fact *b)
{
    int order = order_numbers(a->number, b->number);
    return order ? order : g_strcmp0(a->text, b->text);
}

static int order_facts(gconstpointer left, gconstpointer right)
{
    const Fact *a = *(const Fact *const *)left, *b = *(const Fact *const *)right;
    int order = order_keys(a, b);
    return order ? order : order_values(a, b);
}

static GPtrArray *sorted(const Facts *facts)
{
    GPtrArray *list = g_ptr_array_sized_new(facts->list->len);
    for (guint i = 0; i < facts->list->len; i++)
        g_ptr_array_add(list, (gpointer)facts_at(facts, i));
    g_ptr_array_sort(list, order_facts);
    return list;
}

static gboolean unmoved(const Fact *a, const Fact *b, double noise_floor)
{
    return (a->clock && b->clock) || order_values(a, b) == 0 ||
           fabs(a->number - b->number) <= MAX(noise_floor, RELATIVE_NOISE * fabs(a->number));
}

/* Leaves in each sorted list only the facts that the other lacks. */
static void drop_unmoved(GPtrArray *before, GPtrArray *after, double noise_floor)
{
    guint i = 0, j = 0, kept_before = 0, kept_after = 0;
    while (i < before->len || j < after->len) {
        int order = i == before->len  ? 1
                    : j == after->len ? -1
                                      : order_keys(before->pdata[i], after->pdata[j]);
        if (order == 0 && !unmoved(before->pdata[i], after->pdata[j], noise_floor))
            order = order_values(before->pdata[i], after->pdata[j]);
        if (order < 0)
            before->pdata[kept_before++] = before->pdata[i];
        if (order > 0)
            after->pdata[kept_after++] = after->pdata[j];
        i += order <= 0;
        j += order >= 0;
    }
    g_ptr_array_set_size(before, (gint)kept_before);
    g_ptr_array_set_size(after, (gint)kept_after);
}

static int order_changes(gconstpointer left, gconstpointer right)
{
    const FactChange *a = left, *b = right;
    return order_numbers(-fabs(a->ratio), -fabs(b->ratio));
}

static guint count_with_key(const GPtrArray *list, guint first, const Fact *key)
{
    guint end = first;
    while (end < list->len && order_keys(list->pdata[end], key) == 0)
        end++;
    return end - first;
}

/* For two sorted lists from files of different formats: removes the facts that cannot be compared. The
 * formats make some keys differently, so a key is kept only if both lists have it equally often. They also
 * differ in what they take for the time of the run, so a pair is dropped if either side is marked as that. */
static void keep_shared_keys(GPtrArray *before, GPtrArray *after)
{
    guint i = 0, j = 0, kept = 0;
    while (i < before->len && j < after->len) {
        const Fact *key =
            order_keys(before->pdata[i], after->pdata[j]) < 0 ? before->pdata[i] : after->pdata[j];
        guint old = count_with_key(before, i, key), new = count_with_key(after, j, key);
        for (guint k = 0; old == new &&k < old; k++) {
            const Fact *a = before->pdata[i + k], *b = after->pdata[j + k];
            before->pdata[kept] = (gpointer)a;
            after->pdata[kept] = (gpointer)b;
            kept += !a->clock && !b->clock;
        }
        i += old;
        j += new;
    }
    g_ptr_array_set_size(before, (gint)kept);
    g_ptr_array_set_size(after, (gint)kept);
}

GArray *facts_changes(const Facts *before, const Facts *after, double noise_floor)
{
    g_autoptr(GPtrArray) old = sorted(before);
    g_autoptr(GPtrArray) new = sorted(after);
    if (before->format != after->format)
        keep_shared_keys(old, new);
    drop_unmoved(old, new, noise_floor);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(FactChange));
    for (guint i = 0, j = 0; i < old->len || j < new->len;) {
        int order = i == old->len ? 1 : j == new->len ? -1 : order_keys(old->pdata[i], new->pdata[j]);
        FactChange change = {order <= 0 ? old->pdata[i++] : NULL, order >= 0 ? new->pdata[j++] : NULL, NAN};
        if (change.before && change.after)
            change.ratio = (change.after->number - change.before->number) / fabs(change.before->number);
        g_array_append_val(changes, change);
    }
    g_array_sort(changes, order_changes);
    return changes;
}

char *fact_change_text(const FactChange *change)
{
    g_autofree char *place = fact_place(change->after ? change->after : change->before);
    g_autofree char *before = fact_value_text(change->before), *after = fact_value_text(change->after);
    if (!isfinite(change->ratio))
        return g_strdup_printf("%s: %s -> %s", place, before, after);
    return g_strdup_printf("%s: %s -> %s (%+.1f%%)", place, before, after, 100 * change->ratio);
}

static json_t *value_json(const Fact *fact)
{
    if (!fact)
        return NULL;
    return fact->text               ? json_from_text(fact->text)
           : isfinite(fact->number) ? json_real(fact->number)
                                    : json_null();
}

static const char *unless_empty(const char *text)
{
    return *text ? text : NULL;
}

json_t *fact_change_json(const FactChange *change)
{
    const Fact *key = change->after ? change->after : change->before;
    g_assert(key);
    const char *kind = !change->before ? "added" : !change->after ? "removed" : "moved";
    return json_pack("{ss ss* ss* ss* ss* ss so* so* so*}", "output", key->output, "figure",
                     unless_empty(key->figure), "series", unless_empty(key->series), "label",
                     unless_empty(key->label), "measure", unless_empty(key->measure), "change", kind,
                     "before", value_json(change->before), "after", value_json(change->after), "ratio",
                     json_real(change->ratio));
}
