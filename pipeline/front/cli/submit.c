/* assay submit: sends a request and waits for its reply. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "front/cli/commands.h"
#include "service/client/client.h"
#include "service/client/folder.h"

/* Stops just past `limit`, which is enough for the request to be refused. */
static GString *read_stream(const char *path, gint64 limit)
{
    FILE *stream = g_str_equal(path, "-") ? stdin : fopen(path, "re");
    if (!stream)
        die(OUTCOME_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    GString *text = g_string_new(NULL);
    char block[1 << 16];
    for (size_t size; (gint64)text->len <= limit && (size = fread(block, 1, sizeof block, stream)) > 0;)
        g_string_append_len(text, block, (gssize)size);
    if (ferror(stream))
        die(OUTCOME_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    fclose(stream);
    return text;
}

static GString *read_folder(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, FOLDER_RECIPE, NULL);
    if (!file_exists(path))
        die(OUTCOME_USAGE, "%s has no " FOLDER_RECIPE ": give a recipe's folder, or a request's file", dir);
    g_autoptr(GError) error = NULL;
    json_auto_t *request = folder_read_recipe(dir, &error);
    if (!request)
        die_error(error);
    g_autofree char *text = json_pretty(request);
    return g_string_new(text);
}

/* A recipe.json that names its script's or queries' files stands for its folder. */
static GString *read_request(const char *path, const Settings *settings)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(path);
    g_autoptr(GString) text = read_stream(path, megabytes(settings->limits.request_mb));
    g_autofree char *dir = g_path_get_dirname(path), *name = g_path_get_basename(path);
    json_auto_t *request =
        g_str_equal(name, FOLDER_RECIPE) ? request_parse(text->str, text->len, NULL) : NULL;
    return folder_names_files(request) ? read_folder(dir) : g_steal_pointer(&text);
}

Outcome command_submit(Cli *cli)
{
    gboolean dry_run = FALSE;
    g_autofree char *replaces = NULL;
    const GOptionEntry options[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "Give the full verdict, but save no version", NULL},
        {"replaces", 0, 0, G_OPTION_ARG_FILENAME, &replaces, "Send it as the next version of this analysis",
         "ID"},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 1, 1);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GString) text = read_request(cli->argv[1], spool->settings);

    /* What does not parse is sent all the same: the reply says what is wrong with it. */
    json_auto_t *request = request_parse(text->str, text->len, NULL);
    RequestKind kind = request_kind_of(request);
    if ((dry_run || replaces) && kind == REQUEST_RUN)
        return complain(OUTCOME_USAGE,
                        "--dry-run and --replaces are for recipes and candidates; this is a run");
    if ((dry_run || replaces) && json_is_object(request)) {
        json_put(request, "dry_run", dry_run ? json_true() : NULL);
        json_put_text(request, "replaces", replaces);
        g_autofree char *changed = json_pretty(request);
        g_string_assign(text, changed);
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(Ticket) ticket = client_send(spool, kind, NULL, text->str, text->len, &error);
    json_auto_t *reply = ticket ? client_wait(spool, ticket, &error) : NULL;
    return reply ? cli_print_reply(cli, spool, reply) : complain_error(error);
}
