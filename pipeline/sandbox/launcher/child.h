/* Runs the launcher's children. They give up root, and they end when the launcher does. */
#pragma once

#include <glib.h>

/* Call this before the others. It blocks SIGTERM, which then reaches only child_run(). The launcher also gets
 * SIGTERM when the process that started it dies. */
void child_prepare_launcher(void);

typedef struct {
    const char *const *argv; /* argv[0] is a path */
    const char *const *environment;
    /* What must stay readable after root is given up, even below a private folder. May be NULL. */
    const char *const *needs;
    int err;    /* its standard error; 0 keeps ours */
    int handed; /* a descriptor that the launcher closes once the child has its copy; 0 is none */
} Child;

/* Runs the child to its end, kills and reaps all that it started, and returns its wait status. SIGTERM ends
 * the child early, and makes child_interrupted() true. The child inherits every descriptor that is not
 * close-on-exec. */
int child_run(const Child *child);
gboolean child_interrupted(void);

/* Gives a folder to the user that children run as. */
void child_chown(const char *path);
