#include "service/portfolio/apply.h"

#include <string.h>

#include "core/base/progress.h"
#include "core/request/tables.h"
#include "core/spool/catalog.h"
#include "core/spool/incoming.h"
#include "core/spool/store.h"
#include "service/client/client.h"
#include "service/client/folder.h"

/* A stored version's recipe, in the form that reading its folder would give. */
static json_t *recipe_of(const json_t *stored)
{
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_t *json = recipe_to_json(recipe);
    json_put(json, "tables", json_object_get(stored, "tables"));
    /* A stored version of format 1 has no "timezone", and runs in UTC. */
    json_put_text(json, "timezone", recipe->timezone ? NULL : "UTC");
    return json;
}

/* The default values of a recipe's optional keys. An edit inherits some of these keys if it leaves them out.
 * A folder is a complete description, so a key that it leaves out must be sent with its default value. */
static json_t *default_values(void)
{
    return json_pack("{s[] s[] ss s{} s{} s{} ss ss sb}", "tags", "checks", "schedule", "daily", "parameters",
                     "thresholds", "tables", "description", "", "question", "", "allow_empty", FALSE);
}

static json_t *without_default_values(const json_t *recipe)
{
    json_auto_t *plain = default_values();
    json_t *rest = json_object(), *value;
    const char *key;
    json_object_foreach ((json_t *)recipe, key, value)
        if (!json_is_null(value) && !json_equal(value, json_object_get(plain, key)))
            json_put(rest, key, value);
    return rest;
}

static void make_code_plain(json_t *holder, const char *key)
{
    g_autofree char *plain = json_text(holder, key) ? recipe_plain_code(json_text(holder, key)) : NULL;
    json_put_text(holder, key, plain);
}

/* A copy in a normal form, so that two ways of writing the same recipe compare equal. */
static json_t *normalize(const json_t *recipe)
{
    static const char *const NOT_OF_THE_RECIPE[] = {
        "author",  "reason", "replaces", "base_version", "changes_results", "optimization",
        "dry_run", "id",     "version",  "created_at",   "updated_at",      "optimization_note"};
    json_auto_t *copy = json_deep_copy(recipe);
    json_t *json = without_default_values(copy), *inputs = json_object_get(json, "inputs");
    for (size_t i = 0; i < G_N_ELEMENTS(NOT_OF_THE_RECIPE); i++)
        json_object_del(json, NOT_OF_THE_RECIPE[i]);
    if (json_is_array(json_object_get(json, "assumptions")) &&
        !json_array_size(json_object_get(json, "assumptions")))
        json_object_del(json, "assumptions");
    json_object_set_new(json, "tables", tables_merge(NULL, json_object_get(json, "tables")));
    make_code_plain(json, "script");
    for (size_t i = 0; i < json_array_size(inputs); i++)
        make_code_plain(json_array_get(inputs, i), "sql");
    return json;
}

static gboolean says_the_same(const json_t *request, const json_t *stored)
{
    json_auto_t *current = recipe_of(stored);
    /* These keys are inherited when a request leaves them out, so leaving one out is not a difference. */
    for (const char *const *key = (const char *[]){"timezone", "name", "assumptions", NULL}; *key; key++)
        if (!json_object_get(request, *key) || json_is_null(json_object_get(request, *key)))
            json_object_del(current, *key);
    json_auto_t *wanted = normalize(request);
    json_auto_t *present = normalize(current);
    return json_equal(wanted, present);
}

static gboolean find_folders(const char *dir, GPtrArray *folders, GError **error)
{
    g_autofree char *recipe = g_build_filename(dir, FOLDER_RECIPE, NULL);
    if (file_exists(recipe)) {
        g_ptr_array_add(folders, g_strdup(dir));
        return TRUE;
    }
    g_autoptr(GPtrArray) names =
        g_file_test(dir, G_FILE_TEST_IS_DIR) ? dir_list(dir, error) : g_ptr_array_new();
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(dir, names->pdata[i], NULL);
        if (*(char *)names->pdata[i] != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
            !find_folders(path, folders, error))
            return FALSE;
    }
    return names != NULL;
}

