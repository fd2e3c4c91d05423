libassay_a_SOURCES += \
	pipeline/core/guards/assumption.c pipeline/core/guards/assumption.h \
	pipeline/core/guards/guard.c pipeline/core/guards/guard.h \
	pipeline/core/guards/hold.c pipeline/core/guards/hold.h \
	pipeline/core/guards/source.c pipeline/core/guards/source.h
