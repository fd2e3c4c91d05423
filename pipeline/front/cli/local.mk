assay_SOURCES += \
	pipeline/front/cli/arguments.c \
	pipeline/front/cli/cli.c pipeline/front/cli/cli.h \
	pipeline/front/cli/commands.h \
	pipeline/front/cli/demo.c \
	pipeline/front/cli/diff.c \
	pipeline/front/cli/doctor.c \
	pipeline/front/cli/entries.c pipeline/front/cli/entries.h \
	pipeline/front/cli/gc.c \
	pipeline/front/cli/grid.c \
	pipeline/front/cli/list.c \
	pipeline/front/cli/log.c \
	pipeline/front/cli/main.c \
	pipeline/front/cli/mcp.c \
	pipeline/front/cli/replay.c \
	pipeline/front/cli/revert.c \
	pipeline/front/cli/serve.c \
	pipeline/front/cli/setup.c \
	pipeline/front/cli/show.c pipeline/front/cli/show.h \
	pipeline/front/cli/show_analysis.c \
	pipeline/front/cli/show_job.c \
	pipeline/front/cli/slurm_task.c \
	pipeline/front/cli/tables.c \
	pipeline/front/cli/verify.c

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = pipeline/front/cli/completion/assay
