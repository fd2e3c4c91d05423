#include "core/base/text.h"

#include <string.h>

char *text_count(gint64 count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > (count < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

static gboolean overrides_direction(gunichar c)
{
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if ((c >= ' ' && c < 0x7f) || c == '\n' || c == '\t')
            g_string_append_c(safe, *at);
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(safe, "\\x%02x", c);
        else if (overrides_direction(c))
            g_string_append_printf(safe, "\\u%04x", c);
        else
            g_string_append_unichar(safe, c);
    }
    return g_string_free(safe, FALSE);
}

char *text_one_line(const char *text, long max_characters)
{
    g_autofree char *line = g_strdelimit(text_printable(text), "\n\t", ' ');
    if (g_utf8_strlen(line, -1) <= max_characters)
        return g_steal_pointer(&line);
    *g_utf8_offset_to_pointer(line, max_characters - 1) = '\0';
    return g_strconcat(line, "…", NULL);
}

static gboolean same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Levenshtein distance, ignoring ASCII case. Swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t height = strlen(a), width = strlen(b) + 1;
    /* Only the last three rows of the usual matrix are kept. */
    g_autofree size_t *rows = g_new0(size_t, 3 * width);
    for (size_t j = 0; j < width; j++)
        rows[j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows + i % 3 * width;
        const size_t *above = rows + (i + 2) % 3 * width, *two_above = rows + (i + 1) % 3 * width;
        row[0] = i;
        for (size_t j = 1; j < width; j++) {
            size_t replace = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(row[j], replace);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3 * width + width - 1];
}

const char *text_nearest(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;
    for (; *choices; choices++) {
        size_t distance = edit_distance(word, *choices);
        if (distance < least) {
            least = distance;
            nearest = *choices;
        }
    }
    return nearest;
}

char *text_amount(gint64 count, const char *noun)
{
    g_autofree char *number = text_count(count);
    return g_strconcat(number, " ", noun, count == 1 ? "" : "s", NULL);
}

char *text_time(gint64 unix_microseconds)
{
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(unix_microseconds / G_USEC_PER_SEC);
    g_autoptr(GDateTime) time = g_date_time_add(second, unix_microseconds % G_USEC_PER_SEC);
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%S.%fZ");
}

char *text_time_now(void)
{
    return text_time(g_get_real_time());
}

gint64 text_parse_time(const char *text)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, utc) : NULL;
    return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time) : -1;
}

const char *text_without_bom(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

gboolean word_in(const char *word, const char *list)
{
    for (size_t length; word && *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncmp(word, list, length) == 0 && !word[length])
            return TRUE;
    }
    return FALSE;
}
