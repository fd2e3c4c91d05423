dist_man_MANS += docs/man/assay.1 docs/man/assay-spool.5 docs/man/assay-stages.8
EXTRA_DIST += docs

dist_doc_DATA = README.md docs/settings.md docs/spool.md
