# Reading and matching reports needs no job, so the fuzzer links it too.
COMPARE_CORE = \
	stages/compare/html/document.c stages/compare/html/document.h stages/compare/html/markup.c \
	stages/compare/html/markup.h stages/compare/html/page.c stages/compare/html/page.h \
	stages/compare/html/table.c stages/compare/html/table.h stages/compare/match/blocks.c \
	stages/compare/match/blocks.h stages/compare/match/captions.c stages/compare/match/captions.h \
	stages/compare/match/cells.c stages/compare/match/cells.h stages/compare/match/columns.c \
	stages/compare/match/columns.h stages/compare/match/comparison.c stages/compare/match/comparison.h \
	stages/compare/match/explain.c stages/compare/match/explain.h stages/compare/match/fit.c \
	stages/compare/match/fit.h stages/compare/match/highlight.c stages/compare/match/highlight.h \
	stages/compare/match/lines.c stages/compare/match/lines.h stages/compare/match/marks.c \
	stages/compare/match/marks.h stages/compare/match/nearness.c stages/compare/match/nearness.h \
	stages/compare/match/noise.c stages/compare/match/noise.h stages/compare/match/pairing.c \
	stages/compare/match/pairing.h stages/compare/match/pattern.c stages/compare/match/pattern.h \
	stages/compare/match/phrases.c stages/compare/match/phrases.h stages/compare/match/sentences.c \
	stages/compare/match/sentences.h stages/compare/match/series.c stages/compare/match/series.h \
	stages/compare/match/stated.c stages/compare/match/stated.h stages/compare/match/ties.c \
	stages/compare/match/ties.h stages/compare/match/transpose.c stages/compare/match/transpose.h \
	stages/compare/plotly/arrays.c stages/compare/plotly/box.c stages/compare/plotly/calls.c \
	stages/compare/plotly/calls.h stages/compare/plotly/details.c stages/compare/plotly/details.h \
	stages/compare/plotly/figure.c stages/compare/plotly/figure.h stages/compare/plotly/grid.c \
	stages/compare/plotly/histogram.c stages/compare/plotly/layout.c stages/compare/plotly/layout.h \
	stages/compare/plotly/literal.c stages/compare/plotly/literal.h stages/compare/plotly/notes.c \
	stages/compare/plotly/notes.h stages/compare/plotly/parts.c stages/compare/plotly/points.c \
	stages/compare/plotly/shares.c stages/compare/plotly/shares.h stages/compare/plotly/trace.c \
	stages/compare/plotly/trace.h stages/compare/plotly/typed_array.c stages/compare/plotly/typed_array.h \
	stages/compare/report/bins.c stages/compare/report/bins.h stages/compare/report/clock.c \
	stages/compare/report/clock.h stages/compare/report/dates.c \
	stages/compare/report/dates.h stages/compare/report/gist.c stages/compare/report/gist.h \
	stages/compare/report/prose.c stages/compare/report/prose.h stages/compare/report/ranks.c \
	stages/compare/report/ranks.h stages/compare/report/report.c stages/compare/report/report.h \
	stages/compare/report/rows.c stages/compare/report/rows.h stages/compare/report/spelling.c \
	stages/compare/report/spelling.h stages/compare/report/value.c stages/compare/report/value.h \
	stages/compare/report/wording.c stages/compare/report/wording.h

pkglibexec_PROGRAMS += assay-compare
assay_compare_SOURCES = $(COMPARE_CORE) \
	stages/compare/candidate.c stages/compare/candidate.h stages/compare/coverage.c \
	stages/compare/coverage.h stages/compare/main.c stages/compare/moved.c stages/compare/moved.h \
	stages/compare/reading.c stages/compare/reading.h stages/compare/trials.c stages/compare/trials.h \
	stages/compare/typed.c stages/compare/typed.h stages/compare/typed/copies.c \
	stages/compare/typed/inquiry.c stages/compare/typed/inquiry.h stages/compare/typed/literals.c \
	stages/compare/typed/literals.h stages/compare/typed/numerals.c stages/compare/typed/numerals.h \
	stages/compare/typed/results.c stages/compare/typed/results.h stages/compare/typed/rules.h \
	stages/compare/typed/shown.c stages/compare/typed/shown.h stages/compare/typed/singles.c \
	stages/compare/typed/stillness.c stages/compare/typed/winners.c stages/compare/typed/words.c \
	stages/compare/typed/words.h
