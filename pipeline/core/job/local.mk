libassay_a_SOURCES += \
	pipeline/core/job/fetched.c pipeline/core/job/fetched.h \
	pipeline/core/job/gain.c pipeline/core/job/gain.h \
	pipeline/core/job/passes.c pipeline/core/job/passes.h \
	pipeline/core/job/job.c pipeline/core/job/job.h \
	pipeline/core/job/plan.c pipeline/core/job/plan.h pipeline/core/job/choice.h \
	pipeline/core/job/plan_format1.c pipeline/core/job/plan_format1.h \
	pipeline/core/job/tested.c pipeline/core/job/tested.h \
	pipeline/core/job/reasons.c pipeline/core/job/reasons.h \
	pipeline/core/job/resident.c pipeline/core/job/resident.h \
	pipeline/core/job/task.c pipeline/core/job/task.h
