assay_SOURCES += \
	pipeline/cli/cli.c pipeline/cli/cli.h \
	pipeline/cli/commands.h \
	pipeline/cli/main.c
