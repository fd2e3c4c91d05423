/* The Python runtime that scripts run in. */
#pragma once

#include "spool/settings.h"

/* Where `assay setup` builds it: in the build folder, or once installed in the user's data folder. */
char *runtime_home(void);

/* ASSAY_PYTHON, else the setting, else the interpreter in runtime_home(). It may not exist. */
char *runtime_python(const Settings *settings);

/* Asks an interpreter about itself; python/describe.py lists the keys. One that is missing, or lacks a
 * library, is an ASSAY_ERROR with OUTCOME_FAULT that gives the cure. */
json_t *runtime_describe(const char *python, GError **error);

/* Text that changes when the file or folder is replaced, modified or removed. */
char *runtime_stamp(const char *path);

/* The path of one of the files in python/. */
char *runtime_source(const char *name);
