libassay_a_SOURCES += \
	pipeline/job/job.c pipeline/job/job.h \
	pipeline/job/plan.c pipeline/job/plan.h \
	pipeline/job/reasons.c pipeline/job/reasons.h \
	pipeline/job/resident.c pipeline/job/resident.h \
	pipeline/job/task.c pipeline/job/task.h
