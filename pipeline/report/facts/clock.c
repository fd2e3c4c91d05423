/* No format is listed here. Text is read as a run of pieces (numbers, names of months and days, a time of
 * day, a zone), and it shows the clock if in some zone every piece is right. */
#include "report/facts/clock.h"

#include <stdlib.h>
#include <string.h>

#include "report/facts/dates.h"

enum {
    MOST_PIECES = 12,
    ZONE_STEP = 15, /* in minutes, as are the next two */
    WESTMOST = -12 * 60,
    EASTMOST = 14 * 60,
    SKEW_SECONDS = 5 /* between the script's clock and the database's now() */
};

typedef struct {
    int numbers[3], count; /* of the date, in any order */
    int month, weekday;    /* by name, from 1; else 0 */
    gboolean has_time, has_zone, half_day;
    int hour, minute;
} Stamp;

Clock clock_of_recipe(const Wording *wording, gint64 now)
{
    return (Clock){now,
                   now > 0 &&
                       wording_matches(wording,
                                       "(now|today|time|time_ns|asctime|_timestamp) ?\\(|\\btime\\.strftime"
                                       "|['\"](now|today)['\"]|\\b(localtime|current_date|current_time)"),
                   wording_matches(wording, "tz|zone|hours ?=|interval")};
}

static int number_at(const char *at, size_t digits)
{
    int number = 0;
    while (digits--)
        number = number * 10 + (*at++ - '0');
    return number;
}

static size_t digits_at(const char *at)
{
    size_t count = 0;
    while (count < 20 && g_ascii_isdigit(at[count]))
        count++;
    return count;
}

/* The bytes of the first of the NULL-ended words that stands at `at`, in any case; else 0. */
static size_t word_among(const char *at, const char *const *words)
{
    for (; *words; words++) {
        size_t length = strlen(*words);
        if (g_ascii_strncasecmp(at, *words, length) == 0 &&
            !(g_ascii_isalpha(**words) && g_ascii_isalpha(at[length])))
            return length;
    }
    return 0;
}

#define WORD_AMONG(at, ...) word_among(at, (const char *const[]){__VA_ARGS__, NULL})

/* Each take_ function returns where its piece ends, or NULL. */
static const char *take_time(Stamp *stamp, const char *at, size_t digits)
{
    size_t mark = digits <= 2 ? WORD_AMONG(at + digits, ":", "h", "时", "時", "点") : 0;
    mark += !mark && digits == 2 && stamp->count == 3 && at[2] && strchr(".-", at[2]);
    gboolean compact = stamp->count == 3 && (digits == 4 || digits == 6);
    if (stamp->has_time || !(compact || (mark && digits_at(at + digits + mark) == 2)))
        return NULL;
    stamp->has_time = TRUE;
    stamp->hour = number_at(at, compact ? 2 : digits);
    stamp->minute = number_at(at + (compact ? 2 : digits + mark), 2);
    const char *end = at + (compact ? digits : digits + mark + 2);
    size_t second_mark = *end == at[digits] ? mark : WORD_AMONG(end, "分");
    if (second_mark && digits_at(end + second_mark) == 2)
        end += second_mark + 2;
    return *end == '.' && g_ascii_isdigit(end[1]) ? end + 1 + digits_at(end + 1) : end;
}

static const char *take_number(Stamp *stamp, const char *at, size_t digits)
{
    if (!stamp->count && (digits == 8 || digits == 12 || digits == 14)) {
        for (size_t i = 0; i < 3; i++)
            stamp->numbers[stamp->count++] = number_at(at + (i ? 2 + 2 * i : 0), i ? 2 : 4);
        return at + 8;
    }
    if (stamp->count + (stamp->month > 0) >= 3 || digits == 3 || digits > 4)
        return NULL;
    stamp->numbers[stamp->count++] = number_at(at, digits);
    return at + digits + WORD_AMONG(at + digits, "st", "nd", "rd", "th");
}

/* The position, from 1, of the name that the word spells or abbreviates to three letters or more. 0 if there
 * is none. */
static int name_among(const char *at, size_t letters, const char *const *names, int count)
{
    for (int i = 0; i < count && letters >= 3; i++)
        if (g_ascii_strncasecmp(at, names[i], letters) == 0)
            return i + 1;
    return 0;
}

