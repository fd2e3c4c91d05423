#include "stages/compare/report/clock.h"

#include <string.h>

/* In Python or SQL. The bare words are common in prose, and time.time() alone is a stopwatch. */
static gboolean asks_the_time(const Wording *wording)
{
    return wording_matches(wording,
                           "\\b(now|utcnow|today|time\\.strftime|localtime|gmtime|ctime|asctime) ?\\("
                           "|\\(['\"](now|today)['\"]|\\(time\\.time\\(\\)[,)]"
                           "|\\b(localtimestamp|current_date|current_timestamp)\\b");
}

static gboolean names_the_weekday(const Value *value, gint64 clock)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(clock / G_USEC_PER_SEC);
    g_autofree char *name = moment ? g_date_time_format(moment, "%A") : NULL;
    return name && value->text && strlen(value->text) >= strlen("Mon") && g_str_has_prefix(name, value->text);
}

static gboolean labels_a_mark(const Report *report, const char *text)
{
    for (guint i = 0; i < report->blocks->len; i++) {
        const GPtrArray *all = ((const Block *)report->blocks->pdata[i])->series;
        for (guint j = 0; j < all->len; j++) {
            const GArray *marks = ((const Series *)all->pdata[j])->marks;
            for (guint k = 0; k < marks->len; k++)
                if (g_str_equal(mark_at(marks, k)->label.text, text))
                    return TRUE;
        }
    }
    return FALSE;
}

void clock_mark(Report *report, const Wording *own, gint64 clock)
{
    if (!asks_the_time(own))
        return;
    g_autoptr(GHashTable) verdicts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < report->sentences->len; i++) {
        const GArray *values = sentence_at(report, i)->values;
        for (guint j = 0; j < values->len; j++) {
            Value *value = value_at(values, j);
            if (!value_shows_clock(value, clock))
                continue;
            if (!g_hash_table_contains(verdicts, value->text))
                g_hash_table_insert(verdicts, (gpointer)value->text,
                                    GINT_TO_POINTER(labels_a_mark(report, value->text)));
            value->is_clock = !g_hash_table_lookup(verdicts, value->text);
            if (j > 0 && !*value->name && names_the_weekday(value - 1, clock))
                value[-1].is_clock = value->is_clock;
        }
    }
}
