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

/* Sets `time` to the ledger's spelling of `text`, unless that is empty. A date alone gets `time_of_day`. */
static gboolean read_bound(const char *text, const char *time_of_day, char **time, GError **error)
{
    if (!is_given(text))
        return TRUE;
    g_autofree char *whole = g_strconcat(text, strpbrk(text, "T ") ? NULL : time_of_day, NULL);
    gint64 microseconds = text_parse_time(whole);
    if (microseconds >= 0)
        *time = text_time(microseconds);
    else
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "\"%s\" is neither a date, such as 2026-10-08, nor a time, such as 2026-10-08T14:30:00Z",
                    text);
    return microseconds >= 0;
}

static gboolean collect(json_t *entry, gpointer data)
{
    Search *search = data;
    const char *key;
    json_t *value;
    json_object_foreach (search->wanted, key, value)
        if (!json_equal(value, json_object_get(entry, key)))
            return TRUE;
    json_t *jobs = json_object_get(search->page, "jobs");
    size_t found = json_array_size(jobs);
    if (search->filter->limit > 0 && (gint64)found == search->filter->limit) {
        json_put(search->page, "next", json_object_get(json_array_get(jobs, found - 1), "seq"));
        return FALSE;
    }
    json_array_append(jobs, entry);
    return TRUE;
}

/* The ledger keys and values that an entry must have. Lines are searched for the first pair before they are
 * parsed, so the most selective keys come first. */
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
    g_autofree char *since = NULL, *until = NULL;
    if (!check_choice("status", filter->status, LOG_STATUSES, error) ||
        !check_choice("stage", filter->stage, JOB_STAGES, error) ||
        !check_choice("kind", filter->kind, LOG_KINDS, error) ||
        !read_bound(filter->since, "T00:00:00", &since, error) ||
        !read_bound(filter->until, "T23:59:59.999999", &until, error))
        return NULL;
    const char *key = json_object_iter_key(json_object_iter(wanted));
    g_autofree char *needle = key ? g_strdup_printf("\"%s\":\"%s\"", key, json_text(wanted, key)) : NULL;
    /* The scan cannot stop at the first entry that is too old, since the clock may once have been behind. */
    LedgerFilter lines = {needle, filter->before, since, until};
    return ledger_scan_matching(spool, &lines, collect, &(Search){filter, wanted, page}, error)
               ? json_incref(page)
               : NULL;
}
