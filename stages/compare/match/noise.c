#include "stages/compare/match/noise.h"

/* Titles may state values, so a figure goes by its place on the page and a sentence by its wording. */
static char *place_key(const Difference *difference, const char *measure)
{
    const Place *place = &difference->place;
    g_auto(GStrv) words = words_of(place->series);
    g_autofree char *series = g_strjoinv(" ", words);
    return g_strdup_printf("%u\n%s\n%s", place->figure, series, measure);
}

guint noise_remove(GArray *differences, const GArray *noise)
{
    static const char ANY[] = "\n";
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < noise->len; i++) {
        const Difference *difference = difference_at(noise, i);
        gboolean of_labels = difference->kind == DIFFERENCE_MISSING || difference->kind == DIFFERENCE_EXTRA;
        g_hash_table_add(places, place_key(difference, of_labels ? ANY : difference->measure));
    }
    guint kept = 0, all = differences->len;
    for (guint i = 0; i < all; i++) {
        const Difference *difference = difference_at(differences, i);
        g_autofree char *exact = place_key(difference, difference->measure),
                        *any = place_key(difference, ANY);
        if (difference->is_part ||
            !(g_hash_table_contains(places, exact) || g_hash_table_contains(places, any)))
            *difference_at(differences, kept++) = *difference;
    }
    g_array_set_size(differences, kept);
    return all - kept;
}
