# `make bench` measures all that docs/performance.md reports. BENCH names some of tests/bench/pipeline.py's.
BENCH_PYTHON = ASSAY_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(abs_srcdir)/tests \
	"$$(./assay setup --dev --print-python)"

bench:
	$(MAKE) bench-pipeline
	$(MAKE) bench-fetch

bench-pipeline: all
	$(BENCH_PYTHON) -m bench.pipeline $(BENCH)

bench-fetch: all
	$(BENCH_PYTHON) -m bench.fetch

.PHONY: bench bench-pipeline bench-fetch
