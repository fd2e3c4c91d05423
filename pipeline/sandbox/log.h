/* What a script prints, in bounded memory: the start and the end are kept, and the middle is counted. */
#pragma once

#include <glib.h>

typedef struct ScriptLog ScriptLog;

ScriptLog *script_log_new(size_t limit);

/* Reads once. Returns FALSE at the end of the pipe. */
gboolean script_log_read(ScriptLog *log, int pipe);
gint64 script_log_total(const ScriptLog *log);

/* Reads what already waits in the pipe, and sets `text` to all that is kept, within the limit. */
void script_log_finish(ScriptLog *log, int pipe, GString *text);

void script_log_free(ScriptLog *log);
