#include "service/portfolio/grid.h"

#include "core/spool/catalog.h"
#include "core/spool/summary.h"

static gboolean has_finding(const json_t *summary, const char *dataset)
{
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (g_strcmp0(json_text(finding, "dataset"), dataset) == 0 &&
            !json_object_get(finding, "acknowledged"))
            return TRUE;
    return FALSE;
}

static json_t *cell_of(const json_t *summary, const char *dataset)
{
    const json_t *state = summary_state(summary, dataset), *run = json_object_get(state, "last_run");
    json_t *cell = json_pack("{ss* ss}", "dataset", dataset, "state",
                             !run                            ? "none"
                             : json_flag(state, "stale")     ? "failed"
                             : has_finding(summary, dataset) ? "findings"
                                                             : "ok");
    json_copy_keys(cell, run, (const char *[]){"job", "time", "code", NULL});
    return cell;
}

json_t *grid_cells(const json_t *summary, const json_t *datasets)
{
    json_t *cells = json_pack("[o]", cell_of(summary, NULL)), *unused;
    const char *name;
    json_object_foreach ((json_t *)datasets, name, unused)
        json_array_append_new(cells, cell_of(summary, name));
    return cells;
}

static json_t *keys_of(json_t *object)
{
    json_t *keys = json_array(), *unused;
    const char *key;
    json_object_foreach (object, key, unused)
        json_array_append_new(keys, json_string(key));
    return keys;
}

json_t *grid_of(const Spool *spool, const char *tag, GError **error)
{
    json_auto_t *summaries = catalog_list_some(spool, &(CatalogFilter){0}, error);
    json_auto_t *datasets = summaries ? catalog_datasets(spool, error) : NULL;
    if (!datasets)
        return NULL;
    json_auto_t *tags = json_object();
    json_t *rows = json_array(), *summary, *own;
    size_t i, j;
    json_array_foreach (summaries, i, summary) {
        gboolean is_wanted = !tag;
        json_array_foreach (json_object_get(summary, "tags"), j, own) {
            json_object_set(tags, json_string_value(own), json_true());
            is_wanted |= g_strcmp0(json_string_value(own), tag) == 0;
        }
        if (!is_wanted)
            continue;
        json_t *row = json_object();
        json_copy_keys(row, summary, (const char *[]){"id", "name", "title", NULL});
        json_object_set_new(row, "cells", grid_cells(summary, datasets));
        json_array_append_new(rows, row);
    }
    return json_pack("{so so so}", "datasets", keys_of(datasets), "tags", keys_of(tags), "analyses", rows);
}
