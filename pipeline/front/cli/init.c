/* assay init: makes a spool. */
#include <libpq-fe.h>
#include <string.h>

#include "front/cli/commands.h"

static Outcome check_conninfo(const char *conninfo)
{
    if (strpbrk(conninfo, "\r\n") || !g_utf8_validate(conninfo, -1, NULL))
        return complain(OUTCOME_USAGE, "--database must be one line of UTF-8 text");
    /* libpq takes anything else for a database's name. */
    if (!strchr(conninfo, '=') && !strstr(conninfo, "://"))
        return OUTCOME_OK;
    /* libpq's own message is not shown, since it may quote a password. */
    PQconninfoOption *options = PQconninfoParse(conninfo, NULL);
    if (!options)
        return complain(OUTCOME_USAGE, "--database is not a libpq connection string. Write it as "
                                       "\"host=HOST dbname=NAME user=ROLE\" or postgresql://ROLE@HOST/NAME");
    gboolean has_password = FALSE;
    for (const PQconninfoOption *option = options; option->keyword; option++)
        has_password |= option->val && *option->val && g_str_has_suffix(option->keyword, "password");
    PQconninfoFree(options);
    if (has_password)
        return complain(OUTCOME_USAGE,
                        "--database holds a password, which anyone who reads the spool would see. "
                        "Put it in ~/.pgpass, a service file or PGPASSWORD");
    return OUTCOME_OK;
}

Outcome command_init(Cli *cli)
{
    g_autofree char *conninfo = NULL;
    const GOptionEntry options[] = {{"database", 0, 0, G_OPTION_ARG_FILENAME, &conninfo,
                                     "A libpq connection string (default: libpq's own environment)",
                                     "CONNINFO"},
                                    G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_PLAIN, 0, 0);
    if (conninfo && check_conninfo(g_strstrip(conninfo)) != OUTCOME_OK)
        return OUTCOME_USAGE;
    g_autoptr(GError) error = NULL;
    if (!spool_create(cli->spool_dir, conninfo, &error))
        return complain_error(error);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autofree char *settings = spool_settings_path(spool);
    cli_print("The spool is ready, and its settings are in %s.\n"
              "`assay doctor` checks the database and the sandbox.\n",
              settings);
    return OUTCOME_OK;
}
