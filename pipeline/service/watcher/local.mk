assay_SOURCES += \
	pipeline/service/watcher/attempts.c pipeline/service/watcher/attempts.h \
	pipeline/service/watcher/gather.c pipeline/service/watcher/gather.h \
	pipeline/service/watcher/intake.c pipeline/service/watcher/intake.h \
	pipeline/service/watcher/jobs.c pipeline/service/watcher/jobs.h \
	pipeline/service/watcher/launch.c pipeline/service/watcher/launch.h \
	pipeline/service/watcher/notify.c pipeline/service/watcher/notify.h \
	pipeline/service/watcher/passes.c pipeline/service/watcher/passes.h \
	pipeline/service/watcher/pool.c pipeline/service/watcher/pool.h \
	pipeline/service/watcher/queue.c pipeline/service/watcher/queue.h \
	pipeline/service/watcher/runner.c pipeline/service/watcher/runner.h \
	pipeline/service/watcher/stage.c pipeline/service/watcher/stage.h \
	pipeline/service/watcher/watcher.c pipeline/service/watcher/watcher.h \
	pipeline/service/watcher/worker.c pipeline/service/watcher/worker.h
