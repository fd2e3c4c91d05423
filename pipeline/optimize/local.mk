assay_SOURCES += \
	pipeline/cli/optimize.c \
	pipeline/optimize/answer.c pipeline/optimize/answer.h \
	pipeline/optimize/brief.c pipeline/optimize/brief.h \
	pipeline/optimize/optimize.c pipeline/optimize/optimize.h

nobase_dist_pkgdata_DATA += \
	pipeline/optimize/texts/brief.md \
	pipeline/optimize/texts/table.md
