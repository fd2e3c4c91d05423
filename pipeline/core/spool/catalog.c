/* The cache is a text file. Its first line is "LEDGER_OFFSET LEDGER_FINGERPRINT BODY_BYTES ASSAY_VERSION
 * SPOOL_FORMAT", and its second holds the datasets as JSON. Then comes a line for each analysis, with three
 * parts between tabs: its summary, an array of the offsets at which its last few ledger lines end, and its
 * summary_row().
 *
 * A line is parsed only when it is needed, so that loading stays quick with many analyses. The file is never
 * synced. If it is damaged or does not match the ledger, it is rebuilt from the ledger. */
#include "core/spool/catalog.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/text.h"
#include "core/request/naming.h"
#include "core/spool/format.h"
#include "core/spool/ledger.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"

enum {
    RECENT_JOBS = 10
};

typedef struct {
    const Spool *spool;
    gint64 offset;    /* how many bytes of the ledger have been applied */
    char *cache;      /* the file's text, which `lines` point into */
    GPtrArray *lines; /* the cached summaries */
    json_t *parsed;   /* by id: the summaries that have been parsed or are new; these supersede `lines` */
    json_t *recent;   /* by id, for each of `parsed`: where its last ledger lines end, newest first */
    const char *cached_datasets;
    json_t *datasets; /* `cached_datasets`, parsed; NULL until it is needed */
    const CatalogFilter *filter;
} Catalog;

