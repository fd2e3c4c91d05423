libassay_a_SOURCES += \
	pipeline/core/base/code.c pipeline/core/base/code.h pipeline/core/base/codes.def \
	pipeline/core/base/digest.c pipeline/core/base/digest.h \
	pipeline/core/base/fields.c pipeline/core/base/fields.h \
	pipeline/core/base/file.c pipeline/core/base/file.h \
	pipeline/core/base/install.c pipeline/core/base/install.h \
	pipeline/core/base/interrupt.c pipeline/core/base/interrupt.h \
	pipeline/core/base/json.c pipeline/core/base/json.h \
	pipeline/core/base/message.c pipeline/core/base/message.h \
	pipeline/core/base/outcome.c pipeline/core/base/outcome.h \
	pipeline/core/base/process.c pipeline/core/base/process.h \
	pipeline/core/base/progress.c pipeline/core/base/progress.h \
	pipeline/core/base/text.c pipeline/core/base/text.h

AM_CPPFLAGS += -DASSAY_SRCDIR='"$(abs_top_srcdir)"' -DASSAY_BINDIR='"$(bindir)"' \
	-DASSAY_LIBEXECDIR='"$(pkglibexecdir)"' -DASSAY_DATADIR='"$(pkgdatadir)"'
# Configuring again with another prefix changes those paths.
pipeline/core/base/install.$(OBJEXT): Makefile
