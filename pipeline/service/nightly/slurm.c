#include "service/nightly/slurm.h"

#include <string.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/process.h"

#define ARRAY_NAME "assay-%s"

/* What the command printed, trimmed. */
static char *ask(const char *const *argv, GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) problem = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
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
    char *array = ask((const char *const *)argv, error);
    if (array)
        array[strcspn(array, ";")] = '\0';
    return array;
}

gboolean slurm_poll(const char *batch, gboolean *active, GError **error)
{
    g_autofree char *name = g_strdup_printf(ARRAY_NAME, batch);
    /* Every state is asked for, since SQUEUE_STATES may otherwise hide a task that has not ended. */
    g_autofree char *states = ask((const char *[]){"squeue", "--noheader", "--all", "--states=all",
                                                   "--format=%T", "--name", name, NULL},
                                  error);
    *active = states && g_regex_match_simple("^(?!COMPLETED|FAILED|CANCELLED|TIMEOUT|NODE_FAIL|BOOT_FAIL|"
                                             "DEADLINE|OUT_OF_MEMORY|PREEMPTED|REVOKED).",
                                             states, G_REGEX_MULTILINE, 0);
    return states != NULL;
}

char *slurm_task_state(const char *array, guint task)
{
    g_autofree char *id = g_strdup_printf("%s_%u", array, task);
    g_autofree char *state = ask(
        (const char *[]){"squeue", "--noheader", "--states=all", "--format=%T", "--jobs", id, NULL}, NULL);
    return state && *state ? g_steal_pointer(&state) : NULL;
}

char *slurm_log_name(const char *array, guint task)
{
    return g_strdup_printf("task-%s_%u.log", array, task);
}
