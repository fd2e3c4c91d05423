assay_SOURCES += \
	pipeline/service/optimize/answer.c pipeline/service/optimize/answer.h \
	pipeline/service/optimize/brief.c pipeline/service/optimize/brief.h \
	pipeline/service/optimize/optimize.c pipeline/service/optimize/optimize.h

nobase_dist_pkgdata_DATA += \
	pipeline/service/optimize/texts/brief.md \
	pipeline/service/optimize/texts/table.md
