# `make bench` measures all that docs/performance.md reports. BENCH names some of tests/bench/pipeline.py's.
RUN_BENCH = ASSAY_BUILD=$(abs_builddir) PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$(abs_srcdir)/tests \
	"$$(./assay setup --dev --print-python)"

bench:
	$(MAKE) bench-pipeline
	$(MAKE) bench-datasets
	$(MAKE) bench-target
	$(MAKE) bench-target-10x
	$(MAKE) bench-fetch
	$(MAKE) bench-compare
	$(MAKE) bench-search
	$(MAKE) bench-sizes

bench-pipeline: all
	$(RUN_BENCH) -m bench.pipeline $(BENCH)

# The three figures beside plain Python, each alone.
bench-run: all
	$(RUN_BENCH) -m bench.pipeline one_run

bench-nightly: all
	$(RUN_BENCH) -m bench.pipeline nightly

bench-verdict: all
	$(RUN_BENCH) -m bench.pipeline candidates

bench-datasets: all
	$(RUN_BENCH) -m bench.datasets

bench-target: all
	$(RUN_BENCH) -m bench.target

bench-target-10x: all
	$(RUN_BENCH) -m bench.target --times 10 --rounds 1

bench-fetch: all
	$(RUN_BENCH) -m bench.fetch

bench-compare: all
	$(RUN_BENCH) -m bench.compare

bench-search: all
	$(RUN_BENCH) -m bench.search

bench-sizes: all
	$(RUN_BENCH) -m bench.sizes

.PHONY: bench bench-search bench-compare bench-datasets bench-fetch bench-nightly bench-pipeline bench-run bench-sizes \
	bench-target bench-target-10x bench-verdict
