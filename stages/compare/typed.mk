assay_compare_SOURCES += \
	stages/compare/typed/inquiry.c stages/compare/typed/inquiry.h \
	stages/compare/typed/literals.c stages/compare/typed/literals.h \
	stages/compare/typed/numerals.c stages/compare/typed/numerals.h \
	stages/compare/typed/results.c stages/compare/typed/results.h \
	stages/compare/typed/shown.c stages/compare/typed/shown.h \
	stages/compare/typed/words.c stages/compare/typed/words.h \
	stages/compare/typed/copies.c \
	stages/compare/typed/rules.h \
	stages/compare/typed/singles.c \
	stages/compare/typed/stillness.c \
	stages/compare/typed/winners.c \
	stages/compare/typed.c stages/compare/typed.h
