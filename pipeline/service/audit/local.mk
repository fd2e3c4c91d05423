assay_SOURCES += \
	pipeline/service/audit/chain.c pipeline/service/audit/chain.h \
	pipeline/service/audit/mend.c pipeline/service/audit/mend.h \
	pipeline/service/audit/problem.c pipeline/service/audit/problem.h \
	pipeline/service/audit/prune.c pipeline/service/audit/prune.h \
	pipeline/service/audit/publish.c pipeline/service/audit/publish.h \
	pipeline/service/audit/record.c pipeline/service/audit/record.h \
	pipeline/service/audit/repair.c pipeline/service/audit/repair.h \
	pipeline/service/audit/replay.c pipeline/service/audit/replay.h \
	pipeline/service/audit/replay_copy.c pipeline/service/audit/replay_copy.h \
	pipeline/service/audit/runs.c pipeline/service/audit/runs.h \
	pipeline/service/audit/saved.c pipeline/service/audit/saved.h \
	pipeline/service/audit/verify.c pipeline/service/audit/verify.h
