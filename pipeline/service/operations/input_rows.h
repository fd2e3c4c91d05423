/* Assay writes Parquet but has no reader of it, so the runtime's pyarrow reads an input, in the sandbox. */
#pragma once

#include "core/spool/settings.h"

/* An array with an object for each row. */
json_t *input_rows_read(const Settings *settings, const char *path, GError **error);
