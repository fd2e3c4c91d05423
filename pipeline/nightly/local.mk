assay_SOURCES += pipeline/cli/run.c
