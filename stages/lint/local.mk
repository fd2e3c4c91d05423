pkglibexec_PROGRAMS += assay-lint
assay_lint_SOURCES = \
	stages/lint/checks.h \
	stages/lint/dataset.c stages/lint/dataset.h \
	stages/lint/filenames.c stages/lint/filenames.h \
	stages/lint/guards.c stages/lint/guards.h \
	stages/lint/main.c \
	stages/lint/properties.c stages/lint/properties.h \
	stages/lint/queries.c \
	stages/lint/resolve.c stages/lint/resolve.h \
	stages/lint/script.c \
	stages/lint/shape.c stages/lint/shape.h
