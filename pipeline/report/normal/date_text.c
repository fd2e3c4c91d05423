#include "report/normal/date_text.h"

#include <string.h>

static gboolean is_offset(const char *text)
{
    return g_str_equal(text, "Z") || ((*text == '+' || *text == '-') && strlen(text) == strlen("+00:00") &&
                                      strspn(text + 1, "0123456789:") == strlen("00:00") && text[3] == ':');
}

static int two_digits(const char *at)
{
    return (at[0] - '0') * 10 + at[1] - '0';
}

gboolean date_respell(const char *text, char date[DATE_SIZE])
{
    static const char EARLIEST[DATE_SIZE] = "0000-01-01 00:00:00.000000000";
    enum {
        MONTH = 7,
        DAY = 10,
        MINUTE = 16,
        SECOND = 19
    };
    size_t length = 0;
    for (; EARLIEST[length]; length++) {
        char c = length == DAY && text[length] == 'T' ? ' ' : text[length];
        if (g_ascii_isdigit(EARLIEST[length]) ? !g_ascii_isdigit(c) : c != EARLIEST[length])
            break;
        date[length] = c;
    }
    gboolean timed = length == MINUTE || length == SECOND || length > SECOND + 1;
    if (!(timed || length == MONTH || length == DAY) ||
        (text[length] && !(timed && is_offset(text + length))))
        return FALSE;
    g_strlcpy(date + length, EARLIEST + length, DATE_SIZE - length);
    if (!g_date_valid_dmy((GDateDay)two_digits(date + 8), (GDateMonth)two_digits(date + 5),
                          (GDateYear)(two_digits(date) * 100 + two_digits(date + 2))) ||
        two_digits(date + 11) > 23 || two_digits(date + 14) > 59 || two_digits(date + 17) > 59)
        return FALSE;
    for (length = DATE_SIZE - 1; length > DAY && date[length - 1] == EARLIEST[length - 1];)
        length--;
    date[length <= DAY || length > SECOND ? length : length <= MINUTE ? MINUTE : SECOND] = '\0';
    return TRUE;
}
