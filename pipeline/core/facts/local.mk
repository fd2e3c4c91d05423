libassay_a_SOURCES += \
	pipeline/core/facts/changes.c pipeline/core/facts/changes.h \
	pipeline/core/facts/facts.c pipeline/core/facts/facts.h
