assay_SOURCES += \
	pipeline/cli/doctor.c \
	pipeline/doctor/checks.c pipeline/doctor/checks.h \
	pipeline/doctor/database.c \
	pipeline/doctor/sandbox.c \
	pipeline/doctor/spool.c

nobase_dist_pkgdata_DATA += pipeline/doctor/probe.py pipeline/doctor/rights.sql
