assay_SOURCES += \
	pipeline/service/doctor/checks.c pipeline/service/doctor/checks.h \
	pipeline/service/doctor/database.c \
	pipeline/service/doctor/sandbox.c \
	pipeline/service/doctor/spool.c

nobase_dist_pkgdata_DATA += pipeline/service/doctor/probe.py pipeline/service/doctor/rights.sql
