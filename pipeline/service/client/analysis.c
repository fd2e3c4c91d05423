#include "service/client/analysis.h"

#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "service/portfolio/grid.h"

static gboolean add_versions(const Spool *spool, const char *id, json_t *analysis, GError **error)
{
    json_t *versions = json_array();
    json_object_set_new(analysis, "versions", versions);
    for (int version = 1; version <= json_count(analysis, "version"); version++) {
        g_autofree char *path = store_version_path(spool, id, version);
        json_t *stored = json_read(path, error);
        if (!stored)
            return FALSE;
        json_t *brief = json_object();
        json_copy_keys(
            brief, stored,
            (const char *[]){"version", "title", "updated_at", "tables", "optimization_note", NULL});
        json_array_append_new(versions, brief);
        json_object_set_new(analysis, "recipe", stored);
    }
    return TRUE;
}

static json_t *list_latest(const Spool *spool, const char *id, const json_t *filenames)
{
    g_autofree char *folder = store_latest_path(spool, id);
    json_t *paths = json_array(), *filename;
    size_t i;
    json_array_foreach (filenames, i, filename) {
        g_autofree char *path = g_build_filename(folder, json_string_value(filename), NULL);
        if (file_exists(path))
            json_array_append_new(paths, json_from_text(path));
    }
    return paths;
}

json_t *analysis_describe(const Spool *spool, const char *id, GError **error)
{
    json_auto_t *analysis = catalog_get_with_jobs(spool, id, error);
    if (!analysis || !add_versions(spool, id, analysis, error))
        return NULL;
    json_object_set_new(analysis, "latest", list_latest(spool, id, json_object_get(analysis, "outputs")));
    json_auto_t *datasets = catalog_datasets(spool, NULL);
    json_auto_t *cells = grid_cells(analysis, datasets);
    json_array_remove(cells, 0);
    json_put(analysis, "cells", cells);
    return json_incref(analysis);
}
