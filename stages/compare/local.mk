pkglibexec_PROGRAMS += assay-compare
assay_compare_SOURCES = \
	stages/compare/blank.c stages/compare/blank.h stages/compare/candidate.c stages/compare/candidate.h \
	stages/compare/counts.c stages/compare/counts.h stages/compare/difference.c stages/compare/difference.h \
	stages/compare/made_up.c stages/compare/made_up.h stages/compare/main.c stages/compare/moved.c \
	stages/compare/moved.h stages/compare/trials.c stages/compare/trials.h
