assay_SOURCES += \
	pipeline/service/portfolio/apply.c pipeline/service/portfolio/apply.h \
	pipeline/service/portfolio/datasets.c pipeline/service/portfolio/datasets.h \
	pipeline/service/portfolio/grid.c pipeline/service/portfolio/grid.h \
	pipeline/service/portfolio/lifecycle.c pipeline/service/portfolio/lifecycle.h \
	pipeline/service/portfolio/readers.c pipeline/service/portfolio/readers.h \
	pipeline/service/portfolio/survey.c pipeline/service/portfolio/survey.h \
	pipeline/service/portfolio/trend.c pipeline/service/portfolio/trend.h
