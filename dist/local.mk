# Installing these starts nothing: see docs/operating.md.
systemdunitdir = $(prefix)/lib/systemd/system
nodist_systemdunit_DATA = dist/assay.service dist/assay-nightly.service
dist_systemdunit_DATA = dist/assay-nightly.timer
cronexampledir = $(pkgdatadir)
nodist_cronexample_DATA = dist/assay.cron

WITH_BINDIR = $(nodist_systemdunit_DATA) $(nodist_cronexample_DATA)
EXTRA_DIST += dist/assay.service.in dist/assay-nightly.service.in dist/assay.cron.in
CLEANFILES += $(WITH_BINDIR)

$(WITH_BINDIR): dist/assay.service.in dist/assay-nightly.service.in dist/assay.cron.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|[@]bindir[@]|$(bindir)|' $(srcdir)/$@.in >$@
