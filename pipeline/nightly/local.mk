assay_SOURCES += \
	pipeline/cli/run.c \
	pipeline/cli/slurm_task.c \
	pipeline/nightly/batch.c pipeline/nightly/batch.h \
	pipeline/nightly/lending.c pipeline/nightly/lending.h \
	pipeline/nightly/nightly.c pipeline/nightly/nightly.h \
	pipeline/nightly/report.c pipeline/nightly/report.h \
	pipeline/nightly/slurm.c pipeline/nightly/slurm.h
