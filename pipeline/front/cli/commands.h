/* The subcommands of `assay`. */
#pragma once

#include "front/cli/cli.h"

Outcome command_setup(Cli *cli);
Outcome command_init(Cli *cli);
Outcome command_doctor(Cli *cli);
Outcome command_demo(Cli *cli);
Outcome command_watch(Cli *cli);
Outcome command_submit(Cli *cli);
Outcome command_run(Cli *cli);
Outcome command_optimize(Cli *cli);
Outcome command_revert(Cli *cli);
Outcome command_list(Cli *cli);
Outcome command_show(Cli *cli);
Outcome command_tables(Cli *cli);
Outcome command_log(Cli *cli);
Outcome command_diff(Cli *cli);
Outcome command_verify(Cli *cli);
Outcome command_replay(Cli *cli);
Outcome command_gc(Cli *cli);
Outcome command_serve(Cli *cli);
Outcome command_mcp(Cli *cli);
Outcome command_slurm_task(Cli *cli);
