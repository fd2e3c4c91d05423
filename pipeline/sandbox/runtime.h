/* The Python runtime that scripts run in. */
#pragma once

#include "core/spool/settings.h"

/* Where `assay setup` builds it: in the build folder, or once installed in the user's data folder. */
char *runtime_home(void);

/* The link in runtime_home() to the runtime in use. */
#define RUNTIME_CURRENT "current"

/* The folder that the link leads to, so that an upgrade does not change it under a running server. */
char *runtime_current(void);

/* ASSAY_PYTHON, else the setting, else NULL. */
char *runtime_named_python(const Settings *settings);

/* The named interpreter, else the one in runtime_current(). It may not exist. */
char *runtime_python(const Settings *settings);

/* Asks an interpreter about itself; python/describe.py lists the keys. One that is missing, or lacks a
 * library, is an ASSAY_ERROR with OUTCOME_FAULT that gives the cure. */
json_t *runtime_describe(const char *python, GError **error);

/* "PATH (python 3.12.1, pandas 2.2.3, ...)", from runtime_describe(). */
char *runtime_summary(const json_t *runtime);

/* runtime_stamps() records the inode, size and time of each file that an upgrade would replace.
 * runtime_changed() says whether any of those has changed since, and is FALSE for NULL. */
json_t *runtime_stamps(const json_t *runtime);
gboolean runtime_changed(json_t *stamps);

/* The path of one of the files in python/. */
char *runtime_source(const char *name);
