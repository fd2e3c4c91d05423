assay_SOURCES += \
	pipeline/audit/chain.c pipeline/audit/chain.h \
	pipeline/audit/problem.c pipeline/audit/problem.h \
	pipeline/audit/prune.c pipeline/audit/prune.h \
	pipeline/audit/record.c pipeline/audit/record.h \
	pipeline/audit/saved.c pipeline/audit/saved.h \
	pipeline/audit/verify.c pipeline/audit/verify.h \
	pipeline/cli/gc.c \
	pipeline/cli/verify.c
