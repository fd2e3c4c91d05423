libassay_a_SOURCES += \
	pipeline/report/document/calls.c pipeline/report/document/calls.h \
	pipeline/report/document/cursor.c pipeline/report/document/cursor.h \
	pipeline/report/document/document.c pipeline/report/document/document.h \
	pipeline/report/document/literal.c pipeline/report/document/literal.h \
	pipeline/report/document/markup.c pipeline/report/document/markup.h \
	pipeline/report/document/scripts.c pipeline/report/document/scripts.h \
	pipeline/report/document/typed_array.c pipeline/report/document/typed_array.h

include pipeline/report/facts/local.mk
