# The files for setup, audits and batches are listed with those subjects' sources.
assay_SOURCES += \
	pipeline/front/cli/arguments.c \
	pipeline/front/cli/cli.c pipeline/front/cli/cli.h \
	pipeline/front/cli/commands.h \
	pipeline/front/cli/doctor.c \
	pipeline/front/cli/grid.c \
	pipeline/front/cli/list.c \
	pipeline/front/cli/main.c \
	pipeline/front/cli/tables.c

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = pipeline/front/cli/completion/assay
