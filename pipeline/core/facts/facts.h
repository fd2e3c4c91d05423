/* What a report shows, as a flat list of keyed values, and facts.json, which keeps them. */
#pragma once

#include "core/base/json.h"

typedef enum {
    FACT_CHART,
    FACT_TABLE,
    FACT_TEXT, /* a number or a data label in a title, an annotation or the page's prose */
} FactSource;

typedef struct {
    /* These five make the fact's key. None is NULL, and all but `output` may be empty. Keys need not be
     * unique: a chart may show one point twice. */
    const char *output;  /* the report's filename */
    const char *figure;  /* the figure, panel or table; empty for text */
    const char *series;  /* for text, the sentence with "{}" for each value */
    const char *label;   /* the bar, slice, point, cell or row */
    const char *measure; /* "value", "size", "median", a column's heading, ... */

    const char *text; /* the value when it is no number, else NULL */
    double number;    /* NAN when the value is text or missing */
    /* For a printed number, the value of its last digit: 0.1 for "25.2". Otherwise 0. Not kept in the
     * file. */
    double unit;
    guint part; /* a number that the facts of one trace or table share. Not kept in the file */
    FactSource source;
    gboolean clock; /* it shows when the report was made */
    gboolean guide; /* it places a reference line, a band or a pointer. Not kept in the file */
} Fact;

typedef struct {
    GArray *list; /* of Fact; those of one series are adjacent */
    GStringChunk *strings;
    int format; /* the format of the file that they came from, which decides how keys were made */
} Facts;

Facts *facts_new(void);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* Copies the fact and its strings, which must be UTF-8. */
void facts_add(Facts *facts, const Fact *fact);

static inline const Fact *facts_at(const Facts *facts, guint index)
{
    return &g_array_index(facts->list, Fact, index);
}

Facts *facts_load(const char *path, GError **error);
gboolean facts_publish(const char *path, const Facts *facts, GError **error);

/* Formats a number as "%.*g" does, for up to 15 digits. It exists because printf() took most of the time for
 * a large chart. The result points into `text`, and not always at its start. */
char *number_spell(double number, int digits, char text[G_ASCII_DTOSTR_BUF_SIZE]);

/* For people: `report.html, "Flights per day", series "EWR", 2013-01-05`. One line, safe for a terminal. */
char *fact_place(const Fact *fact);

/* For people: "5,871", "25.1637", the text in quotes, or "missing", which a NULL fact is too. */
char *fact_value_text(const Fact *fact);
char *fact_number_text(double number);