static void catalog_free(Catalog *catalog)
{
    g_free(catalog->cache);
    g_ptr_array_unref(catalog->lines);
    json_decref(catalog->parsed);
    json_decref(catalog->recent);
    json_decref(catalog->datasets);
    g_free(catalog);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

#define LINE_START "{\"id\":\""

static char *line_id(const char *line)
{
    const char *id = line + strlen(LINE_START);
    return g_strndup(id, strcspn(id, "\""));
}

static char *header_for(const Spool *spool, gint64 offset, size_t body_bytes)
{
    g_autofree char *fingerprint = ledger_fingerprint(spool, offset);
    return g_strdup_printf("%" G_GINT64_FORMAT " %s %zu %s %d\n", offset, fingerprint ? fingerprint : "none",
                           body_bytes, install_version(), SPOOL_FORMAT);
}

static void read_cache(Catalog *catalog)
{
    g_autofree char *path = spool_catalog_path(catalog->spool);
    char *body = g_file_get_contents(path, &catalog->cache, NULL, NULL) ? strchr(catalog->cache, '\n') : NULL;
    if (!body)
        return;
    gint64 offset = g_ascii_strtoll(catalog->cache, NULL, 10);
    g_autofree char *header = header_for(catalog->spool, offset, strlen(++body));
    if (!g_str_has_prefix(catalog->cache, header))
        return;
    catalog->offset = offset;
    catalog->cached_datasets = strsep(&body, "\n");
    for (char *line; (line = strsep(&body, "\n"));)
        if (strncmp(line, LINE_START, strlen(LINE_START)) == 0)
            g_ptr_array_add(catalog->lines, line);
}

/* The summary of `id`, which is parsed and put in `parsed` on first use. An unknown id gets a new summary. */
static json_t *load_summary(Catalog *catalog, const char *id)
{
    json_t *summary = json_object_get(catalog->parsed, id);
    if (summary)
        return summary;
    json_t *recent = NULL;
    for (guint i = 0; !summary && i < catalog->lines->len; i++) {
        const char *line = catalog->lines->pdata[i];
        if (strncmp(line + strlen(LINE_START), id, strlen(id)) != 0)
            continue;
        size_t size = strcspn(line, "\t");
        summary = json_loadb(line, size, 0, NULL);
        recent = summary ? json_loads(line + size, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    }
    json_object_set_new(catalog->recent, id, recent ? recent : json_array());
    if (!summary)
        summary = json_pack("{ss}", "id", id);
    json_object_set_new(catalog->parsed, id, summary);
    return summary;
}

static json_t *load_datasets(Catalog *catalog)
{
    if (!catalog->datasets && !(catalog->datasets = json_loads(catalog->cached_datasets, 0, NULL)))
        catalog->datasets = json_object();
    return catalog->datasets;
}

static void remove_dataset(Catalog *catalog, const char *name)
{
    json_object_del(load_datasets(catalog), name);
    for (guint i = 0; i < catalog->lines->len; i++) {
        g_autofree char *id = line_id(catalog->lines->pdata[i]);
        load_summary(catalog, id);
    }
    const char *id;
    json_t *summary;
    json_object_foreach (catalog->parsed, id, summary)
        summary_remove_dataset(summary, name);
}

static gboolean apply_entry(json_t *json, gpointer data)
{
    Catalog *catalog = data;
    const char *name;
    json_t *dataset;
    json_object_foreach (json_object_get(json, "datasets"), name, dataset) {
        if (json_is_object(dataset))
            json_object_set(load_datasets(catalog), name, dataset);
        else
            remove_dataset(catalog, name);
    }
    LedgerEntry entry = ledger_entry_read(json);
    if (!store_is_id(entry.analysis))
        return TRUE;
    summary_apply(load_summary(catalog, entry.analysis), catalog->spool, &entry);
    json_t *recent = json_object_get(catalog->recent, entry.analysis);
    json_array_insert_new(recent, 0, json_integer(catalog->offset));
    json_array_remove(recent, RECENT_JOBS);
    return TRUE;
}

static Catalog *catalog_load(const Spool *spool, GError **error)
{
    g_autoptr(Catalog) catalog = g_new(Catalog, 1);
    *catalog = (Catalog){.spool = spool,
                         .lines = g_ptr_array_new(),
                         .parsed = json_object(),
                         .recent = json_object(),
                         .cached_datasets = "{}"};
    read_cache(catalog);
    return ledger_scan_from(spool, &catalog->offset, apply_entry, catalog, error) ? g_steal_pointer(&catalog)
                                                                                  : NULL;
}

typedef enum {
    FOR_CACHE,
    FOR_ARRAY,
    FOR_ROWS
} LineForm;

/* Searching the line for a key is safe: users' text cannot look like one, since JSON escapes its quotes. */
static gboolean is_wanted(const CatalogFilter *filter, const char *line)
{
    size_t size = strcspn(line, "\t");
    if ((g_strstr_len(line, (gssize)size, "\"archived\":true") != NULL) != filter->archived)
        return FALSE;
    json_auto_t *summary = filter->tag ? json_loadb(line, size, 0, NULL) : NULL;
    size_t i;
    json_t *tag;
    json_array_foreach (json_object_get(summary, "tags"), i, tag)
        if (g_strcmp0(json_string_value(tag), filter->tag) == 0)
            return TRUE;
    return !filter->tag;
}

static void append_line(GString *text, const Catalog *catalog, const char *line, LineForm form)
{
    if (catalog->filter && !is_wanted(catalog->filter, line))
        return;
    if (text->len)
        g_string_append(text, form == FOR_ARRAY ? ",\n" : "\n");
    for (int skipped = 0; form == FOR_ROWS && skipped < 2 && strchr(line, '\t'); skipped++)
        line = strchr(line, '\t') + 1;
    g_string_append_len(text, line, form == FOR_ARRAY ? strchrnul(line, '\t') - line : -1);
}

static void append_parsed(GString *text, const Catalog *catalog, const char *id, LineForm form)
{
    const json_t *summary = json_object_get(catalog->parsed, id);
    g_autofree char *known = json_line(summary), *recent = json_line(json_object_get(catalog->recent, id));
    g_autofree char *row = summary_row(summary), *line = g_strjoin("\t", known, recent, row, NULL);
    if (json_count(summary, "version") > 0)
        append_line(text, catalog, line, form);
}

/* Joins a line for each analysis that the filter wants. This empties `parsed`. */
static GString *join_summaries(Catalog *catalog, LineForm form)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < catalog->lines->len; i++) {
        g_autofree char *id = line_id(catalog->lines->pdata[i]);
        if (json_object_get(catalog->parsed, id))
            append_parsed(text, catalog, id, form);
        else
            append_line(text, catalog, catalog->lines->pdata[i], form);
        json_object_del(catalog->parsed, id);
    }
    const char *id;
    json_t *summary;
    json_object_foreach (catalog->parsed, id, summary)
        append_parsed(text, catalog, id, form);
    json_object_clear(catalog->parsed);
    return text;
}

char *catalog_list_text(const Spool *spool, const CatalogFilter *filter, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    if (!catalog)
        return NULL;
    catalog->filter = filter;
    g_autoptr(GString) lines = join_summaries(catalog, FOR_ARRAY);
    return lines->len ? g_strconcat("[\n", lines->str, "\n]\n", NULL) : g_strdup("[]\n");
}

