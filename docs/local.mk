dist_man_MANS += docs/man/assay.1 docs/man/assay-spool.5 docs/man/assay-stages.8

nobase_dist_doc_DATA = \
	CHANGELOG.md \
	README.md \
	docs/agents.md \
	docs/architecture.md \
	docs/auditing.md \
	docs/comparison.md \
	docs/counterexamples.md \
	docs/datasets.md \
	docs/developing.md \
	docs/facts.md \
	docs/images/analysis.png \
	docs/inputs.md \
	docs/operating.md \
	docs/performance.md \
	docs/reference.md \
	docs/sandbox.md \
	docs/settings.md \
	docs/spool.md \
	docs/sql.md \
	docs/tutorial.md \
	docs/typed-in.md \
	docs/web.md
