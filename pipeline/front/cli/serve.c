/* assay serve: the pages, on the loopback interface. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "front/cli/commands.h"
#include "front/web/guard.h"
#include "front/web/site.h"

#define TOKEN_VARIABLE "ASSAY_TOKEN"

enum {
    DEFAULT_PORT = 8642
};

/* Taken out of the environment, which the agent command and a stand-in watcher inherit. */
static char *take_token(void)
{
    g_autofree char *given = g_strdup(g_getenv(TOKEN_VARIABLE));
    g_unsetenv(TOKEN_VARIABLE);
    if (!given || !*given)
        return guard_new_token();
    if (!guard_is_token(given))
        die(OUTCOME_USAGE, TOKEN_VARIABLE " must be at least %d letters, digits or characters of \"-._~\"",
            GUARD_SHORTEST_TOKEN);
    return g_steal_pointer(&given);
}

static Outcome serve_until_stopped(Site *site, int port)
{
    /* Blocked before any thread starts, so that all of them leave these to sigwait(). */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    g_autoptr(GError) error = NULL;
    g_autoptr(HttpServer) server = http_start(port, site_handle, site, &error);
    if (!server)
        return complain_error(error);
    printf("http://127.0.0.1:%d/?token=%s\n", http_port(server), site->token);
    fflush(stdout);
    if (isatty(STDERR_FILENO))
        fputs("Open that address in a browser. Ctrl-C stops the pages.\n", stderr);
    int ending;
    sigwait(&endings, &ending);
    /* A second one does not wait for a page that the database holds up. */
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    return OUTCOME_OK;
}

Outcome command_serve(Cli *cli)
{
    int port = DEFAULT_PORT;
    gboolean read_only = FALSE;
    const GOptionEntry options[] = {{"port", 0, 0, G_OPTION_ARG_INT, &port,
                                     "The port on 127.0.0.1 (default: 8642; 0 is any free one)", "N"},
                                    {"read-only", 0, 0, G_OPTION_ARG_NONE, &read_only,
                                     "For auditors: run nothing, write nothing and leave the database alone",
                                     NULL},
                                    G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_PLAIN, 0, 0);
    if (port < 0 || port > G_MAXUINT16)
        return complain(OUTCOME_USAGE, "--port takes a number from 0 to 65535, not %d", port);
    g_autofree char *token = take_token();
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    g_autoptr(Templates) templates = templates_load("pipeline/front/web/templates", &error);
    if (!templates)
        return complain_error(error);
    return serve_until_stopped(&(Site){spool->root, token, read_only, templates}, port);
}
