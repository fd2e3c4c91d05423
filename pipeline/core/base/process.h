/* Child processes that never outlive their parent. */
#pragma once

#include <glib.h>

typedef struct {
    int in, out, err;   /* the child's standard streams; 0 keeps the parent's */
    int keep_fds[2];    /* further descriptors that it inherits under their own numbers; 0 is none */
    char **environment; /* NULL keeps the parent's */
    gboolean own_group; /* a process group of its own, out of reach of the terminal's Ctrl-C */
    int death_signal;   /* the signal that it gets when the calling thread ends; 0 means SIGKILL */
} ProcessOptions;

/* Starts argv[0], looked up on PATH, with no signal blocked. Returns its pid, or -1. */
GPid process_start(const char *const *argv, const ProcessOptions *options, GError **error);

/* Waits for the child and returns its wait status. If it runs longer than `seconds` (0 is no limit), it is
 * killed, along with its process group if it leads one, and `timed_out` (which may be NULL) is set. */
int process_wait(GPid pid, double seconds, gboolean *timed_out);

/* "exit status 3" or "signal 9 (Killed)". */
char *process_describe(int wait_status);

/* Runs a command from the settings with /bin/sh, `input` on its standard input. Its standard output goes to
 * `output`, or to our standard error when that is NULL. Fails, with an ASSAY_ERROR, unless it exits 0 in
 * time. */
gboolean process_run_shell(const char *command, const char *input, double seconds, GString *output,
                           GError **error);
