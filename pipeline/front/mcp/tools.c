#include "front/mcp/tools.h"

#include <string.h>

#include "core/base/install.h"
#include "core/base/text.h"
#include "front/mcp/paging.h"

#define HOW_TO_READ_ON                                                                                       \
    "Call this tool again with the same arguments, and a `part` and its `offset` from below."
#define HOW_TO_READ_REPLY "Call get_job with this `job`, and a `part` and its `offset` from below."

enum {
    DEFAULT_KB = 8
};

/* The extra arguments of every tool whose answer may be cut. They are declared as an operation so that the
 * usual code checks them. */
static const Operation PAGING = {
    .arguments = (const Argument[]){
        {.name = "part", .help = "To read on in an answer that was cut: a part from its `left_out`"},
        {.name = "offset", .type = ARGUMENT_NUMBER, .help = "That part's offset"},
        {.name = "max_kb",
         .type = ARGUMENT_NUMBER,
         .least = 1,
         .most = 100000,
         .help = "The answer's size (default: 8)"},
        {0}}};

/* A tool that writes takes no paging arguments, since calling it again for the next page would write
 * again. */
static gboolean is_paged(const Operation *operation)
{
    return operation->effect != WRITES && !operation->never_cut;
}

const Operation *tools_find(const char *name)
{
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (operation->tool && g_strcmp0(name, operation->tool) == 0)
            return operation;
    return NULL;
}

static json_t *result_new(const char *text, json_t *structured, gboolean is_error)
{
    return json_pack("{s[{ss so}] sO* sb}", "content", "type", "text", "text", json_from_text(text),
                     "structuredContent", structured, "isError", is_error);
}

static gboolean set_arguments(Call *call, Call *paging, json_t *arguments, GError **error)
{
    if (call->operation->request) {
        call->request = json_incref(arguments);
        return TRUE;
    }
    const char *name;
    json_t *value;
    json_object_foreach (arguments, name, value)
        if (!call_set_json(is_paged(call->operation) && operation_argument(&PAGING, name) ? paging : call,
                           name, value, error))
            return FALSE;
    return TRUE;
}

static json_t *answer(Call *call, json_t *arguments, GError **error)
{
    const Operation *operation = call->operation;
    g_autoptr(Call) paging = call_new(&PAGING, DOOR_MCP, NULL);
    json_auto_t *result = set_arguments(call, paging, arguments, error) ? call_run(call, error) : NULL;
    if (!result)
        return NULL;
    gint64 kb = json_count(paging->arguments, "max_kb");
    Page page = {json_text(paging->arguments, "part"), (size_t)json_count(paging->arguments, "offset"),
                 operation->never_cut ? G_MAXSIZE : (size_t)(kb ? kb : DEFAULT_KB) * 1000,
                 operation->effect == WRITES ? HOW_TO_READ_REPLY : HOW_TO_READ_ON};
    json_auto_t *data = paging_apply(result, &page, error);
    if (!data)
        return NULL;
    g_autofree char *line = call->text ? NULL : json_line(data);
    g_autoptr(GString) text = g_string_new(call->text ? call->text : line);
    if (call->text && text->len > page.max_bytes)
        g_string_append_printf(g_string_truncate(text, page.max_bytes),
                               "\n[The rest is left out. get_job has it, for job %s.]",
                               json_text_or(result, "job", "?"));
    return result_new(text->str, data, call->outcome != OUTCOME_OK);
}

json_t *tools_call(Call *call, json_t *arguments)
{
    g_autoptr(GError) error = NULL;
    json_t *result = answer(call, arguments, &error);
    if (result)
        return result;
    const char *lead = call->operation->effect != WRITES                 ? ""
                       : g_strcmp0(call->operation->request, "run") == 0 ? "NOT RUN: "
                                                                         : "NOT SAVED: ";
    g_autofree char *text = g_strconcat(lead, error->message, NULL), *printable = text_printable(text);
    return result_new(printable, NULL, TRUE);
}

static void add_properties(json_t *schema, const Argument *argument)
{
    static const char *const types[] = {
        [ARGUMENT_TEXT] = "string",    [ARGUMENT_NAME] = "string",     [ARGUMENT_FLAG] = "boolean",
        [ARGUMENT_NUMBER] = "integer", [ARGUMENT_VERSION] = "integer", [ARGUMENT_TABLES] = "object"};
    for (; argument->name; argument++) {
        json_auto_t *choices = json_array();
        for (const char *const *choice = argument->choices; choice && *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        json_t *property = json_pack("{ss ss}", "type", types[argument->type], "description", argument->help);
        json_put(property, "enum", choices);
        json_object_set_new(json_object_get(schema, "properties"), argument->name, property);
        if (argument->use == REQUIRED)
            json_array_append_new(json_object_get(schema, "required"), json_string(argument->name));
    }
}

/* Some clients refuse a list of types, so ["string", "null"] becomes "string". A null is still accepted. */
static void keep_first_types(json_t *schema)
{
    const char *key;
    json_t *value;
    json_put(schema, "type", json_array_get(json_object_get(schema, "type"), 0));
    json_object_foreach (schema, key, value)
        keep_first_types(value);
}

static json_t *request_schema(const char *kind, GError **error)
{
    g_autofree char *file = g_strdup_printf("recipes/schemas/%s.schema.json", kind),
                    *path = install_data(file);
    json_t *schema = json_read(path, error), *required = json_object_get(schema, "required");
    json_object_del(schema, "title");
    json_object_del(schema, "description");
    /* One tool takes recipes and candidates, so it does not require the keys that make a candidate. */
    for (size_t i = json_array_size(required); i-- > 0;)
        if (g_strv_contains((const char *[]){"replaces", "optimization", NULL},
                            json_string_value(json_array_get(required, i))))
            json_array_remove(required, i);
    keep_first_types(schema);
    return schema;
}

static json_t *describe_tool(const Operation *operation, GError **error)
{
    json_t *schema = operation->request
                         ? request_schema(operation->request, error)
                         : json_pack("{ss s{} s[]}", "type", "object", "properties", "required");
    if (!schema)
        return NULL;
    if (!operation->request)
        add_properties(schema, operation->arguments);
    if (is_paged(operation))
        add_properties(schema, PAGING.arguments);
    g_autofree char *title = g_strdelimit(g_strdup(operation->tool), "_", ' ');
    g_autofree char *description =
        g_strconcat(operation->summary, ".", operation->details ? " " : NULL, operation->details, NULL);
    *title = g_ascii_toupper(*title);
    return json_pack("{ss ss ss so s{sb sb sb}}", "name", operation->tool, "title", title, "description",
                     description, "inputSchema", schema, "annotations", "readOnlyHint",
                     operation->effect != WRITES, "destructiveHint", FALSE, "openWorldHint", FALSE);
}

json_t *tools_describe(GError **error)
{
    g_autofree char *path = install_data("pipeline/front/mcp/instructions.md"), *instructions = NULL;
    if (!g_file_get_contents(path, &instructions, NULL, error))
        return NULL;
    json_auto_t *tools = json_array();
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (operation->tool && json_array_append_new(tools, describe_tool(operation, error)) != 0)
            return NULL;
    return json_pack("{ss sO}", "instructions", g_strchomp(instructions), "tools", tools);
}
