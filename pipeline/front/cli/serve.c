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

/* Returns the token from the environment, or a new one. The variable is unset, so that the agent's command
 * and any watcher that we start do not inherit it. */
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
    /* Block these signals before any thread starts. Every thread then inherits the block, and only sigwait()
     * receives them. */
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
    /* Stopping the server waits for requests in progress. Unblock the signals, so that a second one ends the
     * process at once. */
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL);
    return OUTCOME_OK;
}

Outcome start_serve(Call *call)
{
    const json_t *port = json_object_get(call->arguments, "port");
    g_autofree char *token = take_token();
    g_autoptr(GError) error = NULL;
    g_autoptr(Call) asking = call_new(operation_named("status"), DOOR_PAGES, call->spool_dir);
    g_autoptr(json_t) status = call_run(asking, &error);
    g_autoptr(Templates) templates = status ? templates_load("pipeline/front/web/templates", &error) : NULL;
    if (!templates)
        return complain_error(error);
    Site site = {json_text(status, "root"), token, json_flag(call->arguments, "read_only"), templates};
    return serve_until_stopped(&site, port ? (int)json_integer_value(port) : DEFAULT_PORT);
}
