assay_SOURCES += \
	pipeline/service/nightly/batch.c pipeline/service/nightly/batch.h \
	pipeline/service/nightly/lending.c pipeline/service/nightly/lending.h \
	pipeline/service/nightly/nightly.c pipeline/service/nightly/nightly.h \
	pipeline/service/nightly/report.c pipeline/service/nightly/report.h \
	pipeline/service/nightly/schedule.c pipeline/service/nightly/schedule.h \
	pipeline/service/nightly/slurm.c pipeline/service/nightly/slurm.h
