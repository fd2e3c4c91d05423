assay_SOURCES += \
	pipeline/front/web/guard.c pipeline/front/web/guard.h \
	pipeline/front/web/http.c pipeline/front/web/http.h \
	pipeline/front/web/pages/actions.c \
	pipeline/front/web/pages/analyses.c \
	pipeline/front/web/pages/analysis.c \
	pipeline/front/web/pages/files.c \
	pipeline/front/web/pages/grid.c \
	pipeline/front/web/pages/history.c \
	pipeline/front/web/pages/job.c \
	pipeline/front/web/pages/pages.h \
	pipeline/front/web/pages/operation.c \
	pipeline/front/web/pages/rows.c \
	pipeline/front/web/pages/version.c \
	pipeline/front/web/site.c pipeline/front/web/site.h \
	pipeline/front/web/visit.c pipeline/front/web/visit.h

nobase_dist_pkgdata_DATA += \
	pipeline/front/web/assets/assay.css \
	pipeline/front/web/assets/assay.js \
	pipeline/front/web/assets/icon.svg \
	pipeline/front/web/templates/analyses.html \
	pipeline/front/web/templates/analysis.html \
	pipeline/front/web/templates/assumptions.html \
	pipeline/front/web/templates/bottom.html \
	pipeline/front/web/templates/brief.html \
	pipeline/front/web/templates/choice.html \
	pipeline/front/web/templates/cost.html \
	pipeline/front/web/templates/measured.html \
	pipeline/front/web/templates/datasets.html \
	pipeline/front/web/templates/entry.html \
	pipeline/front/web/templates/finding.html \
	pipeline/front/web/templates/frame.html \
	pipeline/front/web/templates/grid.html \
	pipeline/front/web/templates/head.html \
	pipeline/front/web/templates/history.html \
	pipeline/front/web/templates/job.html \
	pipeline/front/web/templates/note.html \
	pipeline/front/web/templates/operation.html \
	pipeline/front/web/templates/optimization.html \
	pipeline/front/web/templates/parameters.html \
	pipeline/front/web/templates/picker.html \
	pipeline/front/web/templates/record.html \
	pipeline/front/web/templates/refusal.html \
	pipeline/front/web/templates/remark.html \
	pipeline/front/web/templates/report.html \
	pipeline/front/web/templates/request.html \
	pipeline/front/web/templates/rows.html \
	pipeline/front/web/templates/running.html \
	pipeline/front/web/templates/top.html \
	pipeline/front/web/templates/trend.html \
	pipeline/front/web/templates/trials.html \
	pipeline/front/web/templates/version.html
