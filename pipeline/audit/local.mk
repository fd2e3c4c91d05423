assay_SOURCES += \
	pipeline/audit/chain.c pipeline/audit/chain.h \
	pipeline/audit/problem.c pipeline/audit/problem.h \
	pipeline/audit/prune.c pipeline/audit/prune.h \
	pipeline/audit/record.c pipeline/audit/record.h \
	pipeline/audit/replay.c pipeline/audit/replay.h \
	pipeline/audit/restore.c pipeline/audit/restore.h \
	pipeline/audit/runs.c pipeline/audit/runs.h \
	pipeline/audit/saved.c pipeline/audit/saved.h \
	pipeline/audit/verify.c pipeline/audit/verify.h \
	pipeline/cli/diff.c \
	pipeline/cli/entries.c pipeline/cli/entries.h \
	pipeline/cli/gc.c \
	pipeline/cli/log.c \
	pipeline/cli/replay.c \
	pipeline/cli/revert.c \
	pipeline/cli/show.c pipeline/cli/show.h \
	pipeline/cli/show_analysis.c \
	pipeline/cli/show_job.c \
	pipeline/cli/verify.c
