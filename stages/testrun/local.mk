pkglibexec_PROGRAMS += assay-testrun
assay_testrun_SOURCES = \
	stages/testrun/attempt.c stages/testrun/attempt.h \
	stages/testrun/diagnosis.c stages/testrun/diagnosis.h \
	stages/testrun/main.c \
	stages/testrun/outputs.c stages/testrun/outputs.h \
	stages/testrun/recall.c stages/testrun/recall.h \
	stages/testrun/reruns.c stages/testrun/reruns.h
