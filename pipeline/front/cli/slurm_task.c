/* assay slurm-task: takes the task's number and its cores from Slurm's variables. */
#include "front/cli/commands.h"

static gboolean read_variable(Call *call, const char *argument, const char *variable, gint64 least)
{
    const char *text = g_getenv(variable);
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, least, G_MAXINT, &number, NULL) &&
           json_object_set_new(call->arguments, argument, json_integer(number)) == 0;
}

Outcome start_slurm_task(Call *call)
{
    if (!read_variable(call, "task", "SLURM_ARRAY_TASK_ID", 0))
        return complain(OUTCOME_USAGE,
                        "SLURM_ARRAY_TASK_ID is not set. `assay run --all --slurm` starts this");
    read_variable(call, "cores", "SLURM_CPUS_ON_NODE", 1);
    return OUTCOME_OK;
}
