assay_SOURCES += \
	pipeline/core/template/filters.c pipeline/core/template/filters.h \
	pipeline/core/template/template.c pipeline/core/template/template.h