static GPtrArray *list_folders(const json_t *paths, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        guint before = folders->len;
        if (!find_folders(path, folders, error))
            return NULL;
        /* Among several paths, a plain file is skipped. A shell pattern may well match a README too. */
        if (folders->len == before &&
            (json_array_size(paths) == 1 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
            g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "there is no " FOLDER_RECIPE " in or below %s",
                        path);
            return NULL;
        }
    }
    return g_steal_pointer(&folders);
}

static json_t *read_named(const char *folder, GError **error)
{
    json_auto_t *request = folder_read_recipe(folder, error);
    if (request && !json_is_object(request)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "%s/" FOLDER_RECIPE " must hold an object", folder);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL), *name = g_path_get_basename(absolute);
    const json_t *given = json_object_get(request, "name");
    if ((!given || json_is_null(given)) && !json_text(request, "replaces"))
        json_put_text(request, "name", name);
    return json_incref(request);
}

static const char *name_of(const json_t *request)
{
    return json_text_or(request, "replaces", json_text_or(request, "name", ""));
}

/* Records in `claimed` that `folder` holds the request's analysis. Returns the analysis's id or, if it is not
 * saved yet, its name. It is an error if another folder already holds that analysis. */
static char *claim(const Spool *spool, json_t *claimed, const char *folder, const json_t *request,
                   GError **error)
{
    g_autofree char *id = catalog_resolve(spool, name_of(request));
    if (json_text(claimed, id)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "both %s and %s are the analysis \"%s\"",
                    json_text(claimed, id), folder, name_of(request));
        return NULL;
    }
    json_put_text(claimed, id, folder);
    return g_steal_pointer(&id);
}

static void prepare_request(json_t *request, const json_t *stored, const ApplyOptions *options)
{
    json_auto_t *plain = default_values();
    const char *key;
    json_t *value;
    json_object_foreach (plain, key, value)
        if (!json_object_get(request, key) || json_is_null(json_object_get(request, key)))
            json_object_set(request, key, value);
    json_put(request, "replaces", json_object_get(stored, "id"));
    json_put(request, "base_version", json_object_get(stored, "version"));
    json_put(request, "dry_run", options->dry_run ? json_true() : NULL);
    json_put_text(request, "author", options->author);
    json_put_text(request, "reason", options->reason);
}

/* A note for the user if the analysis is archived, or if this update may undo a rewrite. Otherwise NULL. */
static const char *find_note(const Spool *spool, const json_t *stored, gboolean is_same)
{
    json_auto_t *summary = is_same ? catalog_get(spool, json_text(stored, "id"), NULL) : NULL;
    if (json_flag(summary, "archived"))
        return "it is archived, so it does not run";
    return !is_same && json_object_get(stored, "optimization_note")
               ? "the current version is a rewrite. Unless the folder was exported since, this undoes it"
               : NULL;
}

/* {folder, name, action, note, request} */
static json_t *plan_folder(const Spool *spool, const char *folder, json_t *claimed,
                           const ApplyOptions *options, GError **error)
{
    json_auto_t *request = read_named(folder, error);
    g_autofree char *id = request ? claim(spool, claimed, folder, request, error) : NULL;
    if (!id)
        return NULL;
    gboolean exists = store_current_version(spool, id) > 0;
    json_auto_t *stored = exists ? store_read_version(spool, id, 0, error) : NULL;
    if (exists && !stored)
        return NULL;
    gboolean is_same = exists && says_the_same(request, stored);
    json_t *step =
        json_pack("{so ss ss}", "folder", json_from_text(folder), "name", name_of(request), "action",
                  is_same  ? "unchanged"
                  : exists ? "update"
                           : "create");
    json_put_text(step, "note", find_note(spool, stored, is_same));
    prepare_request(request, stored, options);
    json_put(step, "request", is_same ? NULL : request);
    return step;
}

typedef struct {
    json_t *steps; /* by their requests' names */
    size_t answered;
} Sending;

static void keep_reply(const Ticket *ticket, json_t *reply, gpointer data)
{
    Sending *sending = data;
    json_object_set(json_object_get(sending->steps, ticket->name), "reply", reply);
    progress_show("%zu of %zu recipes checked", ++sending->answered, json_object_size(sending->steps));
}

