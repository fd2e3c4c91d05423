#include "sandbox/sandbox.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>

#include "sandbox/server.h"

struct Sandbox {
    const Settings *settings;
    int handed; /* the socket of the parent's server; -1 when there is none, or it has failed */
    SandboxServer *own;
};

/* Scripts shared out among threads. */
typedef struct {
    const GPtrArray *scripts;
    const Settings *settings;
    int server, cancel;
    gint next;
    GError *error; /* the first error of any thread */
} Batch;

Sandbox *sandbox_new(const Settings *settings)
{
    Sandbox *sandbox = g_new0(Sandbox, 1);
    sandbox->settings = settings;
    sandbox->handed = sandbox_server_handed();
    return sandbox;
}

void sandbox_free(Sandbox *sandbox)
{
    g_clear_pointer(&sandbox->own, sandbox_server_free);
    g_free(sandbox);
}

static gpointer work(gpointer data)
{
    Batch *batch = data;
    for (guint i; (i = (guint)g_atomic_int_add(&batch->next, 1)) < batch->scripts->len;) {
        Script *script = batch->scripts->pdata[i];
        GError *error = NULL;
        if (script->ending != SCRIPT_PENDING ||
            script_run(script, batch->server, batch->cancel, batch->settings, &error))
            continue;
        if (!g_atomic_pointer_compare_and_exchange(&batch->error, NULL, error))
            g_error_free(error);
        break;
    }
    return NULL;
}

static guint count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (guint)CPU_COUNT(&cores)
                                                           : g_get_num_processors();
}

static gboolean run_batch(Batch batch, int server, GError **error)
{
    batch.server = server;
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (guint i = 1, cores = count_cores(); i < cores && i < batch.scripts->len; i++)
        g_ptr_array_add(helpers, g_thread_new("script", work, &batch));
    work(&batch);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
    if (batch.error)
        g_propagate_error(error, batch.error);
    return !batch.error;
}

static gboolean has_hung_up(int server)
{
    return poll(&(struct pollfd){.fd = server}, 1, 0) == 1;
}

gboolean sandbox_run(Sandbox *sandbox, const GPtrArray *scripts, GError **error)
{
    g_auto(Fd) cancel = eventfd(0, EFD_CLOEXEC);
    if (cancel < 0)
        return file_fail(error, "prepare", "the sandbox");
    Batch batch = {.scripts = scripts, .settings = sandbox->settings, .cancel = cancel};
    if (sandbox->handed >= 0 && run_batch(batch, sandbox->handed, NULL))
        return TRUE;
    sandbox->handed = -1;
    /* A warm server pays off from the second script on, since warming up costs little more than one script's
     * imports. */
    if (!sandbox->own &&
        !(sandbox->own = sandbox_server_start_own(sandbox->settings, scripts->len > 1, error)))
        return FALSE;
    g_autoptr(GError) problem = NULL;
    if (run_batch(batch, sandbox_server_fd(sandbox->own), &problem))
        return TRUE;
    if (has_hung_up(sandbox_server_fd(sandbox->own)))
        sandbox_server_explain(sandbox->own, error);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

gboolean sandbox_run_for_job(Sandbox *sandbox, const GPtrArray *scripts, Job *job)
{
    g_autoptr(GError) error = NULL;
    if (sandbox_run(sandbox, scripts, &error))
        return TRUE;
    if (outcome_of_error(error) == OUTCOME_RETRY)
        job_wait(job, CODE_SANDBOX_INTERRUPTED, "waiting for a working sandbox: %s", error->message);
    else
        job_hint(
            job_fault(job, CODE_SANDBOX_UNAVAILABLE, "scripts cannot run on this host: %s", error->message),
            "`assay doctor` checks the runtime and the sandbox.");
    return FALSE;
}
