/* assay revert: sends an old version's recipe as an edit, which is checked like any other. */
#include <string.h>

#include "core/request/recipe.h"
#include "core/spool/incoming.h"
#include "core/spool/store.h"
#include "front/cli/commands.h"
#include "service/client/client.h"

/* With that version's own tables: the current ones may be too large for it. */
static json_t *build_edit(const char *id, const json_t *stored, int current, gboolean dry_run)
{
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_t *edit = json_pack("{ss si}", "replaces", id, "base_version", current);
    json_object_update_new(edit, recipe_to_json(recipe));
    json_put(edit, "tables", json_object_get(stored, "tables"));
    json_put(edit, "dry_run", dry_run ? json_true() : NULL);
    return edit;
}

Outcome command_revert(Cli *cli)
{
    gboolean dry_run = FALSE;
    const GOptionEntry options[] = {{"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run,
                                     "Check that the old recipe still works, but save no version", NULL},
                                    G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 2, 2);
    const char *id = cli->argv[1];
    int version = cli_parse_version(cli->argv[2]);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *stored = store_read_version(spool, id, version, &error);
    if (!stored)
        return complain_error(error);
    int current = store_current_version(spool, id);
    if (version == current)
        return complain(OUTCOME_REJECT, "version %d is already the current version of %s", version, id);

    json_auto_t *edit = build_edit(id, stored, current, dry_run);
    g_autofree char *text = json_pretty(edit), *unique = spool_new_job_id();
    /* The name is what tells the ledger's reader that this edit was a revert. */
    g_autofree char *name = g_strdup_printf(INCOMING_OWN_PREFIX "revert-to-v%d-%s.json", version, unique);
    g_autoptr(Ticket) ticket = client_send(spool, REQUEST_RECIPE, name, text, strlen(text), &error);
    json_auto_t *reply = ticket ? client_wait(spool, ticket, &error) : NULL;
    return reply ? cli_print_reply(cli, spool, reply) : complain_error(error);
}
