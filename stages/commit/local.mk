pkglibexec_PROGRAMS += assay-commit
assay_commit_SOURCES = \
	stages/commit/main.c \
	stages/commit/note.c stages/commit/note.h
