# `make bench` measures all that docs/performance.md reports. BENCH names some of tests/bench/pipeline.py's.
RUN_BENCH = ASSAY_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(abs_srcdir)/tests \
	"$$(./assay setup --dev --print-python)"

bench:
	$(MAKE) bench-pipeline
	$(MAKE) bench-fetch

bench-pipeline: all
	$(RUN_BENCH) -m bench.pipeline $(BENCH)

bench-fetch: all
	$(RUN_BENCH) -m bench.fetch

.PHONY: bench bench-pipeline bench-fetch
