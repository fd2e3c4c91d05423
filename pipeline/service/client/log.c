#include "service/client/log.h"

#include <string.h>

#include "core/base/outcome.h"
#include "core/base/text.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"

const char *const LOG_STATUSES[] = {"saved",  "validated", "ran",      "rejected", "error",
                                    "pruned", "accepted",  "repaired", "recorded", NULL};
const char *const LOG_KINDS[] = {"recipe", "candidate", "run",     "query",   "gc",          "accept",
                                 "repair", "archive",   "restore", "dataset", "acknowledge", NULL};

typedef struct {
    const LogFilter *filter;
    json_t *wanted; /* ledger keys and their values */
    gint64 since;   /* Unix microseconds */
    json_t *page;
} Search;

static gboolean is_given(const char *text)
{
    return text && *text;
}

static gboolean check_choice(const char *what, const char *value, const char *const *choices, GError **error)
{
    if (!is_given(value) || g_strv_contains(choices, value))
        return TRUE;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "there is no %s \"%s\"; give one of %s", what, value, all);
    return FALSE;
}

/* A date stands for `time_of_day` on it. Leaves `time` alone when no text is given. */
static gboolean read_bound(const char *text, const char *time_of_day, gint64 *time, GError **error)
{
    if (!is_given(text))
        return TRUE;
    g_autofree char *whole = g_strconcat(text, strpbrk(text, "T ") ? NULL : time_of_day, NULL);
    if ((*time = text_parse_time(whole)) >= 0)
        return TRUE;
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                "\"%s\" is neither a date, such as 2026-10-08, nor a time, such as 2026-10-08T14:30:00Z",
                text);
    return FALSE;
}

static gboolean matches(const Search *search, const json_t *entry, gint64 time)
{
    const char *key;
    json_t *value;
    json_object_foreach (search->wanted, key, value)
        if (!json_equal(value, json_object_get(entry, key)))
            return FALSE;
    return time >= search->since;
}

static gboolean collect(json_t *entry, gpointer data)
{
    Search *search = data;
    gint64 time = text_parse_time(json_text_or(entry, "time", ""));
    /* Times rise along the ledger unless the clock was set back, for which a day is allowed. */
    if (!matches(search, entry, time))
        return time < 0 || time + G_TIME_SPAN_DAY >= search->since;
    json_t *jobs = json_object_get(search->page, "jobs");
    size_t found = json_array_size(jobs);
    if (search->filter->limit > 0 && (gint64)found == search->filter->limit) {
        json_put(search->page, "next", json_object_get(json_array_get(jobs, found - 1), "seq"));
        return FALSE;
    }
    json_array_append(jobs, entry);
    return TRUE;
}

/* The keys come rarest first, since the first is what lines are searched for. */
static json_t *wanted_values(const LogFilter *filter)
{
    const char *pairs[][2] = {{"analysis", filter->analysis},
                              {"dataset", filter->dataset},
                              {"stage", filter->stage},
                              {"status", filter->status},
                              {"kind", filter->kind}};
    json_t *wanted = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        json_put_text(wanted, pairs[i][0], is_given(pairs[i][1]) ? pairs[i][1] : NULL);
    return wanted;
}

json_t *log_page(const Spool *spool, const LogFilter *filter, GError **error)
{
    json_auto_t *wanted = wanted_values(filter);
    json_auto_t *page = json_pack("{s[]}", "jobs");
    Search search = {filter, wanted, G_MININT64, page};
    gint64 until = -1;
    if (!check_choice("status", filter->status, LOG_STATUSES, error) ||
        !check_choice("stage", filter->stage, JOB_STAGES, error) ||
        !check_choice("kind", filter->kind, LOG_KINDS, error) ||
        !read_bound(filter->since, "T00:00:00", &search.since, error) ||
        !read_bound(filter->until, "T23:59:59.999999", &until, error))
        return NULL;
    const char *key = json_object_iter_key(json_object_iter(wanted));
    g_autofree char *needle = key ? g_strdup_printf("\"%s\":\"%s\"", key, json_text(wanted, key)) : NULL;
    g_autofree char *newest = until < 0 ? NULL : text_time(until);
    return ledger_scan_older(spool, filter->before, newest, needle, collect, &search, error)
               ? json_incref(page)
               : NULL;
}
