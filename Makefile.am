# One non-recursive build. Each folder lists its own files in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/pipeline -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(SANITIZER_CFLAGS)
# A stage starts for every job, so it must load only the libraries that it calls.
AM_LDFLAGS = -Wl,--as-needed
LDADD = libassay.a $(DEPS_LIBS) -lpg_query -lm

ARFLAGS = cr
noinst_LIBRARIES = libassay.a
libassay_a_SOURCES =
bin_PROGRAMS = assay
assay_SOURCES =
pkglibexec_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
# Installed under pkgdatadir at the same relative path: see install_data().
nobase_dist_pkgdata_DATA =
dist_man_MANS =
EXTRA_DIST = spool/README.md
CLEANFILES =

include pipeline/core/base/local.mk
include pipeline/core/request/local.mk
include pipeline/core/spool/local.mk
include pipeline/core/job/local.mk
include pipeline/core/guards/local.mk
include pipeline/core/facts/local.mk
include pipeline/core/template/local.mk
include pipeline/postgres/sql/local.mk
include pipeline/postgres/db/local.mk
include pipeline/postgres/rows/local.mk
include pipeline/report/local.mk
include pipeline/sandbox/local.mk
include pipeline/service/watcher/local.mk
include pipeline/service/client/local.mk
include pipeline/service/operations/local.mk
include pipeline/service/portfolio/local.mk
include pipeline/service/doctor/local.mk
include pipeline/service/audit/local.mk
include pipeline/service/nightly/local.mk
include pipeline/service/optimize/local.mk
include pipeline/front/cli/local.mk
include pipeline/front/web/local.mk
include pipeline/front/mcp/local.mk
include pipeline/front/demo/local.mk
include stages/lint/local.mk
include stages/fit/local.mk
include stages/fetch/local.mk
include stages/testrun/local.mk
include stages/compare/local.mk
include stages/refute/local.mk
include stages/commit/local.mk
include recipes/local.mk
include dist/local.mk
include docs/local.mk
include tests/local.mk
include tests/lint.mk
include tests/bench/local.mk
include tests/fuzz/local.mk
