# `make -j lint` checks every file that git tracks, so it needs a checkout.
TRACKED = cd $(srcdir) && git ls-files -z
RUN_DEV = "$$($(abs_builddir)/assay setup --print-python)"

lint: lint-format lint-tidy lint-shell lint-python

lint-format:
	$(TRACKED) '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror

TIDY_FLAGS = -std=c11 -fno-caret-diagnostics

CLEANFILES += compile_flags.txt lint.log
compile_flags.txt: config.h
	printf '%s\n' $(TIDY_FLAGS) $(DEFS) -I. $(AM_CPPFLAGS) >$@

TIDY = $(TRACKED) '*.c' | xargs -0 -P "$$(nproc)" -n 10 clang-tidy --quiet -p $(abs_builddir)

SLOW_CHECKS = -bugprone-assert-side-effect,-bugprone-sizeof-container,-bugprone-suspicious-semicolon,-readability-redundant-control-flow

lint-tidy: compile_flags.txt
	$(TIDY) --checks='-clang-analyzer-*,$(SLOW_CHECKS)'

# All checks. Those that follow each path through a function take minutes, so `make check-thorough` runs this.
lint-paths: compile_flags.txt
	$(TIDY) --extra-arg=-Xclang --extra-arg=-analyzer-config --extra-arg=-Xclang --extra-arg=max-nodes=10000

lint-shell:
	$(TRACKED) '*.sh' pipeline/front/cli/completion bootstrap .ci/run | xargs -0 shellcheck --external-sources

lint-python: all
	./assay setup --dev
	$(TRACKED) '*.py' | xargs -0 $(RUN_DEV) -m ruff check --no-cache --quiet
	$(TRACKED) '*.py' | xargs -0 $(RUN_DEV) -m ruff format --no-cache --quiet --diff
	$(TRACKED) 'pipeline/*.py' | xargs -0 $(RUN_DEV) -m mypy --cache-dir=/dev/null

.PHONY: lint lint-format lint-tidy lint-paths lint-shell lint-python
