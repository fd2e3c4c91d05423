libassay_a_SOURCES += \
	pipeline/report/facts/bins.c pipeline/report/facts/bins.h pipeline/report/facts/box.c \
	pipeline/report/facts/clock.c pipeline/report/facts/clock.h pipeline/report/facts/dates.c \
	pipeline/report/facts/dates.h pipeline/report/facts/details.c pipeline/report/facts/drawing.c \
	pipeline/report/facts/drawing.h pipeline/report/facts/histogram.c pipeline/report/facts/html.c \
	pipeline/report/facts/html_table.c pipeline/report/facts/html_table.h pipeline/report/facts/marks.c \
	pipeline/report/facts/page.c pipeline/report/facts/page.h pipeline/report/facts/parts.c \
	pipeline/report/facts/plotly.c pipeline/report/facts/prose.c pipeline/report/facts/prose.h \
	pipeline/report/facts/reading.c pipeline/report/facts/reading.h pipeline/report/facts/spelling.c \
	pipeline/report/facts/spelling.h pipeline/report/facts/table.c pipeline/report/facts/table.h \
	pipeline/report/facts/tags.h pipeline/report/facts/trace.c pipeline/report/facts/trace.h \
	pipeline/report/facts/vega.c pipeline/report/facts/wording.c pipeline/report/facts/wording.h
