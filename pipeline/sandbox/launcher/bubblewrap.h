/* The command line that puts the server in namespaces, where it sees the runtime and nothing else. */
#pragma once

#include "core/base/json.h"

/* Where the server finds its own files. */
#define SERVER_HOME "/assay"

/* What any program needs of the host, beside its runtime. Some may not exist. */
extern const char *const SYSTEM_PATHS[];

/* Starts a command line, with the namespaces and SYSTEM_PATHS. */
GStrvBuilder *bubblewrap_begin(const char *program);

/* Copies a file into SERVER_HOME. */
void bubblewrap_copy(GStrvBuilder *command, const char *path);

/* Makes the runtime's files, as runtime_describe() lists them, visible in the sandbox. */
void bubblewrap_show_runtime(GStrvBuilder *command, const json_t *runtime);

/* Ends the options: the program to run comes next. */
void bubblewrap_seal(GStrvBuilder *command);
