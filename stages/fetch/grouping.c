#include "stages/fetch/grouping.h"

#include <math.h>

#include "stages/fetch/hash.h"

enum {
    LABEL_BYTES = 80,
    JULIAN_1970 = 719163
};
#define NULL_KEY G_MININT64

static const char *const WEEKDAYS[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};
static const char *const MONTHS[] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};

static void group_free(gpointer data)
{
    Group *group = data;
    g_free(group->label);
    g_free(group);
}

Grouping *grouping_new(GroupBy by, const Column *column, int measures)
{
    Grouping *grouping = g_new(Grouping, 1);
    *grouping = (Grouping){by, column, measures, g_ptr_array_new_with_free_func(group_free),
                           g_hash_table_new(g_int64_hash, g_int64_equal)};
    return grouping;
}

void grouping_free(Grouping *grouping)
{
    g_hash_table_unref(grouping->index);
    g_ptr_array_unref(grouping->groups);
    g_free(grouping);
}

char *grouping_name(const Grouping *grouping)
{
    static const char *const PARTS[] = {[BY_VALUE] = "",
                                        [BY_DAY] = "day of ",
                                        [BY_MONTH] = "month of ",
                                        [BY_WEEKDAY] = "weekday of ",
                                        [BY_HOUR] = "hour of "};
    if (!grouping->column)
        return g_strdup(grouping->by == BY_ROW ? "row" : NULL);
    return g_strconcat(PARTS[grouping->by], grouping->column->name, NULL);
}

static GDate date_of(gint64 julian_day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)julian_day);
    return date;
}

static gint64 date_part(const Grouping *grouping, const Value *value)
{
    /* Counted from before the year 1, so that division rounds down. */
    gint64 moment = value->whole * (grouping->column->type == TYPE_DATE ? MICROSECONDS_PER_DAY : 1) +
                    JULIAN_1970 * MICROSECONDS_PER_DAY;
    gint64 day = moment / MICROSECONDS_PER_DAY;
    if (grouping->by == BY_MONTH) {
        GDate date = date_of(day);
        return g_date_get_month(&date) - G_DATE_JANUARY;
    }
    return grouping->by == BY_DAY       ? day
           : grouping->by == BY_WEEKDAY ? (day - 1) % 7
                                        : moment / G_TIME_SPAN_HOUR % 24;
}

static gint64 key_of(const Grouping *grouping, const Value *value)
{
    if (!grouping->column)
        return grouping->by == BY_ROW ? grouping->groups->len + 1 : 0;
    if (value->is_null)
        return NULL_KEY;
    if (grouping->by != BY_VALUE)
        return date_part(grouping, value);
    return grouping->column->type == TYPE_TEXT ? (gint64)hash_bytes(value->bytes, value->size) : value->whole;
}

static char *label_of(const Grouping *grouping, const Value *value, gint64 key)
{
    if (!grouping->column || value->is_null)
        return grouping->by == BY_ROW ? g_strdup_printf("row %" G_GINT64_FORMAT, key) : g_strdup("");
    if (grouping->by == BY_DAY) {
        GDate date = date_of(key);
        return g_strdup_printf("%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                               g_date_get_day(&date));
    }
    if (grouping->by == BY_MONTH || grouping->by == BY_WEEKDAY)
        return g_strdup(grouping->by == BY_MONTH ? MONTHS[key] : WEEKDAYS[key]);
    if (grouping->column->type == TYPE_TEXT)
        return g_utf8_make_valid(value->bytes, MIN(value->size, LABEL_BYTES));
    if (grouping->column->type == TYPE_BOOLEAN)
        return g_strdup(key ? "True" : "False");
    return g_strdup_printf("%.15g",
                           grouping->by == BY_HOUR ? (double)key : value_number(grouping->column, value));
}

static void tally_add(Tally *tally, double number)
{
    if (!isfinite(number))
        return;
    tally->min = tally->count ? MIN(tally->min, number) : number;
    tally->max = tally->count ? MAX(tally->max, number) : number;
    tally->sum += number;
    tally->count++;
}

gboolean grouping_add(Grouping *grouping, const Value *value, const double *measures)
{
    gint64 key = key_of(grouping, value);
    Group *group = g_hash_table_lookup(grouping->index, &key);
    if (!group) {
        group = g_malloc0(sizeof(Group) + grouping->measures * sizeof(Tally));
        group->key = key;
        group->label = label_of(grouping, value, key);
        g_ptr_array_add(grouping->groups, group);
        g_hash_table_insert(grouping->index, &group->key, group);
    }
    for (int i = 0; i < grouping->measures; i++)
        tally_add(&group->tallies[i], measures[i]);
    return ++group->rows == 1;
}