/* A zone's name and offset change with summer time, so they are part of the stamp. */
static const char *take_word(Stamp *stamp, const char *at)
{
    static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    size_t letters = 0, capitals = 0, half_day = WORD_AMONG(at, "am", "pm", "a.m.", "p.m.");
    for (; letters < 10 && g_ascii_isalpha(at[letters]); letters++)
        capitals += g_ascii_isupper(at[letters]);
    if (!stamp->month && (stamp->month = name_among(at, letters, MONTH_NAMES, 12)))
        return at + letters;
    if (!stamp->weekday && (stamp->weekday = name_among(at, letters, WEEKDAYS, 7)))
        return at + letters;
    if (stamp->has_time && half_day) {
        stamp->half_day = TRUE;
        return at + half_day;
    }
    gboolean named = letters && letters <= 5 && capitals == letters && strchr("TCZ", at[letters - 1]);
    const char *end = named ? at + letters : at;
    if ((*end == '+' || *end == '-') && g_ascii_isdigit(end[1])) {
        end += 1 + digits_at(end + 1);
        end += *end == ':' && digits_at(end + 1) == 2 ? 3 : 0;
    }
    stamp->has_zone |= stamp->has_time && end > at;
    return stamp->has_time && end > at ? end : NULL;
}

static const char *skip_separators(const Stamp *stamp, const char *at)
{
    for (int i = 0; i < 4 && !(stamp->has_time && *at == '-' && g_ascii_isdigit(at[1]) && stamp->count >= 2);
         i++)
        at += WORD_AMONG(at, " ", ",", "-", "/", ".", "_", "(", "·", "–", "—", "|", "@", "T", "at", "on",
                         "of", "the", "年", "月", "日");
    return at;
}

static gboolean shows_date(const Stamp *stamp, gint64 local)
{
    GDate date = date_of_moment(local);
    int year = g_date_get_year(&date), month = (int)g_date_get_month(&date), day = g_date_get_day(&date);
    if ((stamp->month && stamp->month != month) ||
        (stamp->weekday && stamp->weekday != (int)g_date_get_weekday(&date)))
        return FALSE;
    /* Each number must match a different one of the day, month and year. One field alone is not enough to
     * count as today's date. */
    int fields[] = {day, stamp->month ? -1 : month, year};
    for (int i = 0; i < stamp->count; i++) {
        int field = 0, number = stamp->numbers[i];
        while (field < 3 && number != fields[field] && !(field == 2 && fields[2] > 0 && number == year % 100))
            field++;
        if (field == 3)
            return FALSE;
        fields[field] = -1;
    }
    return (!stamp->count && !stamp->month) ||
           (fields[0] < 0 && fields[1] < 0 && (stamp->month || fields[2] < 0 || stamp->has_time));
}

static gboolean shows_clock(const Stamp *stamp, const Clock *clock)
{
    gboolean any_zone = clock->zoned || stamp->has_zone;
    /* Without a time, only the date matters. At most three dates are in use at any moment, so it is enough to
     * try the westmost zone, the eastmost and the one halfway. */
    int step = stamp->has_time ? ZONE_STEP : (EASTMOST - WESTMOST) / 2;
    for (int offset = any_zone ? WESTMOST : 0; offset <= (any_zone ? EASTMOST : 0); offset += step) {
        for (int skew = -SKEW_SECONDS; skew <= SKEW_SECONDS; skew += 2 * SKEW_SECONDS) {
            gint64 local = clock->now + offset * G_TIME_SPAN_MINUTE + skew * G_TIME_SPAN_SECOND;
            int hours = stamp->half_day ? 12 : 24;
            if (stamp->has_time && (local / G_TIME_SPAN_MINUTE % 60 != stamp->minute ||
                                    local / G_TIME_SPAN_HOUR % hours != stamp->hour % hours))
                continue;
            if (shows_date(stamp, local))
                return TRUE;
        }
    }
    return FALSE;
}

size_t clock_scan(const Clock *clock, const char *text, gboolean in_full)
{
    if (!clock->asked)
        return 0;
    if (digits_at(text) == 10 &&
        llabs(g_ascii_strtoll(text, NULL, 10) - clock->now / G_USEC_PER_SEC) <= SKEW_SECONDS)
        return 10 + (text[10] == '.' && g_ascii_isdigit(text[11]) ? 1 + digits_at(text + 11) : 0);
    Stamp stamp = {0};
    size_t found = 0;
    const char *at = text;
    for (int piece = 0; piece < MOST_PIECES; piece++) {
        size_t digits = digits_at(at);
        const char *end = digits ? take_time(&stamp, at, digits) : take_word(&stamp, at);
        if (!end && !(digits && (end = take_number(&stamp, at, digits))))
            break;
        gboolean dated = stamp.count + (stamp.month > 0) >= 2;
        if ((in_full ? dated && stamp.has_time : dated || stamp.has_time) && shows_clock(&stamp, clock))
            found = (size_t)(end - text);
        at = skip_separators(&stamp, end);
    }
    return found;
}
