#include <string.h>

#include "core/base/text.h"
#include "core/spool/catalog.h"
#include "service/operations/functions.h"

Call *call_new(const Operation *operation, Door door, const char *spool_dir)
{
    Call *call = g_new(Call, 1);
    *call = (Call){.operation = operation, .door = door, .spool_dir = spool_dir, .arguments = json_object()};
    return call;
}

void call_free(Call *call)
{
    json_decref(call->arguments);
    json_decref(call->request);
    g_clear_pointer(&call->spool, spool_free);
    g_free(call->text);
    if (call->file)
        g_string_free(call->file, TRUE);
    g_free(call);
}

gpointer refuse(GError **error, Outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ASSAY_ERROR, (int)outcome, format, arguments));
    va_end(arguments);
    return NULL;
}

void call_say(Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(call->text);
    call->text = text_printable(text);
}

gboolean parse_version(const char *text, int *version, GError **error)
{
    gint64 number = *version;
    if (text && !g_ascii_string_to_signed(text + (*text == 'v'), 10, 1, G_MAXINT, &number, NULL))
        return refuse(error, OUTCOME_USAGE, "a version is a number from 1 up, not \"%s\"", text) != NULL;
    *version = (int)number;
    return TRUE;
}

/* An argument's name as its door spells it. */
static char *label_of(const Call *call, const Argument *argument)
{
    if (call->door != DOOR_SHELL)
        return g_strdup_printf("`%s`", argument->name);
    return argument->use == OPTION ? g_strdelimit(g_strconcat("--", argument->name, NULL), "_", '-')
                                   : g_strdup(argument->placeholder);
}

static json_t *parse_number(const Argument *argument, const char *text, GError **error)
{
    gint64 number, most = argument->most ? argument->most : G_MAXINT;
    if (g_ascii_string_to_signed(text, 10, argument->least, most, &number, NULL))
        return json_integer(number);
    return refuse(error, OUTCOME_USAGE,
                  "it takes a number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", not %s\"%s\"",
                  argument->least, most, *text == '-' ? "the negative " : "", text);
}

/* Text keeps its bytes, since a path need not be UTF-8. */
static json_t *parse_value(const Argument *argument, const char *text, GError **error)
{
    int version = 0;
    g_autofree char *name = argument->type == ARGUMENT_NAME ? g_path_get_basename(text) : NULL;
    switch (argument->type) {
    case ARGUMENT_FLAG:
        return json_true();
    case ARGUMENT_NUMBER:
        return parse_number(argument, text, error);
    case ARGUMENT_VERSION:
        return parse_version(text, &version, error) ? json_integer(version) : NULL;
    default:
        return json_string_nocheck(name ? name : text);
    }
}

gboolean call_set_text(Call *call, const char *name, const char *text, GError **error)
{
    const Argument *argument = operation_argument(call->operation, name);
    if (!text || json_object_set_new(call->arguments, name, parse_value(argument, text, error)) == 0)
        return TRUE;
    g_autofree char *label = label_of(call, argument);
    g_prefix_error(error, "%s: ", label);
    return FALSE;
}

static gboolean refuse_unknown(const Operation *operation, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    for (const Argument *argument = operation->arguments; argument->name; argument++)
        g_ptr_array_add(names, (char *)argument->name);
    g_autofree char *shown = text_one_line(name, 60);
    refuse(error, OUTCOME_USAGE, "unknown argument \"%s\"; the nearest valid one is \"%s\"", shown,
           names->len ? text_nearest(shown, (const char *const *)names->pdata) : "");
    return FALSE;
}

gboolean call_set_json(Call *call, const char *name, json_t *value, GError **error)
{
    const Argument *argument = operation_argument(call->operation, name);
    if (!argument)
        return refuse_unknown(call->operation, name, error);
    if (!value || json_is_null(value))
        return TRUE;
    const char *expected = "a string with no NUL in it";
    if (argument->type == ARGUMENT_FLAG || argument->type == ARGUMENT_TABLES) {
        expected = argument->type == ARGUMENT_FLAG ? "true or false" : "an object";
        if (argument->type == ARGUMENT_FLAG ? json_is_boolean(value) : json_is_object(value))
            return json_object_set(call->arguments, name, value) == 0;
    } else if (argument->type == ARGUMENT_NUMBER || argument->type == ARGUMENT_VERSION) {
        expected = "a whole number";
        g_autofree char *digits = json_line(value);
        if (json_is_integer(value))
            return call_set_text(call, name, digits, error);
    } else if (json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value)) {
        return call_set_text(call, name, json_string_value(value), error);
    }
    refuse(error, OUTCOME_USAGE, "`%s` must be %s", name, expected);
    return FALSE;
}

const char *call_text(const Call *call, const char *name)
{
    return json_text(call->arguments, name);
}

gboolean call_flag(const Call *call, const char *name)
{
    return json_flag(call->arguments, name);
}

gint64 call_number(const Call *call, const char *name, gint64 fallback)
{
    return json_object_get(call->arguments, name) ? json_count(call->arguments, name) : fallback;
}

/* Replaces an analysis's name by its id in each argument whose placeholder starts with "ID". That way a name
 * works wherever an id does, and the operations see only ids. */
static void resolve_names(Call *call)
{
    for (const Argument *argument = call->operation->arguments; argument->name; argument++) {
        const char *text = call_text(call, argument->name);
        if (!text || !argument->placeholder || !g_str_has_prefix(argument->placeholder, "ID"))
            continue;
        g_autofree char *id = catalog_resolve(call->spool, text);
        json_object_set_new(call->arguments, argument->name, json_string_nocheck(id));
    }
}

json_t *call_run(Call *call, GError **error)
{
    for (const Argument *argument = call->operation->arguments; argument->name; argument++)
        if (argument->use == REQUIRED && !json_object_get(call->arguments, argument->name))
            return refuse(error, OUTCOME_USAGE, "`%s` is missing. %s", argument->name, argument->help);
    if (call->operation->effect != NEEDS_NO_SPOOL && !(call->spool = spool_open(call->spool_dir, error)))
        return NULL;
    if (call->spool)
        resolve_names(call);
    return call->operation->run(call, error);
}
