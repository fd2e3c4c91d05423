#include "stages/compare/match/noise.h"

/* Stands for every measure, where labels themselves come and go. */
static const char ANY[] = "\n";

typedef struct {
    GHashTable *by_place; /* of sets of measures */
    Place last;           /* differences come in long runs at one place */
    GHashTable *at_last;
} Noise;

/* Titles may state values, so a figure goes by its place on the page and a sentence by its wording. */
static GHashTable *measures_at(Noise *noise, const Place *place)
{
    if (noise->at_last && noise->last.figure == place->figure && noise->last.series == place->series)
        return noise->at_last;
    g_auto(GStrv) words = words_of(place->series);
    g_autofree char *series = g_strjoinv(" ", words), *key = g_strdup_printf("%u %s", place->figure, series);
    if (!g_hash_table_contains(noise->by_place, key))
        g_hash_table_insert(noise->by_place, g_strdup(key), g_hash_table_new(g_str_hash, g_str_equal));
    noise->last = *place;
    return noise->at_last = g_hash_table_lookup(noise->by_place, key);
}

guint noise_remove(GArray *differences, const GArray *unrepeated)
{
    g_autoptr(GHashTable) by_place =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    Noise noise = {.by_place = by_place};
    for (guint i = 0; i < unrepeated->len; i++) {
        const Difference *difference = difference_at(unrepeated, i);
        gboolean of_labels = difference->kind == DIFFERENCE_MISSING || difference->kind == DIFFERENCE_EXTRA;
        g_hash_table_add(measures_at(&noise, &difference->place),
                         (gpointer)(of_labels ? ANY : difference->measure));
    }
    guint kept = 0, all = differences->len;
    for (guint i = 0; i < all; i++) {
        const Difference *difference = difference_at(differences, i);
        GHashTable *measures = measures_at(&noise, &difference->place);
        if (difference->is_part ||
            !(g_hash_table_contains(measures, difference->measure) || g_hash_table_contains(measures, ANY)))
            *difference_at(differences, kept++) = *difference;
    }
    g_array_set_size(differences, kept);
    return all - kept;
}
