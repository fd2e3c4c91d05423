assay_lint_SOURCES += stages/lint/script.c
