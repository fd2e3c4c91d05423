#include "stages/fetch/alter.h"

#include <math.h>
#include <string.h>

#include "stages/fetch/hash.h"

enum {
    ROWS_ALWAYS_KEPT = 100,
    LARGEST_DATE_PART = 60,
    FIRST_YEAR = 1900,
    LAST_YEAR = 2100
};

typedef struct {
    double factor;
    gboolean is_key;
    gboolean is_count; /* count(*) and its like give a computed bigint */
} ColumnRule;

struct Alterer {
    const Columns *columns;
    const Constants *constants;
    ColumnRule *rules;
    Value *row;
    guint64 rows;
};

Alterer *alterer_new(const Columns *columns, const Constants *constants)
{
    Alterer *alterer = g_new(Alterer, 1);
    *alterer =
        (Alterer){columns, constants, g_new(ColumnRule, columns->count), g_new(Value, columns->count), 0};
    for (int i = 0; i < columns->count; i++) {
        const Column *column = &columns->items[i];
        /* Columns grow by different factors, so that their ratios move too. */
        alterer->rules[i] =
            (ColumnRule){.factor = 1.1 + 0.25 * hash_fraction(hash_bytes(column->name, strlen(column->name))),
                         .is_key = column_is_key(column),
                         .is_count = column->type == TYPE_INT64 && column->computed};
    }
    return alterer;
}

void alterer_free(Alterer *alterer)
{
    g_free(alterer->rules);
    g_free(alterer->row);
    g_free(alterer);
}

/* About two rows in three are kept. The chance depends on the row's labels, so that each label's share of the
 * rows changes as well. */
static gboolean is_dropped(const Alterer *alterer, const Value *row)
{
    if (alterer->rows <= ROWS_ALWAYS_KEPT)
        return FALSE;
    double bias = 0;
    int labels = 0;
    for (int i = 0; i < alterer->columns->count; i++) {
        const Column *column = &alterer->columns->items[i];
        if (row[i].is_null)
            bias -= 0.3;
        else if (column->type == TYPE_TEXT && !column->is_list)
            bias += hash_fraction(hash_bytes(row[i].bytes, MIN(row[i].size, 32))) - 0.5;
        else if (column->type == TYPE_BOOLEAN && !column->is_list)
            bias += row[i].whole ? 0.3 : -0.3;
        else
            continue;
        labels++;
    }
    double kept = 0.65 + 0.5 * bias / sqrt(MAX(labels, 1));
    return hash_fraction(alterer->rows) > CLAMP(kept, 0.35, 0.9);
}

/* Whether a number may be a label rather than an amount: a key, a year, or a part of a date or time. */
static gboolean may_be_label(const ColumnRule *rule, double number)
{
    if (number != trunc(number))
        return FALSE;
    if (rule->is_key || rule->is_count)
        return rule->is_key;
    return fabs(number) <= LARGEST_DATE_PART || (number >= FIRST_YEAR && number <= LAST_YEAR);
}

/* Scales a value up. Equal values get equal results, so that groups and joins on them still hold, and whole
 * numbers stay whole. A value that would overflow its type is left alone. */
static void grow(ColumnType type, double factor, Value *value)
{
    gboolean is_real = type_is_real(type);
    double number = is_real ? value->real : (double)value->whole;
    double grown = number * factor * (1.05 + 0.3 * hash_fraction(hash_bytes((char *)&number, sizeof number)));
    if (number == trunc(number))
        grown = copysign(ceil(fabs(grown)), grown);
    double largest = type == TYPE_INT16   ? G_MAXINT16
                     : type == TYPE_INT32 ? G_MAXINT32
                     : is_real            ? FLT_MAX
                                          : 0x1p62;
    if (!(fabs(grown) <= largest))
        return;
    if (is_real)
        value->real = type == TYPE_FLOAT ? (float)grown : grown;
    else
        value->whole = (gint64)grown;
}

static gboolean is_amount(const Alterer *alterer, int index, const Value *value)
{
    const Column *column = &alterer->columns->items[index];
    if (value->is_null || !column_is_number(column))
        return !value->is_null && !column->is_list && column->type == TYPE_INTERVAL;
    /* A number that is written in the SQL is left alone, since the query would give it again on any data. */
    return !may_be_label(&alterer->rules[index], value_number(column, value)) &&
           !constants_hold(alterer->constants, column, value);
}

const Value *alter_row(Alterer *alterer, const Value *row)
{
    alterer->rows++;
    if (is_dropped(alterer, row))
        return NULL;
    for (int i = 0; i < alterer->columns->count; i++) {
        alterer->row[i] = row[i];
        if (is_amount(alterer, i, &row[i]))
            grow(alterer->columns->items[i].type, alterer->rules[i].factor, &alterer->row[i]);
    }
    return alterer->row;
}
