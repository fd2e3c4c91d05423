#include "report/normal/printed.h"

static size_t count_digits(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return (size_t)(at - start);
}

Printed printed_read(const char *text, const char *end)
{
    size_t leading = count_digits(text, end);
    const char *at = text + leading;
    Printed number = {.text = text, .padded = *text == '0' && leading > 1};
    for (; leading <= 3 && at < end && *at == ',' && count_digits(at + 1, end) == 3; at += 4)
        number.grouped = TRUE;
    if (at < end && *at == '.' && (number.decimals = (int)MIN(count_digits(at + 1, end), G_MAXINT)))
        at += 1 + number.decimals;
    number.length = (size_t)(at - text);
    g_autoptr(GString) plain = g_string_sized_new(number.length);
    for (const char *c = text; c < at; c++) {
        number.digits += g_ascii_isdigit(*c) && (number.digits || *c != '0');
        if (*c != ',')
            g_string_append_c(plain, *c);
    }
    number.value = g_ascii_strtod(plain->str, NULL);
    return number;
}
