#include "service/optimize/brief.h"

#include "core/base/outcome.h"
#include "core/guards/hold.h"
#include "core/guards/source.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"
#include "core/template/template.h"
#include "postgres/db/compatible.h"
#include "service/client/story.h"

/* `database` is that of the finding's dataset, or NULL for the spool's. */
static json_t *describe_tables(const Settings *settings, const char *database, const Recipe *recipe,
                               const json_t *target, GError **error)
{
    Settings there = *settings;
    there.database.conninfo = database ? (char *)database : there.database.conninfo;
    g_autoptr(json_t) sources = compatible_tables(settings, recipe, database ? NULL : target, error);
    if (!sources)
        return NULL;
    g_autoptr(json_t) tables = json_array();
    size_t i;
    json_t *source;
    json_array_foreach (sources, i, source) {
        const char *name = json_text(source, "table"),
                   *replacement =
                       database ? json_text_or(target, name, name) : json_text_or(source, "default", name);
        json_t *table = json_pack("{ss}", "table", name);
        json_array_append_new(tables, table);
        /* Errors are ignored here: the brief is still useful without the columns of a table that is gone. */
        g_autoptr(json_t) original = describe_table(settings, name, NULL);
        g_autoptr(json_t) large =
            !database && g_str_equal(name, replacement) ? NULL : describe_table(&there, replacement, NULL);
        json_put(table, "original", original);
        json_put(table, "target", large);
    }
    return g_steal_pointer(&tables);
}

static json_t *candidate_to_fill_in(const json_t *recipe, const json_t *analysis, const json_t *finding,
                                    json_t *target)
{
    json_t *optimization = json_object();
    json_put(optimization, "finding", json_object_get(finding, "kind"));
    json_put(optimization, "dataset", json_object_get(finding, "dataset"));
    json_put(optimization, "target",
             json_object_size(target) && !json_text(finding, "dataset") ? target : NULL);
    json_put_text(optimization, "note", "");

    json_t *candidate = json_pack("{sO sO so}", "replaces", json_object_get(analysis, "id"), "base_version",
                                  json_object_get(analysis, "version"), "optimization", optimization);
    json_object_update(candidate, (json_t *)recipe);
    /* The conversation may be long, and does not help with a rewrite. answer_make_candidate() puts it
     * back. */
    json_object_del(candidate, "conversation");
    json_object_del(candidate, "assumptions");
    return candidate;
}

static char *render(const json_t *data, GError **error)
{
    g_autoptr(Templates) texts = templates_load("pipeline/service/optimize/texts", error);
    return texts ? templates_render(texts, "brief.md", data) : NULL;
}

static json_t *gather(const Spool *spool, const char *id, const json_t *stored, json_t *finding)
{
    const Settings *settings = spool->settings;
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_t *target = json_object_get(finding ? finding : stored, "tables");
    json_t *analysis =
        json_pack("{ss ss sI}", "id", id, "title", recipe->title, "version", json_count(stored, "version"));
    json_t *as_json = recipe_to_json(recipe);
    json_t *brief = json_pack("{so sO* so so so}", "analysis", analysis, "finding", finding, "recipe",
                              as_json, "rules", settings_rules(settings), "candidate",
                              candidate_to_fill_in(as_json, analysis, finding, target));

    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) dataset =
        json_text(finding, "dataset") ? catalog_dataset(spool, json_text(finding, "dataset"), NULL) : NULL;
    g_autoptr(json_t) tables =
        describe_tables(settings, json_text(dataset, "database"), recipe, target, &problem);
    json_put(brief, "tables", tables);
    json_put_text(brief, "tables_error", problem ? problem->message : NULL);
    return brief;
}

json_t *brief_new(const Spool *spool, const char *id, const char *finding, GError **error)
{
    g_autoptr(json_t) summary = catalog_get(spool, id, error);
    g_autoptr(json_t) stored = summary ? store_read_version(spool, id, 0, error) : NULL;
    if (!stored)
        return NULL;
    json_t *picked = summary_finding_to_answer(summary, finding);
    if (finding && !picked) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "analysis %s has no open finding \"%s\" that a rewrite can answer. See `assay show %s`",
                    id, finding, id);
        return NULL;
    }
    json_auto_t *run =
        json_text(picked, "guard") ? story_of_job(spool, json_text(picked, "job"), NULL) : NULL;
    hold_complete_finding(picked, run);
    json_auto_t *source = assumptions_source(spool, stored, error);
    if (!source)
        return NULL;
    g_autoptr(json_t) brief = gather(spool, id, stored, picked);
    if (source != stored) {
        json_t *standard = json_object();
        json_copy_keys(standard, source, (const char *[]){"version", "inputs", "script", NULL});
        json_object_set_new(brief, "compared_with", standard);
    }
    g_autofree char *text = render(brief, error);
    json_put_text(brief, "text", text);
    return text ? g_steal_pointer(&brief) : NULL;
}

char *brief_text_after(const json_t *brief, const json_t *attempts, GError **error)
{
    g_autoptr(json_t) data = json_copy((json_t *)brief);
    json_put(data, "attempts", (json_t *)attempts);
    json_put(data, "last_attempt", json_array_get(attempts, json_array_size(attempts) - 1));
    return render(data, error);
}
