assay_compare_SOURCES += stages/compare/typed.h
