# Reading and matching reports needs no job, so the tests and the fuzzer link it too.
COMPARE_CORE = \
	stages/compare/match/blocks.c stages/compare/match/blocks.h stages/compare/match/columns.c \
	stages/compare/match/columns.h stages/compare/match/comparison.c stages/compare/match/comparison.h \
	stages/compare/match/explain.c stages/compare/match/explain.h stages/compare/match/fit.c \
	stages/compare/match/fit.h stages/compare/match/highlight.c stages/compare/match/highlight.h \
	stages/compare/match/marks.c stages/compare/match/marks.h stages/compare/match/nearness.c \
	stages/compare/match/nearness.h stages/compare/match/noise.c stages/compare/match/noise.h \
	stages/compare/match/pairing.c stages/compare/match/pairing.h stages/compare/match/pattern.c \
	stages/compare/match/pattern.h stages/compare/match/phrases.c stages/compare/match/phrases.h \
	stages/compare/match/sentences.c stages/compare/match/sentences.h stages/compare/match/series.c \
	stages/compare/match/series.h stages/compare/match/stated.c stages/compare/match/stated.h \
	stages/compare/match/ties.c stages/compare/match/ties.h stages/compare/plotly/arrays.c \
	stages/compare/plotly/box.c stages/compare/plotly/calls.c stages/compare/plotly/calls.h \
	stages/compare/plotly/details.c stages/compare/plotly/details.h stages/compare/plotly/figure.c \
	stages/compare/plotly/figure.h stages/compare/plotly/grid.c stages/compare/plotly/histogram.c \
	stages/compare/plotly/layout.c stages/compare/plotly/layout.h stages/compare/plotly/literal.c \
	stages/compare/plotly/literal.h stages/compare/plotly/notes.c stages/compare/plotly/notes.h \
	stages/compare/plotly/parts.c stages/compare/plotly/points.c stages/compare/plotly/trace.c \
	stages/compare/plotly/trace.h stages/compare/plotly/typed_array.c \
	stages/compare/plotly/typed_array.h stages/compare/read/bins.c stages/compare/read/bins.h \
	stages/compare/read/dates.c stages/compare/read/dates.h stages/compare/read/document.c \
	stages/compare/read/document.h stages/compare/read/html_table.c stages/compare/read/html_table.h \
	stages/compare/read/markup.c stages/compare/read/markup.h stages/compare/read/page.c \
	stages/compare/read/page.h stages/compare/read/prose.c stages/compare/read/prose.h \
	stages/compare/read/report.c stages/compare/read/report.h stages/compare/read/spelling.c \
	stages/compare/read/spelling.h stages/compare/read/table.c stages/compare/read/table.h \
	stages/compare/read/value.c stages/compare/read/value.h stages/compare/read/wording.c \
	stages/compare/read/wording.h

pkglibexec_PROGRAMS += assay-compare
assay_compare_SOURCES = $(COMPARE_CORE) \
	stages/compare/candidate.c stages/compare/candidate.h stages/compare/coverage.c \
	stages/compare/coverage.h stages/compare/main.c stages/compare/moved.c stages/compare/moved.h \
	stages/compare/reading.c stages/compare/reading.h stages/compare/trials.c stages/compare/trials.h

include stages/compare/typed.mk
