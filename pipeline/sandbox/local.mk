libassay_a_SOURCES += \
	pipeline/sandbox/landlock.h \
	pipeline/sandbox/log.c pipeline/sandbox/log.h \
	pipeline/sandbox/protocol.h \
	pipeline/sandbox/runtime.c pipeline/sandbox/runtime.h \
	pipeline/sandbox/sandbox.c pipeline/sandbox/sandbox.h \
	pipeline/sandbox/script.c pipeline/sandbox/script.h \
	pipeline/sandbox/server.c pipeline/sandbox/server.h \
	pipeline/sandbox/variation.c pipeline/sandbox/variation.h

assay_SOURCES += \
	pipeline/sandbox/installer.c pipeline/sandbox/installer.h \
	pipeline/sandbox/setup.c pipeline/sandbox/setup.h

.PHONY: remove-runtime
distclean-local: remove-runtime
remove-runtime:
	rm -rf runtime

pkglibexec_PROGRAMS += assay-sandbox
assay_sandbox_SOURCES = \
	pipeline/sandbox/launcher/bubblewrap.c pipeline/sandbox/launcher/bubblewrap.h \
	pipeline/sandbox/launcher/child.c pipeline/sandbox/launcher/child.h \
	pipeline/sandbox/launcher/main.c

# Python loads this, so it is built without sanitizers and without GLib.
pkglibexec_PROGRAMS += assay-jail.so
assay_jail_so_SOURCES = \
	pipeline/sandbox/jail/clock.c \
	pipeline/sandbox/jail/filter.c \
	pipeline/sandbox/jail/folders.c \
	pipeline/sandbox/jail/heap.c \
	pipeline/sandbox/jail/jail.c pipeline/sandbox/jail/jail.h \
	pipeline/sandbox/jail/landlock.c \
	pipeline/sandbox/jail/pool.c \
	pipeline/sandbox/jail/tiers.c \
	pipeline/core/base/message.c
assay_jail_so_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(SECCOMP_CFLAGS) -fPIC -fvisibility=hidden
assay_jail_so_LDFLAGS = -shared -Wl,-z,now
assay_jail_so_LDADD = $(SECCOMP_LIBS)

nobase_dist_pkgdata_DATA += \
	pipeline/sandbox/python/again.py \
	pipeline/sandbox/python/chance.py \
	pipeline/sandbox/python/check.py \
	pipeline/sandbox/python/cuts.py \
	pipeline/sandbox/python/describe.py \
	pipeline/sandbox/python/execute.py \
	pipeline/sandbox/python/libraries.py \
	pipeline/sandbox/python/literals.py \
	pipeline/sandbox/python/loader.py \
	pipeline/sandbox/python/matplotlibrc \
	pipeline/sandbox/python/pictures.py \
	pipeline/sandbox/python/steering.py \
	pipeline/sandbox/python/variations.py
