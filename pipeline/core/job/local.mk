libassay_a_SOURCES += \
	pipeline/core/job/job.c pipeline/core/job/job.h \
	pipeline/core/job/plan.c pipeline/core/job/plan.h pipeline/core/job/choice.h \
	pipeline/core/job/plan_format1.c pipeline/core/job/plan_format1.h \
	pipeline/core/job/tested.c pipeline/core/job/tested.h \
	pipeline/core/job/reasons.c pipeline/core/job/reasons.h \
	pipeline/core/job/resident.c pipeline/core/job/resident.h \
	pipeline/core/job/task.c pipeline/core/job/task.h