char *catalog_list_rows(const Spool *spool, const CatalogFilter *filter, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    if (!catalog)
        return NULL;
    catalog->filter = filter;
    return g_string_free(join_summaries(catalog, FOR_ROWS), FALSE);
}

json_t *catalog_list_some(const Spool *spool, const CatalogFilter *filter, GError **error)
{
    g_autofree char *text = catalog_list_text(spool, filter, error);
    json_t *list = text ? json_loads(text, 0, NULL) : NULL;
    if (text && !list) {
        g_autofree char *path = spool_catalog_path(spool);
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "%s is damaged; delete it, and it is made again",
                    path);
    }
    return list;
}

char *catalog_resolve(const Spool *spool, const char *id_or_name)
{
    gboolean may_be_name =
        name_is_valid(id_or_name) && !store_is_id(id_or_name) && !spool_is_job_id(id_or_name);
    g_autoptr(Catalog) catalog = may_be_name ? catalog_load(spool, NULL) : NULL;
    if (!catalog)
        return g_strdup(id_or_name);
    g_autofree char *needle = g_strdup_printf("\"name\":\"%s\"", id_or_name);
    for (guint i = 0; i < catalog->lines->len; i++) {
        g_autofree char *id =
            strstr(catalog->lines->pdata[i], needle) ? line_id(catalog->lines->pdata[i]) : NULL;
        if (id)
            load_summary(catalog, id);
    }
    const char *id;
    json_t *summary;
    json_object_foreach (catalog->parsed, id, summary)
        if (g_strcmp0(json_text(summary, "name"), id_or_name) == 0)
            return g_strdup(id);
    return g_strdup(id_or_name);
}

json_t *catalog_datasets(const Spool *spool, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    return catalog ? json_incref(load_datasets(catalog)) : NULL;
}

json_t *catalog_dataset(const Spool *spool, const char *name, GError **error)
{
    json_auto_t *all = catalog_datasets(spool, error);
    json_t *dataset = json_object_get(all, name);
    if (!all || dataset)
        return json_incref(dataset);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    const char *known;
    json_object_foreach (all, known, dataset)
        g_ptr_array_add(names, (char *)known);
    g_autofree char *shown = text_one_line(name, 70);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no dataset \"%s\"; %s%s", shown,
                names->len ? "the nearest name is " : "`assay dataset add` makes one",
                names->len ? text_nearest(shown, (const char *const *)names->pdata) : "");
    return NULL;
}

static json_t *find_summary(Catalog *catalog, const char *id, GError **error)
{
    json_t *summary = store_is_id(id) ? load_summary(catalog, id) : NULL;
    if (json_count(summary, "version") > 0)
        return json_incref(summary);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no analysis \"%s\"", id);
    return NULL;
}

json_t *catalog_get(const Spool *spool, const char *id, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    return catalog ? find_summary(catalog, id, error) : NULL;
}

json_t *catalog_get_with_jobs(const Spool *spool, const char *id, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    json_t *summary = catalog ? find_summary(catalog, id, error) : NULL;
    if (!summary)
        return NULL;
    json_t *jobs = json_array(), *offset;
    size_t i;
    json_array_foreach (json_object_get(catalog->recent, id), i, offset)
        json_array_append_new(jobs, ledger_entry_before(spool, json_integer_value(offset)));
    json_object_set_new(summary, "jobs", jobs);
    return summary;
}

gboolean catalog_refresh(const Spool *spool, GError **error)
{
    g_autoptr(Catalog) catalog = catalog_load(spool, error);
    if (!catalog)
        return FALSE;
    g_autoptr(GString) text = join_summaries(catalog, FOR_CACHE);
    g_autofree char *datasets = catalog->datasets ? json_line(catalog->datasets) : NULL;
    g_string_prepend(g_string_prepend_c(text, '\n'), datasets ? datasets : catalog->cached_datasets);
    g_autofree char *header = header_for(spool, catalog->offset, text->len);
    g_string_prepend(text, header);
    /* The draft is written in locks/, so that a kill leaves no stray file at the top of the spool. */
    g_autofree char *draft = spool_lock_path(spool, "catalog"), *path = spool_catalog_path(spool);
    return file_publish(draft, text->str, text->len, PUBLISH_PRIVATE, error) &&
           (rename(draft, path) == 0 || errno == ENOENT || file_fail(error, "write", path));
}
