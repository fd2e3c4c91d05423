assay_SOURCES += \
	pipeline/template/filters.c pipeline/template/filters.h \
	pipeline/template/template.c pipeline/template/template.h
