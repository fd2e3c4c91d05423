libassay_a_SOURCES += \
	pipeline/facts/changes.c pipeline/facts/changes.h \
	pipeline/facts/facts.c pipeline/facts/facts.h
