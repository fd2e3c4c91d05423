/* One value that a report shows, and when two are the same. */
#pragma once

#include <glib.h>
#include <math.h>

typedef struct {
    const char *name;   /* "value", "size", a column's heading, the words before it in a hover text; or "" */
    const char *text;   /* NULL for a number */
    const char *suffix; /* after a table's number, such as "min" or "▲"; else NULL */
    const char *look;   /* the style of a table's cell; NULL in a row that has none, and outside tables */
    double number;      /* NAN for text; a value with neither is missing */
    float unit;         /* of a printed number, its last place: 0.1 for "25.2". Else 0 */
    float slack;        /* how far a statistic that was worked out here depends on the method */
    gboolean percent : 1;
    gboolean exact : 1;    /* a year, for which no tolerance makes sense */
    gboolean degrees : 1;  /* a latitude: the tolerance is a share of one degree */
    gboolean optional : 1; /* it is wording, or repeats another value: the other report need not show it */
    gboolean is_clock : 1; /* the date or time of the run: it may be left out, but not changed */
    gboolean is_share : 1; /* a percentage that Plotly works out and prints */
    gboolean is_label : 1; /* in prose, the label of a mark; in a table, part of the row's label */
} Value;

typedef struct {
    double relative, floor;
} Tolerance;

static inline Value value_of_number(const char *name, double number)
{
    return (Value){.name = name, .number = isfinite(number) ? number : NAN};
}

static inline Value value_of_text(const char *name, const char *text)
{
    return (Value){.name = name, .text = text, .number = NAN};
}

static inline gboolean value_is_missing(const Value *value)
{
    return !value->text && isnan(value->number);
}

static inline gboolean number_is_whole(double number)
{
    return number == floor(number);
}

gboolean values_agree(const Value *a, const Value *b, Tolerance tolerance);

/* Whether both are whole numbers, as printed too, and not the same one. */
gboolean values_are_other_wholes(const Value *a, const Value *b);

/* Whether it is the date of `clock`, its time or both, to the second or the minute. */
gboolean value_shows_clock(const Value *value, gint64 clock);

/* A total order, in which NAN comes last. */
int numbers_order(double a, double b);
int values_order(const Value *a, const Value *b);

/* Sorts an array of numbers as Value, and finds in it a neighbour that agrees with `value`, or NULL. */
void values_sort(GArray *values);
const Value *values_find(const GArray *sorted, const Value *value, Tolerance tolerance);
