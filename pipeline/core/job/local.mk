libassay_a_SOURCES += \
	pipeline/core/job/job.c pipeline/core/job/job.h \
	pipeline/core/job/plan.c pipeline/core/job/plan.h \
	pipeline/core/job/reasons.c pipeline/core/job/reasons.h \
	pipeline/core/job/resident.c pipeline/core/job/resident.h \
	pipeline/core/job/task.c pipeline/core/job/task.h
