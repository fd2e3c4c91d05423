#include "stages/compare/report/clock.h"

static gboolean asks_the_time(const Wording *wording)
{
    static const char *const CALLS[] = {"now",       "utcnow",         "today",        "time.strftime",
                                        "localtime", "gmtime",         "ctime",        "asctime",
                                        "time.time", "localtimestamp", "current_date", "current_timestamp"};
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++)
        if (wording_has_phrase(wording, CALLS[i]))
            return TRUE;
    return FALSE;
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

void clock_mark(Report *report, gint64 clock)
{
    if (!asks_the_time(report->wording))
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
        }
    }
}
