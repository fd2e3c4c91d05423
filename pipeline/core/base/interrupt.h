/* Lets Ctrl-C leave marks, which are empty files, instead of ending the process. These functions do nothing
 * until interrupt_enable() is called, and are then not safe in threads. */
#pragma once

#include <glib.h>

void interrupt_enable(void);

/* Adds a mark to those that Ctrl-C makes. A second Ctrl-C ends the process at once. */
void interrupt_add_mark(const char *path);

/* Gives Ctrl-C its usual meaning again. The marks stay unless they have been `answered`. */
void interrupt_end(gboolean answered);

gboolean interrupt_happened(void);
