#include "report/facts/spelling.h"

#include <stdio.h>
#include <string.h>

#include "core/facts/facts.h"
#include "report/facts/dates.h"

enum {
    EXACT_DIGITS = 15, /* a longer run of digits is an identifier, which a double would round */
    NUMBER_LENGTH = 48,
    ENTITY_LENGTH = 10,
    LOOK_AHEAD = 256 /* so that text full of bad bytes is not searched again for each */
};

static const double LARGEST_MILLISECONDS = 3e14;

Label label_of_number(GStringChunk *strings, double number)
{
    if (!isfinite(number))
        return (Label){LABEL_MISSING, NAN, FALSE};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    gboolean in_full =
        number == 0 || (number == floor(number) && fabs(number) >= 1e12 && fabs(number) < 1e18);
    if (in_full)
        snprintf(text, sizeof text, "%" G_GINT64_FORMAT, (gint64)number);
    return (Label){g_string_chunk_insert(strings, in_full ? text : number_spell(number, 12, text)), number,
                   FALSE};
}

static Label label_of_moment(GStringChunk *strings, gint64 moment)
{
    char text[DATE_TEXT_SIZE];
    return (Label){g_string_chunk_insert(strings, date_text(moment, text)), (double)moment / 1000, TRUE};
}

Label label_of_milliseconds(GStringChunk *strings, double milliseconds)
{
    if (!(fabs(milliseconds) < LARGEST_MILLISECONDS))
        return label_of_number(strings, milliseconds);
    return label_of_moment(strings, llround(milliseconds * 1000));
}

double number_of_text(const char *text)
{
    const char *digits = text + (*text == '-');
    if (!g_ascii_isdigit(*digits) || digits[strspn(digits, "0123456789.e+-")])
        return NAN;
    char *end;
    double number = g_ascii_strtod(text, &end);
    return *end || !isfinite(number) ? NAN : number;
}

static Label label_of_plain(GStringChunk *strings, const char *text)
{
    gint64 moment;
    char time[DATE_TEXT_SIZE];
    size_t length = date_scan(text, &moment);
    if (length && !text[length])
        return label_of_moment(strings, moment);
    length = time_scan(text, &moment);
    if (length && !text[length] && moment < G_TIME_SPAN_DAY)
        text = time_text(moment, time);
    double number =
        strspn(text, "0123456789") > EXACT_DIGITS || strchr(text, 'e') ? NAN : number_of_text(text);
    if (!isnan(number))
        return label_of_number(strings, number);
    if (g_str_equal(text, "NaT"))
        text = LABEL_MISSING;
    else if (g_str_equal(text, "True") || g_str_equal(text, "False"))
        text = *text == 'T' ? "true" : "false";
    return (Label){g_string_chunk_insert(strings, text), NAN, FALSE};
}

Label label_of_text(GStringChunk *strings, const char *text)
{
    if (!strpbrk(text, "<& \t\n\xc2"))
        return label_of_plain(strings, text);
    g_autofree char *plain = without_markup(text, ' ');
    return label_of_plain(strings, squeeze_spaces(plain));
}

static const char *skip_currency(const char *at)
{
    return g_unichar_type(g_utf8_get_char(at)) == G_UNICODE_CURRENCY_SYMBOL ? g_utf8_next_char(at) : at;
}

static const char *skip_sign(const char *at, gboolean *negative)
{
    size_t minus = *at == '-' ? 1 : strncmp(at, "−", strlen("−")) == 0 ? strlen("−") : 0;
    *negative |= minus > 0;
    return at + minus + (*at == '+');
}

static size_t count_digits(const char *at)
{
    return strspn(at, "0123456789");
}

/* Returns where the digits end. Commas count only between groups of three. */
static const char *scan_digits(const char *at, int *decimals, gboolean *bare)
{
    size_t leading = count_digits(at);
    const char *end = at + leading;
    while (leading >= 1 && leading <= 3 && end - at < NUMBER_LENGTH && *end == ',' &&
           count_digits(end + 1) == 3)
        end += 4;
    *decimals = *end == '.' ? (int)MIN(count_digits(end + 1), NUMBER_LENGTH) : 0;
    end += *decimals ? *decimals + 1 : 0;
    *bare = end == at + leading;
    return end;
}

static const char *scan_multiplier(const char *at, double *multiplier)
{
    static const struct {
        const char *text;
        double multiplier;
    } SUFFIXES[] = {{"k", 1e3}, {"K", 1e3},        {"M", 1e6},       {"bn", 1e9},
                    {"B", 1e9}, {" million", 1e6}, {" billion", 1e9}};
    if ((*at == 'e' || *at == 'E') && (at[1] == '+' || at[1] == '-') && g_ascii_isdigit(at[2])) {
        char *end;
        *multiplier = pow(10, (double)g_ascii_strtoll(at + 1, &end, 10));
        return end;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES); i++) {
        size_t length = strlen(SUFFIXES[i].text);
        if (strncmp(at, SUFFIXES[i].text, length) == 0 && !g_ascii_isalnum(at[length])) {
            *multiplier = SUFFIXES[i].multiplier;
            return at + length;
        }
    }
    return at;
}

