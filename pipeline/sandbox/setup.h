/* Building the runtime. Each one is made in a new folder of runtime_home() and becomes the current one by a
 * rename, so a build that fails or is interrupted leaves the old one as it was. */
#pragma once

#include "core/base/json.h"

typedef struct {
    gboolean dev;     /* with what the tests and CI need */
    gboolean upgrade; /* build anew even if there is one that works and has every library */
} SetupOptions;

/* Makes the current runtime what `options` ask for, and returns runtime_describe() of it. It says what it is
 * doing on standard error, and waits for any other build. */
json_t *setup_build(SetupOptions options, GError **error);

/* For the user's own interpreter: checks that it meets `options`, and returns runtime_describe() of it. It
 * changes nothing. */
json_t *setup_check(const char *python, SetupOptions options, GError **error);
