libassay_a_SOURCES += \
	pipeline/spool/catalog.c pipeline/spool/catalog.h \
	pipeline/spool/history.c pipeline/spool/history.h \
	pipeline/spool/incoming.c pipeline/spool/incoming.h \
	pipeline/spool/jobdir.h \
	pipeline/spool/ledger.c pipeline/spool/ledger.h \
	pipeline/spool/presence.c pipeline/spool/presence.h \
	pipeline/spool/settings.c pipeline/spool/settings.h \
	pipeline/spool/spool.c pipeline/spool/spool.h \
	pipeline/spool/store.c pipeline/spool/store.h \
	pipeline/spool/summary.c pipeline/spool/summary.h \
	pipeline/spool/trials.c pipeline/spool/trials.h \
	pipeline/spool/work.c pipeline/spool/work.h
