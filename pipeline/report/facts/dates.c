#include "report/facts/dates.h"

#include <string.h>

enum {
    JULIAN_1970 = 719163,
    JULIAN_LAST = 3652059
};

const char *const MONTH_NAMES[] = {"january", "february", "march",     "april",   "may",      "june",
                                   "july",    "august",   "september", "october", "november", "december"};

/* Each take_ function moves `at` past what it reads if it succeeds, and leaves it alone otherwise. */
static gboolean take_digits(const char **at, int fewest, int most, int *number)
{
    int count = 0, value = 0;
    while (count < most && g_ascii_isdigit((*at)[count]))
        value = value * 10 + ((*at)[count++] - '0');
    if (count < fewest || g_ascii_isdigit((*at)[count]))
        return FALSE;
    *at += count;
    *number = value;
    return TRUE;
}

static gboolean take(const char **at, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(*at, text, length) != 0)
        return FALSE;
    *at += length;
    return TRUE;
}

static gboolean take_after(const char **at, const char *separator, int digits, int *number)
{
    const char *next = *at;
    if (!take(&next, separator) || !take_digits(&next, digits, digits, number))
        return FALSE;
    *at = next;
    return TRUE;
}

static gboolean take_month(const char **at, int *month)
{
    size_t length = 0;
    while (length < 10 && g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; i < 12 && length >= 3; i++) {
        if ((length == 3 || length == strlen(MONTH_NAMES[i])) &&
            g_ascii_strncasecmp(*at, MONTH_NAMES[i], length) == 0) {
            *at += length;
            *month = i + 1;
            return TRUE;
        }
    }
    return FALSE;
}

typedef struct {
    int year, month, day;
} Day;

static const char *scan_numeric(const char *at, Day *day)
{
    if (!take_digits(&at, 4, 4, &day->year))
        return NULL;
    if (take_after(&at, "/", 2, &day->month))
        return take_after(&at, "/", 2, &day->day) ? at : NULL;
    if (!take_after(&at, "-", 2, &day->month))
        return NULL;
    return take_after(&at, "-", 2, &day->day) || *at != '-' ? at : NULL;
}

static const char *scan_named(const char *at, Day *day)
{
    gboolean day_first = take_digits(&at, 1, 2, &day->day);
    if ((day_first && !take(&at, " ")) || !take_month(&at, &day->month) || !take(&at, " "))
        return NULL;
    if (!day_first && take_digits(&at, 1, 2, &day->day) && !take(&at, ", ") && !take(&at, " "))
        return NULL;
    return take_digits(&at, 4, 4, &day->year) ? at : NULL;
}

size_t time_scan(const char *text, gint64 *moment)
{
    const char *at = text;
    int hour, minute, second = 0;
    if (!take_digits(&at, 1, 2, &hour) || !take_after(&at, ":", 2, &minute) || hour > 24 || minute > 59)
        return 0;
    gint64 fraction = 0;
    if (take_after(&at, ":", 2, &second) && at[0] == '.' && g_ascii_isdigit(at[1])) {
        gint64 place = G_TIME_SPAN_SECOND;
        for (at++; g_ascii_isdigit(*at); at++)
            fraction += (*at - '0') * (place /= 10);
    }
    *moment = hour * G_TIME_SPAN_HOUR + minute * G_TIME_SPAN_MINUTE + second * G_TIME_SPAN_SECOND + fraction;
    return (size_t)(at - text);
}

static const char *skip_zone(const char *at)
{
    int ignored;
    if (take_after(&at, "+", 2, &ignored) || take_after(&at, "-", 2, &ignored))
        take_after(&at, ":", 2, &ignored);
    else if (!take_after(&at, "+", 4, &ignored) && !take_after(&at, "-", 4, &ignored))
        take(&at, "Z");
    return at;
}

static gint64 midnight(Day day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day.day, (GDateMonth)day.month, (GDateYear)day.year);
    return ((gint64)g_date_get_julian(&date) - JULIAN_1970) * G_TIME_SPAN_DAY;
}

size_t date_scan(const char *text, gint64 *moment)
{
    Day day = {.day = 1};
    const char *at = scan_numeric(text, &day);
    if (!at)
        at = scan_named(text, &day);
    if (!at || day.month < 1 || day.month > 12 ||
        !g_date_valid_dmy((GDateDay)day.day, (GDateMonth)day.month, (GDateYear)day.year))
        return 0;
    gint64 time = 0;
    size_t length = *at == 'T' || *at == ' ' ? time_scan(at + 1, &time) : 0;
    if (length)
        at = skip_zone(at + 1 + length);
    *moment = midnight(day) + time;
    return (size_t)(at - text);
}

static gint64 time_of_day(gint64 moment)
{
    return (moment % G_TIME_SPAN_DAY + G_TIME_SPAN_DAY) % G_TIME_SPAN_DAY;
}

GDate date_of_moment(gint64 moment)
{
    gint64 julian = (moment - time_of_day(moment)) / G_TIME_SPAN_DAY + JULIAN_1970;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)CLAMP(julian, 1, JULIAN_LAST));
    return date;
}

/* A chart may hold a date for each of 100,000 points, where printf() would be most of the cost. */
static char *put_digits(char *at, gint64 number, int count, char after)
{
    for (int i = count - 1; i >= 0; i--, number /= 10)
        at[i] = (char)('0' + number % 10);
    at[count] = after;
    return at + count + 1;
}

static void put_time(char *at, gint64 time)
{
    gint64 seconds = time % G_TIME_SPAN_MINUTE, fraction = time % G_TIME_SPAN_SECOND;
    at = put_digits(at, time / G_TIME_SPAN_HOUR, 2, ':');
    at = put_digits(at, time / G_TIME_SPAN_MINUTE % 60, 2, seconds ? ':' : '\0');
    if (seconds)
        at = put_digits(at, seconds / G_TIME_SPAN_SECOND, 2, fraction ? '.' : '\0');
    if (fraction)
        put_digits(at, fraction, 6, '\0');
}

char *time_text(gint64 moment, char text[DATE_TEXT_SIZE])
{
    put_time(text, time_of_day(moment));
    return text;
}

char *date_text(gint64 moment, char text[DATE_TEXT_SIZE])
{
    GDate date = date_of_moment(moment);
    gint64 time = time_of_day(moment);
    char *at = put_digits(text, g_date_get_year(&date), 4, '-');
    at = put_digits(at, g_date_get_month(&date), 2, '-');
    at = put_digits(at, g_date_get_day(&date), 2, time ? ' ' : '\0');
    if (time)
        put_time(at, time);
    return text;
}

int date_month(gint64 moment)
{
    GDate date = date_of_moment(moment);
    return g_date_get_year(&date) * 12 + (int)g_date_get_month(&date) - 1;
}

gint64 date_of_month(int month)
{
    month = CLAMP(month, 12, 9999 * 12 + 11);
    return midnight((Day){month / 12, month % 12 + 1, 1});
}
