libassay_a_SOURCES += \
	pipeline/db/binding.c pipeline/db/binding.h \
	pipeline/db/compatible.c pipeline/db/compatible.h \
	pipeline/db/db.h \
	pipeline/db/needs.c pipeline/db/needs.h \
	pipeline/db/problem.c pipeline/db/problem.h \
	pipeline/db/relations.c pipeline/db/relations.h \
	pipeline/db/session.c \
	pipeline/db/statement.c
nobase_dist_pkgdata_DATA += pipeline/db/relations.sql
