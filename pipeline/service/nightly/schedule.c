#include "service/nightly/schedule.h"

#include "core/base/text.h"
#include "core/spool/summary.h"
#include "service/portfolio/survey.h"

/* A weekly or monthly analysis is due until it has a good run in the current calendar week or month. So a
 * night that is missed or fails is made up for by the next. */
static gboolean is_due(const char *schedule, const json_t *state)
{
    if (g_str_equal(schedule, "off") || g_str_equal(schedule, "daily"))
        return !g_str_equal(schedule, "off");
    gint64 time = text_parse_time(json_text(json_object_get(state, "last_good_run"), "time"));
    if (time < 0 || json_flag(state, "stale"))
        return TRUE;
    const char *period = g_str_equal(schedule, "weekly") ? "%G-%V" : "%Y-%m";
    g_autoptr(GDateTime) then = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *last = g_date_time_format(then, period), *this = g_date_time_format(now, period);
    return !g_str_equal(last, this);
}

static void add_pairs(json_t *due, const Survey *survey, const Surveyed *analysis)
{
    const json_t *summary = analysis->summary;
    const char *id = json_text(summary, "id"), *title = json_text_or(summary, "title", "");
    const char *schedule = json_text_or(summary, "schedule", "daily"), *name;
    if (is_due(schedule, summary))
        json_put_text(due, id, title);
    json_t *json;
    json_object_foreach (survey->datasets, name, json) {
        Dataset dataset = dataset_read(json);
        g_autofree char *pair = g_strconcat(id, SCHEDULE_SEPARATOR, name, NULL);
        if (is_due(schedule, summary_state(summary, name)) && survey_may_apply(survey, analysis, &dataset))
            json_put_text(due, pair, title);
    }
}

json_t *schedule_due(const Spool *spool, GError **error)
{
    g_autoptr(Survey) survey = survey_new(spool, error);
    if (!survey)
        return NULL;
    /* Ignore a failure here. If the database is down, each run reports that itself, and is retried. */
    if (json_object_size(survey->datasets) > 0)
        survey_find_tables(survey, spool, NULL);
    json_t *due = json_object();
    for (guint i = 0; i < survey->analyses->len; i++)
        add_pairs(due, survey, survey->analyses->pdata[i]);
    return due;
}
