/* Who may use a spool. It belongs to one user, and is closed to all others but the members of one group, who
 * may drop requests and read replies. The modes of the spool's folder and of its top entries decide that, so
 * those of the files further down do not matter. */
#pragma once

#include <sys/types.h>

#include "core/spool/spool.h"

/* Root becomes the owner of `path` for the rest of the process, so that it leaves no file which the owner
 * cannot change. For any other user this does nothing. */
gboolean access_become_owner(const char *path, GError **error);

/* The user who started this process, whoever it has become since. */
uid_t access_caller(void);

/* Makes the spool's missing folders and sets their modes. Senders whom access_admit_group() let in stay. */
gboolean access_lay_out(const Spool *spool, GError **error);

/* For `assay init --group`. `group` is a name or a number, and the spool's owner must be a member. */
gboolean access_admit_group(const Spool *spool, const char *group, GError **error);
