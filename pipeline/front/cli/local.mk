# A subcommand that fronts one subject is listed with that subject's sources.
assay_SOURCES += \
	pipeline/front/cli/cli.c pipeline/front/cli/cli.h \
	pipeline/front/cli/commands.h \
	pipeline/front/cli/init.c \
	pipeline/front/cli/list.c \
	pipeline/front/cli/main.c \
	pipeline/front/cli/submit.c \
	pipeline/front/cli/tables.c \
	pipeline/front/cli/watch.c

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = pipeline/front/cli/completion/assay
