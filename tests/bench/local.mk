# `make bench` measures all that docs/performance.md reports. BENCH names some of tests/bench/pipeline.py's.
RUN_BENCH = ASSAY_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(abs_srcdir)/tests \
	"$$(./assay setup --dev --print-python)"

bench:
	$(MAKE) bench-pipeline
	$(MAKE) bench-fetch
	$(MAKE) bench-compare
	$(MAKE) bench-sizes

bench-pipeline: all
	$(RUN_BENCH) -m bench.pipeline $(BENCH)

bench-fetch: all
	$(RUN_BENCH) -m bench.fetch

bench-compare: all
	$(RUN_BENCH) -m bench.compare

bench-sizes: all
	$(RUN_BENCH) -m bench.sizes

.PHONY: bench bench-compare bench-fetch bench-pipeline bench-sizes
