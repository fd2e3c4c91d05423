/* Runs the launcher's children. They give up root, and they end when the launcher does. */
#pragma once

#include <glib.h>

/* Call it first. From here on SIGTERM, which the owner's death also sends, is seen only by child_run(). */
void child_take_charge(void);

typedef struct {
    const char *const *argv; /* argv[0] is a path */
    const char *const *environment;
    /* What must stay readable after root is given up, even below a private folder. May be NULL. */
    const char *const *needs;
    int err;    /* its standard error; 0 keeps ours */
    int handed; /* a descriptor that we close once it has a copy; 0 is none */
} Child;

/* Runs it to its end, kills and reaps all that it started, and returns its wait status. SIGTERM ends it
 * early, and makes child_interrupted() true. It inherits every descriptor that is not close-on-exec. */
int child_run(const Child *child);
gboolean child_interrupted(void);

/* Gives a folder to the user that children run as. */
void child_give(const char *path);
