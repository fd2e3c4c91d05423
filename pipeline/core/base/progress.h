/* One line of progress on standard error, redrawn in place. Silent unless that is a terminal. */
#pragma once

#include <glib.h>

void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Call it before printing anything else. */
void progress_clear(void);
