libassay_a_SOURCES += \
	pipeline/postgres/db/binding.c pipeline/postgres/db/binding.h \
	pipeline/postgres/db/casts.c pipeline/postgres/db/casts.h \
	pipeline/postgres/db/compatible.c pipeline/postgres/db/compatible.h \
	pipeline/postgres/db/db.h \
	pipeline/postgres/db/measure.c pipeline/postgres/db/measure.h \
	pipeline/postgres/db/needs.c pipeline/postgres/db/needs.h \
	pipeline/postgres/db/placement.c pipeline/postgres/db/placement.h \
	pipeline/postgres/db/problem.c pipeline/postgres/db/problem.h \
	pipeline/postgres/db/relations.c pipeline/postgres/db/relations.h \
	pipeline/postgres/db/session.c \
	pipeline/postgres/db/statement.c
nobase_dist_pkgdata_DATA += pipeline/postgres/db/relations.sql
