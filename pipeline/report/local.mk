libassay_a_SOURCES += \
	pipeline/report/document/calls.c pipeline/report/document/calls.h \
	pipeline/report/document/cursor.c pipeline/report/document/cursor.h \
	pipeline/report/document/document.c pipeline/report/document/document.h \
	pipeline/report/document/literal.c pipeline/report/document/literal.h \
	pipeline/report/document/markup.c pipeline/report/document/markup.h \
	pipeline/report/document/scripts.c pipeline/report/document/scripts.h \
	pipeline/report/document/typed_array.c pipeline/report/document/typed_array.h \
	pipeline/report/normal/any_order.c \
	pipeline/report/normal/bar_order.c \
	pipeline/report/normal/category_order.c \
	pipeline/report/normal/chart.c pipeline/report/normal/chart.h \
	pipeline/report/normal/counted_rows.c \
	pipeline/report/normal/date_text.c pipeline/report/normal/date_text.h \
	pipeline/report/normal/dates.c \
	pipeline/report/normal/element_ids.c \
	pipeline/report/normal/float_noise.c pipeline/report/normal/float_noise.h \
	pipeline/report/normal/hashed_names.c \
	pipeline/report/normal/infinity.c \
	pipeline/report/normal/missing_points.c \
	pipeline/report/normal/picture_date.c \
	pipeline/report/normal/place_order.c \
	pipeline/report/normal/marker_layers.c pipeline/report/normal/marker_layers.h \
	pipeline/report/normal/marker_order.c \
	pipeline/report/normal/normal.c pipeline/report/normal/normal.h \
	pipeline/report/normal/points.c pipeline/report/normal/points.h \
	pipeline/report/normal/printed.c pipeline/report/normal/printed.h \
	pipeline/report/normal/rules.h \
	pipeline/report/normal/sample_order.c \
	pipeline/report/normal/slice_order.c \
	pipeline/report/normal/tolerance.c pipeline/report/normal/tolerance.h \
	pipeline/report/normal/vega_order.c \
	pipeline/report/judge/excuses.h \
	pipeline/report/judge/judge.c pipeline/report/judge/judge.h \
	pipeline/report/judge/own_noise.c \
	pipeline/report/judge/rounding_tie.c \
	pipeline/report/judge/verdict.c pipeline/report/judge/verdict.h \
	pipeline/report/explain/contrast.h \
	pipeline/report/explain/explain.c pipeline/report/explain/explain.h \
	pipeline/report/explain/files.c pipeline/report/explain/files.h \
	pipeline/report/explain/pattern.c \
	pipeline/report/explain/source.c \
	pipeline/report/explain/values.c \
	pipeline/report/explain/words.c

include pipeline/report/facts/local.mk
include pipeline/report/typed_in/local.mk
