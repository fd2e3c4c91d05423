libassay_a_SOURCES += \
	pipeline/db/compatible.h \
	pipeline/db/db.h \
	pipeline/db/problem.c pipeline/db/problem.h \
	pipeline/db/session.c \
	pipeline/db/statement.c
