assay_SOURCES += \
	pipeline/cli/serve.c \
	pipeline/web/guard.c pipeline/web/guard.h \
	pipeline/web/http.c pipeline/web/http.h \
	pipeline/web/offline.c pipeline/web/offline.h \
	pipeline/web/pages/actions.c \
	pipeline/web/pages/analyses.c \
	pipeline/web/pages/analysis.c \
	pipeline/web/pages/files.c \
	pipeline/web/pages/history.c \
	pipeline/web/pages/job.c \
	pipeline/web/pages/pages.h \
	pipeline/web/pages/running.c pipeline/web/pages/running.h \
	pipeline/web/pages/version.c \
	pipeline/web/pulse.c pipeline/web/pulse.h \
	pipeline/web/site.c pipeline/web/site.h \
	pipeline/web/tasks.c pipeline/web/tasks.h \
	pipeline/web/visit.c pipeline/web/visit.h

nobase_dist_pkgdata_DATA += \
	pipeline/web/assets/assay.css \
	pipeline/web/assets/assay.js \
	pipeline/web/assets/icon.svg \
	pipeline/web/templates/analyses.html \
	pipeline/web/templates/analysis.html \
	pipeline/web/templates/bottom.html \
	pipeline/web/templates/brief.html \
	pipeline/web/templates/choice.html \
	pipeline/web/templates/entry.html \
	pipeline/web/templates/finding.html \
	pipeline/web/templates/frame.html \
	pipeline/web/templates/head.html \
	pipeline/web/templates/history.html \
	pipeline/web/templates/job.html \
	pipeline/web/templates/note.html \
	pipeline/web/templates/optimization.html \
	pipeline/web/templates/picker.html \
	pipeline/web/templates/record.html \
	pipeline/web/templates/refusal.html \
	pipeline/web/templates/remark.html \
	pipeline/web/templates/report.html \
	pipeline/web/templates/request.html \
	pipeline/web/templates/running.html \
	pipeline/web/templates/top.html \
	pipeline/web/templates/trials.html \
	pipeline/web/templates/version.html