size_t number_scan(const char *text, Value *value)
{
    gboolean negative = FALSE, bare;
    const char *start = skip_sign(skip_currency(skip_sign(text, &negative)), &negative);
    int decimals;
    const char *end = scan_digits(start, &decimals, &bare);
    if (end == start || end - start >= NUMBER_LENGTH || (bare && end - start > EXACT_DIGITS))
        return 0;
    char digits[NUMBER_LENGTH] = "";
    for (size_t length = 0; start < end; start++)
        if (*start != ',')
            digits[length++] = *start;
    double multiplier = 1, number = g_ascii_strtod(digits, NULL);
    end = scan_multiplier(end, &multiplier);
    *value = value_of_number((negative ? -number : number) * multiplier);
    value->unit = CLAMP(pow(10, -decimals) * multiplier, 1e-30, 1e30);
    size_t gap = *end == ' ';
    value->percent = end[gap] == '%';
    return (size_t)(end - text) + (value->percent ? gap + 1 : 0);
}

char *squeeze_spaces(char *text)
{
    char *out = text;
    gboolean due = FALSE;
    for (const char *at = text; *at; at++) {
        gboolean no_break_space = at[0] == '\xc2' && at[1] == '\xa0';
        if (g_ascii_isspace(*at) || no_break_space) {
            at += no_break_space;
            due = out > text;
            continue;
        }
        if (due)
            *out++ = ' ';
        due = FALSE;
        *out++ = *at;
    }
    *out = '\0';
    return text;
}

/* Plotly shows any other tag as text. */
static size_t tag_length(const char *at)
{
    static const char *const TAGS[] = {"br",  "b",    "i", "em", "strong", "sub",
                                       "sup", "span", "a", "s",  "u",      "extra"};
    const char *name = at + 1 + (at[1] == '/');
    for (size_t i = 0; i < G_N_ELEMENTS(TAGS); i++) {
        size_t length = strlen(TAGS[i]);
        if (g_ascii_strncasecmp(name, TAGS[i], length) != 0 || !name[length] || !strchr(" />", name[length]))
            continue;
        const char *end = name + strcspn(name, "<>");
        return *end == '>' ? (size_t)(end + 1 - at) : 0;
    }
    return 0;
}

/* The named characters that reports use. Any other stays as it is written, which costs only a label's looks.
 */
static gunichar entity_named(const char *name)
{
    static const char NAMED[] = " amp=& lt=< gt=> quot=\" apos=' nbsp=\u00a0 ensp=\u2002 emsp=\u2003 "
                                "thinsp=\u2009 ndash=– mdash=— hellip=… bull=• middot=· "
                                "lsquo=‘ rsquo=’ ldquo=“ rdquo=” laquo=« raquo=» larr=← uarr=↑ rarr=→ darr=↓ "
                                "harr=↔ minus=− plusmn=± times=× divide=÷ "
                                "le=≤ ge=≥ ne=≠ asymp=≈ infin=∞ deg=° permil=‰ sup2=² sup3=³ frac12=½ "
                                "micro=µ mu=μ sigma=σ Delta=Δ euro=€ pound=£ yen=¥ "
                                "cent=¢ copy=© reg=® trade=™ sect=§";
    g_autofree char *key = g_strconcat(" ", name, "=", NULL);
    const char *found = strstr(NAMED, key);
    return found ? g_utf8_get_char(found + strlen(key)) : 0;
}

static size_t append_entity(GString *out, const char *at)
{
    char name[ENTITY_LENGTH + 1] = "";
    size_t length = 0;
    for (; length < ENTITY_LENGTH && (g_ascii_isalnum(at[length + 1]) || at[length + 1] == '#'); length++)
        name[length] = at[length + 1];
    if (at[length + 1] != ';')
        return 0;
    gboolean hex = name[1] == 'x';
    gunichar code =
        name[0] == '#' ? (gunichar)g_ascii_strtoull(name + 1 + hex, NULL, hex ? 16 : 10) : entity_named(name);
    if (!code || !g_unichar_validate(code))
        return 0;
    g_string_append_unichar(out, code);
    return length + 2;
}

void append_html_text(GString *out, const char *html, size_t length)
{
    for (const char *at = html, *end = html + length; at < end;) {
        const char *valid_end, *ampersand = memchr(at, '&', MIN((size_t)(end - at), LOOK_AHEAD));
        gunichar first = g_utf8_get_char_validated(at, end - at);
        if (ampersand == at) {
            size_t entity = append_entity(out, at);
            g_string_append(out, entity ? "" : "&");
            at += MAX(entity, 1);
        } else if (first >= (gunichar)-2 || !first) {
            g_string_append(out, "\ufffd");
            at++;
        } else {
            g_utf8_validate_len(
                at, ampersand ? (size_t)(ampersand - at) : MIN((size_t)(end - at), LOOK_AHEAD), &valid_end);
            g_string_append_len(out, at, valid_end - at);
            at = valid_end;
        }
    }
}

char *without_markup(const char *text, char line_break)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        size_t length = *at == '<' ? tag_length(at) : *at == '&' ? append_entity(out, at) : 0;
        if (!length)
            g_string_append_c(out, *at++);
        else if (g_ascii_strncasecmp(at, "<br", 3) == 0)
            g_string_append_c(out, line_break);
        at += length;
    }
    return g_string_free(out, FALSE);
}
