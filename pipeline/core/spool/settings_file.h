/* The checks of assay.conf's text, and its upgrade. Failures are ASSAY_ERRORs with OUTCOME_USAGE. */
#pragma once

#include "core/spool/settings.h"

/* Refuses a connection string that holds a password, without quoting it. */
gboolean settings_check_conninfo(const char *conninfo, GError **error);

/* Refuses a key that is given twice in one section, of which GKeyFile would silently take the last. */
gboolean settings_check_repeats(const char *text, GError **error);

/* The text of an up-to-date assay.conf, with this release's explanations and defaults, and every value that
 * the file at `path` sets. */
char *settings_refresh(const char *path, GError **error);
