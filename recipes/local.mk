nobase_dist_pkgdata_DATA += \
	recipes/README.md \
	recipes/ci/github-actions.yml \
	recipes/data.sql \
	recipes/events-by-hour-rewrites/changed-results/counts.sql \
	recipes/events-by-hour-rewrites/changed-results/recipe.json \
	recipes/events-by-hour-rewrites/right/counts.sql \
	recipes/events-by-hour-rewrites/right/recipe.json \
	recipes/events-by-hour-rewrites/right/report.py \
	recipes/events-by-hour-rewrites/too-many-rows/counts.sql \
	recipes/events-by-hour-rewrites/too-many-rows/recipe.json \
	recipes/events-by-hour-rewrites/too-many-rows/report.py \
	recipes/events-by-hour/events.sql \
	recipes/events-by-hour/recipe.json \
	recipes/events-by-hour/report.py \
	recipes/revenue-by-week/recipe.json \
	recipes/revenue-by-week/report.py \
	recipes/revenue-by-week/weeks.sql \
	recipes/views-by-category-edit/recipe.json \
	recipes/views-by-category-edit/report.py \
	recipes/views-by-category-edit/videos.sql \
	recipes/views-by-category-rewrite/averages.sql \
	recipes/views-by-category-rewrite/recipe.json \
	recipes/views-by-category-rewrite/report.py \
	recipes/views-by-category/recipe.json \
	recipes/views-by-category/report.py \
	recipes/views-by-category/videos.sql

nobase_dist_pkgdata_DATA += \
	recipes/schemas/candidate.schema.json \
	recipes/schemas/recipe.schema.json \
	recipes/schemas/reply.schema.json \
	recipes/schemas/run.schema.json
