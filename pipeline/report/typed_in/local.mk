libassay_a_SOURCES += \
	pipeline/report/typed_in/copies.c pipeline/report/typed_in/evidence.c \
	pipeline/report/typed_in/evidence.h pipeline/report/typed_in/literals.c \
	pipeline/report/typed_in/literals.h pipeline/report/typed_in/numerals.c \
	pipeline/report/typed_in/numerals.h pipeline/report/typed_in/profile.c \
	pipeline/report/typed_in/profile.h pipeline/report/typed_in/results.c pipeline/report/typed_in/results.h \
	pipeline/report/typed_in/shown.c pipeline/report/typed_in/shown.h pipeline/report/typed_in/singles.c \
	pipeline/report/typed_in/stillness.c pipeline/report/typed_in/typed_in.h \
	pipeline/report/typed_in/winners.c pipeline/report/typed_in/words.c pipeline/report/typed_in/words.h
