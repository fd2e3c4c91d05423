#include "service/nightly/slurm.h"

#include <string.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/process.h"
#include "service/nightly/batch.h"

#define ARRAY_NAME "assay-%s"
#define CLUSTER_FILE "cluster"

/* What the command printed, trimmed. */
static char *ask(const char *const *argv, char **environment, GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) problem = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
                      &problem)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "Slurm's `%s` is needed on PATH: %s", argv[0],
                    problem->message);
        return NULL;
    }
    if (status == 0)
        return g_strstrip(g_steal_pointer(&out));
    g_autofree char *ending = process_describe(status);
    g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY, "`%s` ended with %s: %s", argv[0], ending,
                g_strstrip(err));
    return NULL;
}

static gboolean add_own_options(GStrvBuilder *arguments, const char *options, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    if (*options && !g_shell_parse_argv(options, NULL, &words, &problem)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "cannot read slurm.sbatch_options: %s",
                    problem->message);
        return FALSE;
    }
    if (words)
        g_strv_builder_addv(arguments, (const char **)words);
    return TRUE;
}

char *slurm_submit(const Spool *spool, const char *batch, guint tasks, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_add(arguments, "sbatch");
    if (!add_own_options(arguments, spool->settings->slurm.sbatch_options, error))
        return NULL;
    g_autofree char *assay = install_command(), *folder = spool_batches_path(spool, batch);
    g_autofree char *quoted_assay = g_shell_quote(assay), *quoted_root = g_shell_quote(spool->root);
    g_autofree char *task =
        g_strdup_printf("exec %s --spool %s slurm-task %s", quoted_assay, quoted_root, batch);
    g_autofree char *name = g_strdup_printf(ARRAY_NAME, batch), *range = g_strdup_printf("0-%u", tasks - 1);
    g_autoptr(GString) log = g_string_new(folder);
    g_string_replace(log, "%", "%%", 0);
    g_string_append(log, "/task-%A_%a.log");
    g_strv_builder_add_many(arguments, "--parsable", "--job-name", name, "--array", range, "--chdir", folder,
                            "--output", log->str, "--wrap", task, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(arguments);
    g_autofree char *array = ask((const char *const *)argv, NULL, error),
                    *record = batch_path(spool, batch, CLUSTER_FILE);
    if (!array)
        return NULL;
    /* It prints "ID", or "ID;CLUSTER" when it was told which clusters to use. */
    char *cluster = strchr(array, ';');
    if (cluster)
        *cluster++ = '\0';
    return (cluster ? file_publish(record, cluster, strlen(cluster), PUBLISH_DURABLE, error)
                    : tree_remove(record, error))
               ? g_steal_pointer(&array)
               : NULL;
}

/* The states of the tasks that `option` and `value` select on the batch's cluster, a line for each. */
static char *ask_states(const Spool *spool, const char *batch, const char *option, const char *value,
                        GError **error)
{
    /* Each SQUEUE_ variable acts as an option, and many of them are filters that would hide our tasks. */
    g_auto(GStrv) environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_"))
            environment = g_environ_unsetenv(environment, *name);
    g_autofree char *record = batch_path(spool, batch, CLUSTER_FILE), *cluster = NULL;
    g_file_get_contents(record, &cluster, NULL, NULL);
    char *states = ask((const char *[]){"squeue", "--noheader", "--all", "--states=all", "--format=%T",
                                        option, value, cluster ? "--clusters" : NULL, cluster, NULL},
                       environment, error);
    /* With --clusters, a line that names the cluster may come first. */
    if (states && g_str_has_prefix(states, "CLUSTER:"))
        memset(states, ' ', strcspn(states, "\n"));
    return states ? g_strchug(states) : NULL;
}

gboolean slurm_poll(const Spool *spool, const char *batch, gboolean *active, GError **error)
{
    g_autofree char *name = g_strdup_printf(ARRAY_NAME, batch),
                    *states = ask_states(spool, batch, "--name", name, error);
    *active = states && g_regex_match_simple("^(?!COMPLETED|FAILED|CANCELLED|TIMEOUT|NODE_FAIL|BOOT_FAIL|"
                                             "DEADLINE|OUT_OF_MEMORY|PREEMPTED|REVOKED).",
                                             states, G_REGEX_MULTILINE, 0);
    return states != NULL;
}

char *slurm_task_state(const Spool *spool, const char *batch, const char *array, guint task)
{
    g_autofree char *id = g_strdup_printf("%s_%u", array, task),
                    *state = ask_states(spool, batch, "--jobs", id, NULL);
    return state && *state ? g_steal_pointer(&state) : NULL;
}

char *slurm_log_name(const char *array, guint task)
{
    return g_strdup_printf("task-%s_%u.log", array, task);
}
