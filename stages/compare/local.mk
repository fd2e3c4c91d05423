# Reading and matching reports needs no job, so the tests and the fuzzer link it too.
COMPARE_CORE = \
	stages/compare/plotly/arrays.c stages/compare/plotly/box.c stages/compare/plotly/calls.c \
	stages/compare/plotly/calls.h stages/compare/plotly/details.c stages/compare/plotly/details.h \
	stages/compare/plotly/figure.c stages/compare/plotly/figure.h stages/compare/plotly/grid.c \
	stages/compare/plotly/histogram.c stages/compare/plotly/layout.c stages/compare/plotly/layout.h \
	stages/compare/plotly/literal.c stages/compare/plotly/literal.h stages/compare/plotly/parts.c \
	stages/compare/plotly/points.c stages/compare/plotly/trace.c stages/compare/plotly/trace.h \
	stages/compare/plotly/typed_array.c stages/compare/plotly/typed_array.h stages/compare/read/bins.c \
	stages/compare/read/bins.h stages/compare/read/dates.c stages/compare/read/dates.h \
	stages/compare/read/document.c stages/compare/read/document.h stages/compare/read/html_table.c \
	stages/compare/read/html_table.h stages/compare/read/markup.c stages/compare/read/markup.h \
	stages/compare/read/page.c stages/compare/read/page.h stages/compare/read/prose.c \
	stages/compare/read/prose.h stages/compare/read/report.c stages/compare/read/report.h \
	stages/compare/read/spelling.c stages/compare/read/spelling.h stages/compare/read/table.c \
	stages/compare/read/table.h stages/compare/read/value.c stages/compare/read/value.h \
	stages/compare/read/wording.c stages/compare/read/wording.h

pkglibexec_PROGRAMS += assay-compare
assay_compare_SOURCES = $(COMPARE_CORE) \
	stages/compare/main.c stages/compare/moved.c stages/compare/moved.h stages/compare/reading.c \
	stages/compare/reading.h stages/compare/trials.c stages/compare/trials.h

include stages/compare/typed.mk
