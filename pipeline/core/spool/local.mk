libassay_a_SOURCES += \
	pipeline/core/spool/access.c pipeline/core/spool/access.h \
	pipeline/core/spool/cancel.c pipeline/core/spool/cancel.h \
	pipeline/core/spool/catalog.c pipeline/core/spool/catalog.h \
	pipeline/core/spool/event.c pipeline/core/spool/event.h \
	pipeline/core/spool/format.h \
	pipeline/core/spool/history.c pipeline/core/spool/history.h \
	pipeline/core/spool/incoming.c pipeline/core/spool/incoming.h \
	pipeline/core/spool/jobdir.h \
	pipeline/core/spool/ledger.c pipeline/core/spool/ledger.h \
	pipeline/core/spool/manifest.c pipeline/core/spool/manifest.h \
	pipeline/core/spool/outputs.c pipeline/core/spool/outputs.h \
	pipeline/core/spool/presence.c pipeline/core/spool/presence.h \
	pipeline/core/spool/reports.c pipeline/core/spool/reports.h \
	pipeline/core/spool/settings.c pipeline/core/spool/settings.h pipeline/core/spool/settings.def \
	pipeline/core/spool/settings_file.c pipeline/core/spool/settings_file.h \
	pipeline/core/spool/spool.c pipeline/core/spool/spool.h \
	pipeline/core/spool/store.c pipeline/core/spool/store.h \
	pipeline/core/spool/summary.c pipeline/core/spool/summary.h \
	pipeline/core/spool/trials.c pipeline/core/spool/trials.h \
	pipeline/core/spool/upgrade.c \
	pipeline/core/spool/work.c pipeline/core/spool/work.h
