/* The programs that fill a runtime's folder: micromamba or conda, or venv and pip. */
#pragma once

#include <glib.h>

typedef struct {
    const char *module;      /* what Python imports */
    const char *pip, *conda; /* what each installer is asked for */
} Package;

/* Each list ends with an empty member. */
extern const Package SCRIPT_PACKAGES[], DEV_PACKAGES[];

/* Returns "micromamba" or "conda" if one is on PATH, else NULL. A NULL `conda` below means venv and pip. */
const char *installer_find_conda(void);

/* Makes a runtime in `folder`, which must not exist. What the installer prints goes to the file `log`. */
gboolean installer_create(const char *conda, const char *folder, gboolean dev, const char *log,
                          GError **error);
