# A subcommand that fronts one subject is listed with that subject's sources.
assay_SOURCES += \
	pipeline/cli/cli.c pipeline/cli/cli.h \
	pipeline/cli/commands.h \
	pipeline/cli/init.c \
	pipeline/cli/list.c \
	pipeline/cli/main.c \
	pipeline/cli/submit.c \
	pipeline/cli/tables.c \
	pipeline/cli/watch.c

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = pipeline/cli/completion/assay
