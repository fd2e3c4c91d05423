# `make -j lint` checks every file that git tracks, so it needs a checkout.
TRACKED = cd $(srcdir) && git ls-files -z
RUN_DEV = "$$($(abs_builddir)/assay setup --print-python)"

lint: lint-format lint-tidy lint-shell lint-python

lint-format:
	$(TRACKED) '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror

# The analyser's default budget of nodes would take CI several minutes more.
TIDY_FLAGS = -std=c11 -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=10000

CLEANFILES += compile_flags.txt lint.log
lint-tidy: config.h
	printf '%s\n' $(TIDY_FLAGS) $(DEFS) -I. $(AM_CPPFLAGS) >compile_flags.txt
	$(TRACKED) '*.c' | xargs -0 -P "$$(nproc)" -n 10 clang-tidy --quiet -p $(abs_builddir)

lint-shell:
	$(TRACKED) '*.sh' pipeline/front/cli/completion bootstrap .ci/run | xargs -0 shellcheck --external-sources

lint-python: all
	./assay setup --dev
	$(TRACKED) '*.py' | xargs -0 $(RUN_DEV) -m ruff check --no-cache --quiet
	$(TRACKED) '*.py' | xargs -0 $(RUN_DEV) -m ruff format --no-cache --quiet --diff
	$(TRACKED) 'pipeline/*.py' | xargs -0 $(RUN_DEV) -m mypy --cache-dir=/dev/null

.PHONY: lint lint-format lint-tidy lint-shell lint-python
