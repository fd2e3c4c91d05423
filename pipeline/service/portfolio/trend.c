#include "service/portfolio/trend.h"

#include <math.h>
#include <string.h>

#include "core/base/outcome.h"
#include "core/facts/facts.h"
#include "core/request/reply.h"
#include "core/spool/catalog.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/summary.h"
#include "core/spool/trials.h"

enum {
    MAX_VALUES_NAMED = 500
};

typedef struct {
    const Spool *spool;
    const char *dataset, *wanted;
    gint64 runs_left;
    json_t *values, *points;
    Facts *newest;
    const Fact *chosen; /* in `newest` */
} Trend;

static gboolean is_number(const Fact *fact)
{
    return isfinite(fact->number) && !fact->text && !fact->clock;
}

static void choose(Trend *trend)
{
    for (guint i = 0; i < trend->newest->list->len; i++) {
        const Fact *fact = facts_at(trend->newest, i);
        if (!is_number(fact))
            continue;
        g_autofree char *name = fact_place(fact);
        if (json_array_size(trend->values) < MAX_VALUES_NAMED)
            json_array_append_new(trend->values, json_from_text(name));
        if (g_strcmp0(name, trend->wanted) == 0 ||
            (!trend->chosen && (!trend->wanted || strstr(name, trend->wanted))))
            trend->chosen = fact;
    }
}

static const Fact *find_same(const Facts *facts, const Fact *like)
{
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts_at(facts, i);
        if (g_str_equal(fact->label, like->label) && g_str_equal(fact->series, like->series) &&
            g_str_equal(fact->figure, like->figure) && g_str_equal(fact->measure, like->measure) &&
            g_str_equal(fact->output, like->output))
            return is_number(fact) ? fact : NULL;
    }
    return NULL;
}

static Facts *load_facts(const Spool *spool, const char *job)
{
    g_autofree char *place = spool_find_job(spool, job), *dir = place ? spool_path(spool, place) : NULL;
    g_autofree char *name = dir ? trials_result_path(dir, TRIAL_FACTS) : NULL;
    g_autofree char *path = dir ? g_build_filename(dir, name, NULL) : NULL;
    return path ? facts_load(path, NULL) : NULL;
}

static gboolean add_run(json_t *entry, gpointer data)
{
    Trend *trend = data;
    Status status = status_named(json_text(entry, "status"));
    if (!json_flag(entry, "default_tables") || (status != STATUS_RAN && status != STATUS_SAVED) ||
        g_strcmp0(json_text(entry, "dataset"), trend->dataset) != 0)
        return TRUE;
    Facts *facts = load_facts(trend->spool, json_text(entry, "job"));
    g_autoptr(Facts) older = trend->newest ? facts : NULL;
    if (facts && !older) {
        trend->newest = facts;
        choose(trend);
    }
    const Fact *fact = facts && trend->chosen ? find_same(facts, trend->chosen) : NULL;
    if (fact) {
        json_t *point = json_object();
        json_copy_keys(point, entry, (const char *[]){"job", "time", "version", NULL});
        json_object_set_new(point, "value", json_real(fact->number));
        json_array_insert_new(trend->points, 0, point);
    }
    return --trend->runs_left > 0 && (trend->chosen || !trend->newest);
}

json_t *trend_of(const Spool *spool, const char *id, const char *dataset, const char *wanted, gint64 runs,
                 GError **error)
{
    json_auto_t *known = catalog_get(spool, id, error);
    /* A dataset that was removed keeps its history. */
    gboolean never_ran = known && dataset && !summary_state(known, dataset);
    json_auto_t *defined = never_ran ? catalog_dataset(spool, dataset, error) : NULL;
    if (never_ran && !defined)
        return NULL;
    json_auto_t *result = json_pack("{s[] s[]}", "values", "points");
    Trend trend = {
        spool, dataset, wanted, runs, json_object_get(result, "values"), json_object_get(result, "points"),
        NULL,  NULL};
    g_autofree char *needle = g_strdup_printf("\"analysis\":\"%s\"", id);
    gboolean scanned = known && ledger_scan_back(spool, needle, add_run, &trend, error);
    g_autoptr(Facts) newest = trend.newest;
    if (scanned && !trend.chosen)
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "%s%s",
                    !newest  ? "it has no good run there whose values are kept"
                    : wanted ? "its last report has no number named "
                             : "its last report shows no number",
                    newest && wanted ? wanted : "");
    if (!scanned || !trend.chosen)
        return NULL;
    g_autofree char *name = fact_place(trend.chosen);
    json_put_text(result, "value", name);
    return json_incref(result);
}
