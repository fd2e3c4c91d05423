# Installing these starts nothing: see docs/operating.md.
systemdunitdir = $(prefix)/lib/systemd/system
nodist_systemdunit_DATA = dist/assay.service dist/assay-nightly.service dist/assay-gc.service
dist_systemdunit_DATA = dist/assay-nightly.timer dist/assay-gc.timer
cronexampledir = $(pkgdatadir)
nodist_cronexample_DATA = dist/assay.cron

WITH_BINDIR = $(nodist_systemdunit_DATA) $(nodist_cronexample_DATA)
UNIT_TEMPLATES = dist/assay.service.in dist/assay-nightly.service.in dist/assay-gc.service.in dist/assay.cron.in
EXTRA_DIST += $(UNIT_TEMPLATES)
CLEANFILES += $(WITH_BINDIR)

$(WITH_BINDIR): $(UNIT_TEMPLATES) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|[@]bindir[@]|$(bindir)|' $(srcdir)/$@.in >$@
