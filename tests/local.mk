check_PROGRAMS += test-queue
test_queue_SOURCES = tests/unit/queue.c pipeline/service/watcher/queue.c
test_queue_LDADD = $(LDADD) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)

# Preloaded into processes that may have no sanitizer runtime, so it is built without one.
check_DATA = inject.so
CLEANFILES += inject.so
inject.so: tests/faults/inject.c
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE -std=c11 $(WARNING_CFLAGS) -O1 -shared -fPIC -o $@ $(srcdir)/tests/faults/inject.c

PYTEST = ASSAY_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1 "$$(./assay setup --print-python)" -m pytest \
	-q -p no:cacheprovider -n $$(($$(nproc) + 1)) --maxprocesses 8 -c $(srcdir)/pyproject.toml

check-local: all inject.so
	./assay setup --dev
	$(PYTEST) $(PYTEST_ARGS) $(srcdir)/tests

# Every test, with what takes too long for each run: all fault points and cases, 20,000 requests, and the demo at full size.
check-thorough: all inject.so lint-paths
	./assay setup --dev
	$(PYTEST) --thorough $(PYTEST_ARGS) $(srcdir)/tests

.PHONY: check-thorough

EXTRA_DIST += bootstrap pyproject.toml tests

dist-hook:
	find $(distdir)/tests \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \) -prune \
	  -exec rm -rf {} +
