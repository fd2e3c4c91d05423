#include "front/mcp/tools.h"

#include <string.h>

#include "core/base/install.h"
#include "core/base/text.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "postgres/db/compatible.h"
#include "service/client/client.h"
#include "service/client/search.h"

/* Takes over `structured`, which may be NULL. */
static json_t *result_new(const char *text, json_t *structured, gboolean is_error)
{
    return json_pack("{s[{ss so}] so* sb}", "content", "type", "text", "text", json_from_text(text),
                     "structuredContent", structured, "isError", is_error);
}

static json_t *result_of_data(json_t *data)
{
    g_autofree char *text = json_line(data);
    return result_new(text, data, FALSE);
}

static json_t *send_request(const Spool *spool, RequestKind kind, const json_t *request, GError **error)
{
    g_autofree char *bytes = json_pretty(request);
    g_autoptr(Ticket) ticket = client_send(spool, kind, NULL, bytes, strlen(bytes), error);
    json_t *reply = ticket ? client_wait(spool, ticket, error) : NULL;
    if (!reply)
        return NULL;
    g_autofree char *text = client_reply_text(spool, reply);
    return result_new(text, reply, client_reply_outcome(reply) != OUTCOME_OK);
}

static json_t *save_analysis(const Spool *spool, json_t *arguments, GError **error)
{
    gboolean is_candidate = request_kind_of(arguments) == REQUEST_CANDIDATE;
    return send_request(spool, is_candidate ? REQUEST_CANDIDATE : REQUEST_RECIPE, arguments, error);
}

static json_t *run_analysis(const Spool *spool, json_t *arguments, GError **error)
{
    return send_request(spool, REQUEST_RUN, arguments, error);
}

static gboolean is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

static json_t *refuse_argument(GError **error, const char *name, const char *expected)
{
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "`%s` must be %s", name, expected);
    return NULL;
}

static json_t *list_analyses(const Spool *spool, json_t *arguments, GError **error)
{
    const json_t *search = json_object_get(arguments, "search");
    if (is_given(search) && !json_is_string(search))
        return refuse_argument(error, "search", "a string");
    json_t *found = search_analyses(spool, json_string_value(search), error);
    return found ? result_of_data(json_pack("{so}", "analyses", found)) : NULL;
}

static json_t *read_named_version(const Spool *spool, const json_t *arguments, GError **error)
{
    const json_t *version = json_object_get(arguments, "version");
    json_int_t number = json_integer_value(version);
    if (!json_text(arguments, "analysis"))
        return refuse_argument(error, "analysis", "the id of an analysis, as list_analyses gives it");
    if (is_given(version) && (number < 1 || number > G_MAXINT))
        return refuse_argument(error, "version", "a whole number from 1");
    return store_read_version(spool, json_text(arguments, "analysis"), (int)number, error);
}

static json_t *get_analysis(const Spool *spool, json_t *arguments, GError **error)
{
    g_autoptr(json_t) stored = read_named_version(spool, arguments, error);
    const char *id = json_text(arguments, "analysis");
    json_t *summary = stored ? catalog_get(spool, id, error) : NULL;
    if (!summary)
        return NULL;
    g_autofree char *latest = json_object_get(summary, "last_good_run") ? store_latest_path(spool, id) : NULL;
    json_put_text(summary, "latest", latest);
    json_put(summary, "recipe", stored);
    return result_of_data(summary);
}

static json_t *list_compatible_tables(const Spool *spool, json_t *arguments, GError **error)
{
    g_autoptr(json_t) stored = read_named_version(spool, arguments, error);
    if (!stored)
        return NULL;
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_t *tables = compatible_tables(spool->settings, recipe, json_object_get(stored, "tables"), error);
    return tables ? result_of_data(json_pack("{so}", "tables", tables)) : NULL;
}

/* A misspelt argument must not pass for one left out. `known` is NULL where lint does this check. */
static gboolean check_arguments(json_t *arguments, const char *const *known, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (arguments, name, value) {
        if (known && !g_strv_contains(known, name)) {
            g_autofree char *shown = text_one_line(name, 60);
            g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                        "unknown argument \"%s\"; the nearest valid one is \"%s\"", shown,
                        text_nearest(shown, known));
            return FALSE;
        }
    }
    return TRUE;
}

static const char *const SEARCH_ARGUMENTS[] = {"search", NULL};
static const char *const VERSION_ARGUMENTS[] = {"analysis", "version", NULL};

static const struct {
    const char *name;
    json_t *(*call)(const Spool *spool, json_t *arguments, GError **error);
    const char *failure_lead;
    const char *const *arguments;
} TOOLS[] = {
    {"save_analysis", save_analysis, "NOT SAVED: ", NULL},
    {"run_analysis", run_analysis, "NOT RUN: ", NULL},
    {"list_analyses", list_analyses, "", SEARCH_ARGUMENTS},
    {"get_analysis", get_analysis, "", VERSION_ARGUMENTS},
    {"compatible_tables", list_compatible_tables, "", VERSION_ARGUMENTS},
};

json_t *tools_call(const char *spool_dir, const char *name, json_t *arguments)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(TOOLS) && !g_str_equal(name, TOOLS[i].name))
        i++;
    if (i == G_N_ELEMENTS(TOOLS))
        return NULL;
    /* Opened for each call, so that a change of settings needs no restart. */
    g_autoptr(GError) error = NULL;
    g_autoptr(Spool) spool =
        check_arguments(arguments, TOOLS[i].arguments, &error) ? spool_open(spool_dir, &error) : NULL;
    json_t *result = spool ? TOOLS[i].call(spool, arguments, &error) : NULL;
    if (result)
        return result;
    g_autofree char *text = g_strconcat(TOOLS[i].failure_lead, error->message, NULL);
    g_autofree char *printable = text_printable(text);
    return result_new(printable, NULL, TRUE);
}

static json_t *read_data(const char *relative, GError **error)
{
    g_autofree char *path = install_data(relative);
    return json_read(path, error);
}

/* A tool's "request" names the schema that supplies whatever its inputSchema leaves out. */
static gboolean fill_schema(json_t *tool, GError **error)
{
    if (!json_text(tool, "request"))
        return TRUE;
    g_autofree char *file = g_strdup_printf("recipes/schemas/%s.schema.json", json_text(tool, "request"));
    g_autoptr(json_t) schema = read_data(file, error);
    if (!schema)
        return FALSE;
    json_object_del(schema, "title");
    json_object_del(schema, "description");
    json_object_update_recursive(schema, json_object_get(tool, "inputSchema"));
    json_put(tool, "inputSchema", schema);
    json_object_del(tool, "request");
    return TRUE;
}

json_t *tools_describe(GError **error)
{
    g_autoptr(json_t) description = read_data("pipeline/front/mcp/tools.json", error);
    size_t i;
    json_t *tool;
    json_array_foreach (json_object_get(description, "tools"), i, tool)
        if (!fill_schema(tool, error))
            return NULL;
    return g_steal_pointer(&description);
}
