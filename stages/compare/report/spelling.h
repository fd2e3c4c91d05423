/* One spelling for what can be written in several: numbers, labels and marked-up text. */
#pragma once

#include "stages/compare/report/value.h"

#define LABEL_MISSING "(missing)"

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

/* Whether `text` is such a number and nothing else. */
static inline gboolean is_bare_number(const char *text, Value *value)
{
    size_t length = number_scan(text, value);
    return length && !text[length];
}

/* The number that all of `text` spells, with no separator or symbol; else NAN. */
double number_of_text(const char *text);

/* Makes each run of white space one space, and trims both ends. In place. */
char *squeeze_spaces(char *text);

/* Plotly's text without its tags and entities. <br> becomes `line_break`. */
char *without_markup(const char *text, char line_break);
