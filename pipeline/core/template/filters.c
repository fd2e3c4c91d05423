#include "core/template/filters.h"

#include <string.h>

#include "core/base/text.h"
#include "core/facts/facts.h"
#include "core/request/parameters.h"
#include "core/request/tables.h"

static char *plain(const json_t *value)
{
    if (!json_is_string(value))
        return json_line(value);
    g_auto(GStrv) lines = g_strsplit(json_string_value(value), "\r\n", -1);
    return g_strchomp(g_strjoinv("\n", lines));
}

static char *brief(const json_t *value)
{
    g_autofree char *text = plain(value);
    return text_one_line(text, 240);
}

static char *headline(const json_t *value)
{
    char *text = plain(value);
    text[strcspn(text, "\n")] = '\0';
    return text;
}

/* With one full stop, whether or not its writer gave it one. */
static char *sentence(const json_t *value)
{
    g_autofree char *text = plain(value);
    return g_strconcat(text, g_str_has_suffix(text, ".") ? "" : ".", NULL);
}

/* All the lines after the first. */
static char *detail(const json_t *value)
{
    g_autofree char *text = plain(value);
    const char *newline = strchr(text, '\n');
    return g_strchomp(g_strdup(newline ? newline + 1 : ""));
}

/* The replacement tables in a table map, between commas. */
static char *targets(const json_t *value)
{
    GString *text = g_string_new(NULL);
    const char *table;
    json_t *target;
    json_object_foreach ((json_t *)value, table, target)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", json_text_or(value, table, ""));
    return g_string_free(text, FALSE);
}

/* A code as words: data_movement becomes "data movement". */
static char *words(const json_t *value)
{
    return g_strdelimit(plain(value), "_", ' ');
}

static char *url_part(const json_t *value)
{
    g_autofree char *text = json_as_text(value);
    return g_uri_escape_string(text, NULL, FALSE);
}

static char *indented_json(const json_t *value)
{
    return g_strchomp(json_pretty(value));
}

static char *length(const json_t *value)
{
    return text_count((gint64)json_array_size(value));
}

static char *count(const json_t *value)
{
    if (json_is_real(value))
        return fact_number_text(json_real_value(value));
    return json_is_integer(value) ? text_count(json_integer_value(value)) : plain(value);
}

/* A short form for an estimate: 4,199,580 becomes "4.2M". */
static char *rough(const json_t *value)
{
    static const char *const units[] = {"", "k", "M", "G", "T"};
    double number = json_number_value(value);
    size_t unit = 0;
    for (; number >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        number /= 1000;
    return g_strdup_printf("%.3g%s", number, units[unit]);
}

static char *bytes(const json_t *value)
{
    return g_format_size((guint64)MAX(json_integer_value(value), 0));
}

static char *seconds(const json_t *value)
{
    double taken = json_number_value(value);
    return taken < 1 ? g_strdup_printf("%.0f ms", taken * 1000) : g_strdup_printf("%.1f s", taken);
}

static char *format_time(const json_t *value, const char *format)
{
    gint64 microseconds = json_is_string(value) ? text_parse_time(json_string_value(value)) : -1;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(microseconds / G_USEC_PER_SEC);
    return microseconds < 0 || !time ? plain(value) : g_date_time_format(time, format);
}

static char *utc_time(const json_t *value)
{
    return format_time(value, "%F %T UTC");
}

static char *utc_minute(const json_t *value)
{
    return format_time(value, "%F %R UTC");
}

static const struct {
    const char *name;
    Filter apply;
} FILTERS[] = {
    {"", plain},
    {"brief", brief},
    {"words", words},
    {"url", url_part},
    {"length", length},
    {"json", indented_json},
    {"count", count},
    {"rough", rough},
    {"bytes", bytes},
    {"tables", tables_describe},
    {"seconds", seconds},
    {"time", utc_time},
    {"minute", utc_minute},
    {"headline", headline},
    {"detail", detail},
    {"targets", targets},
    {"sentence", sentence},
    {"values", parameters_describe},
};

Filter filter_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FILTERS); i++)
        if (g_str_equal(name, FILTERS[i].name))
            return FILTERS[i].apply;
    return NULL;
}
