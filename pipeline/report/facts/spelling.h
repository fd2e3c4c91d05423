/* One spelling for what can be written in several: numbers, labels and marked-up text. */
#pragma once

#include <glib.h>
#include <math.h>

#define LABEL_MISSING "(missing)"

/* A value with neither a text nor a number is missing. */
typedef struct {
    const char *text; /* NULL for a number */
    double number;    /* NAN for text */
    double unit;      /* of a printed number, its last place: 0.1 for "25.2". Else 0 */
    gboolean percent;
    gboolean typed; /* in a sentence: the script or a query spells it out too */
    gboolean clock; /* it says when the report was made */
} Value;

static inline Value value_of_number(double number)
{
    return (Value){.number = isfinite(number) ? number : NAN};
}

static inline Value value_of_text(const char *text)
{
    return (Value){.text = text, .number = NAN};
}

static inline gboolean value_is_missing(Value value)
{
    return !value.text && isnan(value.number);
}

/* Orders doubles, or structures that start with one. */
static inline int order_numbers(gconstpointer left, gconstpointer right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

typedef struct {
    const char *text;
    double position; /* the number that it spells, or a date's milliseconds; else NAN */
    gboolean dated;
} Label;

/* 7, "7.0" and "07" are all "7"; a date is as date_text() gives it. Strings are kept in `strings`. */
Label label_of_text(GStringChunk *strings, const char *text);
Label label_of_number(GStringChunk *strings, double number);
Label label_of_milliseconds(GStringChunk *strings, double milliseconds);

/* Reads a printed number such as "-1,234.5", "$12k" or "74.8%" at the start of `text`. Returns the bytes
 * read, 0 for anything else. */
size_t number_scan(const char *text, Value *value);

/* The number that all of `text` spells, with no separator or symbol; else NAN. */
double number_of_text(const char *text);

/* Makes each run of white space one space, and trims both ends. In place. */
char *squeeze_spaces(char *text);

/* Appends the text between two tags as valid UTF-8, with its entities replaced. A NUL must follow it
 * somewhere. */
void append_html_text(GString *out, const char *html, size_t length);

/* Plotly's text without its tags and entities. <br> becomes `line_break`. */
char *without_markup(const char *text, char line_break);
