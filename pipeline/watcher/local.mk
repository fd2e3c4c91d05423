assay_SOURCES += \
	pipeline/watcher/attempts.c pipeline/watcher/attempts.h \
	pipeline/watcher/intake.c pipeline/watcher/intake.h \
	pipeline/watcher/launch.c pipeline/watcher/launch.h \
	pipeline/watcher/manifest.c pipeline/watcher/manifest.h \
	pipeline/watcher/notify.c pipeline/watcher/notify.h \
	pipeline/watcher/pool.c pipeline/watcher/pool.h \
	pipeline/watcher/queue.c pipeline/watcher/queue.h \
	pipeline/watcher/runner.c pipeline/watcher/runner.h \
	pipeline/watcher/stage.c pipeline/watcher/stage.h \
	pipeline/watcher/watcher.c pipeline/watcher/watcher.h \
	pipeline/watcher/worker.c pipeline/watcher/worker.h
