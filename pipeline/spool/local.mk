libassay_a_SOURCES += \
	pipeline/spool/catalog.h \
	pipeline/spool/jobdir.h \
	pipeline/spool/ledger.h \
	pipeline/spool/settings.c pipeline/spool/settings.h \
	pipeline/spool/spool.c pipeline/spool/spool.h \
	pipeline/spool/store.h
