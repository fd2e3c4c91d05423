#include "report/typed_in/profile.h"

#include <math.h>
#include <string.h>

static const char *const PREFIXES[] = {
    "count of rows",     "",           "sum of ",           "mean of ", "maximum of ", "minimum of ",
    "count of missing ", "median of ", "count of distinct "};

char *profile_figure_name(const ProfileFigure *figure)
{
    return g_strconcat(PREFIXES[figure->statistic], figure->of, *figure->by ? " by " : "", figure->by, NULL);
}

static json_t *number_to_json(double number)
{
    return number == trunc(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

json_t *profile_figure_to_json(const ProfileFigure *figure)
{
    json_t *values = json_object();
    for (guint i = 0; i < figure->values->len; i++) {
        ProfileValue value = g_array_index(figure->values, ProfileValue, i);
        json_object_set_new(values, value.label, number_to_json(value.number));
    }
    g_autofree char *name = profile_figure_name(figure);
    return json_pack("{so so* so* so}", "name", json_from_text(name), "total", number_to_json(figure->total),
                     "partial", figure->partial ? json_true() : NULL, "values", values);
}

static ProfileFigure figure_from_json(const char *input, const json_t *json, GStringChunk *strings)
{
    char *name = g_string_chunk_insert(strings, json_text_or(json, "name", "")),
         *by = g_strrstr(name, " by ");
    ProfileFigure figure = {g_string_chunk_insert_const(strings, input),
                            VALUE,
                            .by = by ? by + strlen(" by ") : "",
                            .values = g_array_new(FALSE, FALSE, sizeof(ProfileValue)),
                            .total = json_object_get(json, "total") ? json_double(json, "total") : NAN,
                            .partial = json_flag(json, "partial")};
    if (by)
        *by = '\0';
    for (Statistic statistic = 0; statistic < STATISTICS; statistic++)
        if (statistic != VALUE && g_str_has_prefix(name, PREFIXES[statistic]))
            figure.statistic = statistic;
    figure.of = name + strlen(PREFIXES[figure.statistic]);
    const char *label;
    json_t *number;
    json_object_foreach (json_object_get(json, "values"), label, number)
        g_array_append_vals(
            figure.values,
            &(ProfileValue){json_number_value(number), g_string_chunk_insert_const(strings, label)}, 1);
    return figure;
}

static void figure_clear(gpointer figure)
{
    g_array_unref(((ProfileFigure *)figure)->values);
}

GArray *profile_load(const Job *job, const Trial *trial, GStringChunk *strings)
{
    GArray *profile = g_array_new(FALSE, FALSE, sizeof(ProfileFigure));
    g_array_set_clear_func(profile, figure_clear);
    g_autofree char *path = trial ? jobdir_trial_path(job->dir, trial->name, TRIAL_PROFILE, NULL) : NULL;
    json_auto_t *json = path && file_exists(path) ? job_read(job, path) : NULL;
    const char *input;
    json_t *figures;
    json_object_foreach (json, input, figures) {
        for (size_t i = 0; i < json_array_size(figures); i++) {
            ProfileFigure figure = figure_from_json(input, json_array_get(figures, i), strings);
            g_array_append_val(profile, figure);
        }
    }
    return profile;
}

const ProfileFigure *profile_find(const GArray *profile, const ProfileFigure *figure)
{
    for (guint i = 0; i < profile->len; i++) {
        const ProfileFigure *other = &g_array_index(profile, ProfileFigure, i);
        if (other->statistic == figure->statistic && g_str_equal(other->of, figure->of) &&
            g_str_equal(other->by, figure->by) && g_str_equal(other->input, figure->input))
            return other;
    }
    return NULL;
}
