# Reading and matching reports needs no job, so the fuzzer links it too.
COMPARE_CORE = \
	stages/compare/html/document.c stages/compare/html/document.h stages/compare/html/markup.c \
	stages/compare/html/markup.h stages/compare/html/page.c stages/compare/html/page.h \
	stages/compare/html/table.c stages/compare/html/table.h \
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
	stages/compare/candidate.c stages/compare/candidate.h \
	stages/compare/main.c stages/compare/moved.c stages/compare/moved.h \
	stages/compare/reading.c stages/compare/reading.h stages/compare/trials.c stages/compare/trials.h \
	stages/compare/typed.c stages/compare/typed.h stages/compare/typed/copies.c \
	stages/compare/typed/inquiry.c stages/compare/typed/inquiry.h stages/compare/typed/literals.c \
	stages/compare/typed/literals.h stages/compare/typed/numerals.c stages/compare/typed/numerals.h \
	stages/compare/typed/results.c stages/compare/typed/results.h stages/compare/typed/rules.h \
	stages/compare/typed/shown.c stages/compare/typed/shown.h stages/compare/typed/singles.c \
	stages/compare/typed/stillness.c stages/compare/typed/winners.c stages/compare/typed/words.c \
	stages/compare/typed/words.h
