libassay_a_SOURCES += \
	pipeline/base/digest.c pipeline/base/digest.h \
	pipeline/base/file.c pipeline/base/file.h \
	pipeline/base/install.c pipeline/base/install.h \
	pipeline/base/json.c pipeline/base/json.h \
	pipeline/base/message.c pipeline/base/message.h \
	pipeline/base/outcome.c pipeline/base/outcome.h \
	pipeline/base/process.c pipeline/base/process.h \
	pipeline/base/progress.c pipeline/base/progress.h \
	pipeline/base/text.c pipeline/base/text.h

AM_CPPFLAGS += -DASSAY_SRCDIR='"$(abs_top_srcdir)"' -DASSAY_BINDIR='"$(bindir)"' \
	-DASSAY_LIBEXECDIR='"$(pkglibexecdir)"' -DASSAY_DATADIR='"$(pkgdatadir)"'
# Configuring again with another prefix changes those paths.
pipeline/base/install.$(OBJEXT): Makefile
