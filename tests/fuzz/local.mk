# libFuzzer targets, which CI does not run: `make fuzz-NAME [FUZZ_SECONDS=60]` builds tests/fuzz/NAME.c with
# clang and runs it. FUZZ_SOURCES_NAME lists the product's C files that it needs, relative to the top folder.
# A tests/fuzz/NAME.dict is used when there is one.
FUZZ_SECONDS = 60
FUZZ_CC = clang -std=c11 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

FUZZ_SOURCES_copy = stages/fetch/alter.c pipeline/postgres/rows/copy.c stages/fetch/grouping.c stages/fetch/meaning.c \
	stages/fetch/profile.c pipeline/postgres/rows/scalar.c
FUZZ_SOURCES_report = `cd $(srcdir) && ls pipeline/report/document/*.c pipeline/report/normal/*.c \
	pipeline/report/judge/*.c pipeline/report/explain/*.c pipeline/report/facts/*.c`
FUZZ_SOURCES_swap = pipeline/postgres/sql/columns.c pipeline/postgres/sql/cuts.c pipeline/postgres/sql/functions.c pipeline/postgres/sql/names.c \
	pipeline/postgres/sql/places.c pipeline/postgres/sql/query.c pipeline/postgres/sql/swap.c pipeline/postgres/sql/syntax.c pipeline/postgres/sql/tokens.c \
	pipeline/postgres/sql/keys.c pipeline/postgres/sql/walk.c

fuzz-copy fuzz-report fuzz-swap: libassay.a
	$(MKDIR_P) fuzz/$@.corpus
	name=`echo $@ | sed s/fuzz-//` && out=$$PWD/fuzz && \
	  case $$name in \
	    copy) sources="$(FUZZ_SOURCES_copy)";; \
	    report) sources="$(FUZZ_SOURCES_report)";; \
	    swap) sources="$(FUZZ_SOURCES_swap)";; \
	  esac && \
	  $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) -o fuzz/$@ $(srcdir)/tests/fuzz/$$name.c \
	    `for file in $$sources; do echo $(srcdir)/$$file; done` $(LDADD) && \
	  dict=$(srcdir)/tests/fuzz/$$name.dict && \
	  fuzz/$@ -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$$out/ `test ! -f $$dict || echo -dict=$$dict` \
	    fuzz/$@.corpus

.PHONY: fuzz-copy fuzz-report fuzz-swap
