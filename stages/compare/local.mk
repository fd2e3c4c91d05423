pkglibexec_PROGRAMS += assay-compare
assay_compare_SOURCES = stages/compare/main.c stages/compare/reading.h

include stages/compare/typed.mk
