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
