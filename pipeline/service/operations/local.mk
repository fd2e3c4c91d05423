assay_SOURCES += \
	pipeline/service/operations/auditing.c \
	pipeline/service/operations/background.c \
	pipeline/service/operations/background.h \
	pipeline/service/operations/call.c \
	pipeline/service/operations/compare.c \
	pipeline/service/operations/database.c \
	pipeline/service/operations/functions.h \
	pipeline/service/operations/host.c \
	pipeline/service/operations/input_rows.c pipeline/service/operations/input_rows.h \
	pipeline/service/operations/jobs.c \
	pipeline/service/operations/offline.c \
	pipeline/service/operations/offline.h \
	pipeline/service/operations/operation.h \
	pipeline/service/operations/operations.def \
	pipeline/service/operations/portfolio.c \
	pipeline/service/operations/query.c \
	pipeline/service/operations/reading.c \
	pipeline/service/operations/requests.c \
	pipeline/service/operations/results.c \
	pipeline/service/operations/sections.c \
	pipeline/service/operations/sections.h \
	pipeline/service/operations/table.c

nobase_dist_pkgdata_DATA += pipeline/service/operations/input_rows.py pipeline/service/operations/schema.sql