static gboolean send_all(const Spool *spool, json_t *steps, GError **error)
{
    g_autofree char *unique = spool_new_job_id(),
                    *prefix = g_strconcat(INCOMING_OWN_PREFIX "apply-", unique, NULL);
    g_autoptr(GPtrArray) tickets = g_ptr_array_new_with_free_func((GDestroyNotify)ticket_free);
    json_auto_t *by_name = json_object();
    size_t i;
    json_t *step;
    json_array_foreach (steps, i, step) {
        const json_t *request = json_object_get(step, "request");
        if (!request)
            continue;
        g_autofree char *name = g_strdup_printf("%s-%04zu.json", prefix, i), *text = json_pretty(request);
        Ticket *ticket = client_send(spool, request_kind_of(request), name, text, strlen(text), error);
        if (!ticket)
            return FALSE;
        g_ptr_array_add(tickets, ticket);
        json_object_set(by_name, name, step);
        json_object_del(step, "request");
    }
    return client_wait_all(spool, tickets, prefix, 0, keep_reply, &(Sending){by_name, 0}, error);
}

json_t *apply_folders(const Spool *spool, const json_t *paths, const ApplyOptions *options, GError **error)
{
    g_autoptr(GPtrArray) folders = list_folders(paths, error);
    json_auto_t *steps = json_array();
    json_auto_t *claimed = json_object();
    for (guint i = 0; folders && i < folders->len; i++)
        if (json_array_append_new(steps, plan_folder(spool, folders->pdata[i], claimed, options, error)) != 0)
            return NULL;
    return folders && send_all(spool, steps, error) ? json_incref(steps) : NULL;
}

/* The folders in and below `dir`, by the ids of their analyses. One that cannot be read stops the export,
 * which might otherwise write over it, or give its analysis a second folder. */
static json_t *find_claimed(const Spool *spool, const char *dir, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *claimed = json_object();
    if (!find_folders(dir, folders, error))
        return NULL;
    for (guint i = 0; i < folders->len; i++) {
        json_auto_t *request = read_named(folders->pdata[i], error);
        g_autofree char *id = request ? claim(spool, claimed, folders->pdata[i], request, error) : NULL;
        if (!id)
            return NULL;
    }
    return json_incref(claimed);
}

static char *choose_folder(const char *dir, const json_t *stored, const json_t *claimed)
{
    const char *id = json_text(stored, "id");
    if (json_text(claimed, id))
        return g_strdup(json_text(claimed, id));
    g_autofree char *named = g_build_filename(dir, json_text_or(stored, "name", id), NULL);
    /* If the name is taken, it is by another analysis's folder or by a parent of such folders. */
    return file_exists(named) ? g_strconcat(named, "-", id, NULL) : g_steal_pointer(&named);
}

static json_t *export_one(const Spool *spool, const char *dir, const char *id, const json_t *claimed,
                          GError **error)
{
    json_auto_t *stored = store_read_version(spool, id, 0, error);
    if (!stored)
        return NULL;
    g_autofree char *folder = choose_folder(dir, stored, claimed);
    json_auto_t *present = read_named(folder, NULL);
    json_auto_t *whole = recipe_of(stored);
    json_auto_t *recipe = without_default_values(whole);
    /* Without a name, only this ties the folder to its analysis. */
    json_put_text(recipe, "replaces", json_text(stored, "name") ? NULL : id);
    gboolean written = !present || !says_the_same(present, stored);
    if (written && !folder_write_recipe(folder, recipe, error))
        return NULL;
    return json_pack("{so ss sO sb}", "folder", json_from_text(folder), "id", id, "version",
                     json_object_get(stored, "version"), "written", written);
}

json_t *apply_export(const Spool *spool, const char *dir, const char *tag, GError **error)
{
    json_auto_t *claimed = find_claimed(spool, dir, error);
    json_auto_t *summaries = claimed ? catalog_list_some(spool, &(CatalogFilter){.tag = tag}, error) : NULL;
    json_auto_t *folders = json_array();
    size_t i;
    json_t *summary;
    json_array_foreach (summaries, i, summary)
        if (json_array_append_new(folders,
                                  export_one(spool, dir, json_text(summary, "id"), claimed, error)) != 0)
            return NULL;
    return summaries ? json_incref(folders) : NULL;
}
