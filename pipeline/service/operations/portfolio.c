/* Operations on many analyses and datasets: apply, export, their life cycle, and views across them. */
#include "core/spool/catalog.h"
#include "service/client/client.h"
#include "service/operations/functions.h"
#include "service/portfolio/apply.h"
#include "service/portfolio/datasets.h"
#include "service/portfolio/grid.h"
#include "service/portfolio/lifecycle.h"
#include "service/portfolio/readers.h"
#include "service/portfolio/trend.h"

enum {
    MAX_WORDS = 2000,
    DEFAULT_RUNS = 90,
};

static void append_step(Call *call, GString *text, const json_t *step)
{
    const json_t *reply = json_object_get(step, "reply");
    g_string_append_printf(text, "%s: %s (%s)\n", json_text(step, "name"), json_text(step, "action"),
                           json_text(step, "folder"));
    if (json_text(step, "note"))
        g_string_append_printf(text, "  note: %s\n", json_text(step, "note"));
    if (!reply)
        return;
    g_autofree char *said = client_reply_text(call->spool, reply);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(said), "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "  %s\n", *line);
    call->outcome = MAX(call->outcome, client_reply_outcome(reply));
}

json_t *op_apply(Call *call, GError **error)
{
    ApplyOptions options = {call_flag(call, "dry_run"), call_text(call, "author"), call_text(call, "reason")};
    json_t *steps = apply_folders(call->spool, json_object_get(call->arguments, "folders"), &options, error);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(steps); i++)
        append_step(call, text, json_array_get(steps, i));
    call_say(call, "%s", text->str);
    return steps ? json_pack("{so}", "recipes", steps) : NULL;
}

json_t *op_export(Call *call, GError **error)
{
    json_t *folders = apply_export(call->spool, call_text(call, "folder"), call_text(call, "tag"), error);
    return folders ? json_pack("{so}", "recipes", folders) : NULL;
}

/* The arguments are recorded in history unchanged, so each text must be valid UTF-8 and of bounded length. */
static gboolean check_arguments(const Call *call, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (call->arguments, name, value) {
        const char *text = json_string_value(value);
        if (text && (!g_utf8_validate(text, -1, NULL) || g_utf8_strlen(text, -1) > MAX_WORDS))
            return refuse(error, OUTCOME_USAGE, "`%s` must be UTF-8 text of at most 2,000 characters",
                          name) != NULL;
    }
    return TRUE;
}

static json_t *say_recorded(Call *call, json_t *done, const char *what)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t i;
    json_t *warning;
    json_array_foreach (json_object_get(done, "warnings"), i, warning)
        g_string_append_printf(text, "warning: %s\n", json_string_value(warning));
    if (json_text(done, "job"))
        call_say(call, "%s\n%sJob %s records that in the ledger.\n", what, text->str, json_text(done, "job"));
    else if (done)
        call_say(call, "Nothing changed: that was so already.\n%s", text->str);
    return done;
}

static json_t *set_archived(Call *call, gboolean archived, const char *what, GError **error)
{
    return check_arguments(call, error)
               ? say_recorded(call,
                              lifecycle_archive(call->spool, call_text(call, "analysis"), archived,
                                                call->arguments, error),
                              what)
               : NULL;
}

json_t *op_archive(Call *call, GError **error)
{
    return set_archived(call, TRUE, "ARCHIVED: it no longer runs. Its versions, history and reports stay.",
                        error);
}

json_t *op_restore(Call *call, GError **error)
{
    return set_archived(call, FALSE, "RESTORED: it runs on its schedule again.", error);
}

json_t *op_acknowledge(Call *call, GError **error)
{
    json_t *done =
        check_arguments(call, error)
            ? lifecycle_acknowledge(call->spool, call_text(call, "analysis"), call_text(call, "dataset"),
                                    call_text(call, "finding"), call->arguments, error)
            : NULL;
    return say_recorded(call, done, "ACKNOWLEDGED: it is not brought up again while it lasts.");
}

json_t *op_readers(Call *call, GError **error)
{
    json_t *readers = readers_of(call->spool, call_text(call, "table"), call_text(call, "column"), error);
    return readers ? json_pack("{so}", "analyses", readers) : NULL;
}

json_t *op_datasets(Call *call, GError **error)
{
    json_auto_t *all = catalog_datasets(call->spool, error);
    json_auto_t *list = json_array();
    const char *name;
    json_t *dataset;
    json_object_foreach (all, name, dataset)
        json_array_append(list, dataset);
    return all ? json_pack("{sO}", "datasets", list) : NULL;
}

static json_t *add_dataset(Call *call, GError **error)
{
    g_autofree char *conninfo = g_strdup(call_text(call, "database"));
    if (conninfo && !check_conninfo(g_strstrip(conninfo), error))
        return NULL;
    Dataset wanted = {.name = call_text(call, "name"),
                      .schemas = json_object_get(call->arguments, "schema"),
                      .tables = json_object_get(call->arguments, "table"),
                      .parameters = json_object_get(call->arguments, "set"),
                      .timezone = call_text(call, "timezone"),
                      .database = conninfo};
    if (!wanted.schemas && !wanted.tables && !wanted.parameters && !wanted.timezone && !wanted.database)
        return refuse(error, OUTCOME_USAGE,
                      "say how the dataset differs: give --schema, --table, --set, --timezone or --database");
    json_t *done = datasets_add(call->spool, &wanted, call_flag(call, "replace"), call->arguments, error),
           *name;
    g_autoptr(GString) what = g_string_new("ADDED:");
    size_t i;
    json_array_foreach (json_object_get(done, "datasets"), i, name)
        g_string_append_printf(what, " %s", json_string_value(name));
    return say_recorded(call, done, what->str);
}

json_t *op_dataset(Call *call, GError **error)
{
    const char *action = call_text(call, "action"), *name = call_text(call, "name");
    if (!check_arguments(call, error))
        return NULL;
    if (g_str_equal(action, "add"))
        return add_dataset(call, error);
    if (g_str_equal(action, "list") && !name)
        return op_datasets(call, error);
    if (!g_str_equal(action, "remove") || !name)
        return refuse(error, OUTCOME_USAGE, "give `add [NAME]` with options, `remove NAME`, or `list`");
    return say_recorded(call, datasets_remove(call->spool, name, call->arguments, error),
                        "REMOVED: nothing runs on it now. Its history and its latest reports stay.");
}

json_t *op_grid(Call *call, GError **error)
{
    return grid_of(call->spool, call_text(call, "tag"), error);
}

json_t *op_trend(Call *call, GError **error)
{
    json_t *trend = trend_of(call->spool, call_text(call, "analysis"), call_text(call, "dataset"),
                             call_text(call, "value"), call_number(call, "runs", DEFAULT_RUNS), error);
    /* Only the page needs the names of all values, for its picker. Elsewhere the `values` operation lists
     * them. */
    if (call->door != DOOR_PAGES)
        json_object_del(trend, "values");
    return trend;
}
