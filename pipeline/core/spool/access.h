/* Who may use a spool. It belongs to one user. The members of one group, the senders, may be allowed to drop
 * requests and read replies, and everyone else is kept out. Only the modes of the spool's folder and its top
 * entries enforce this, so the modes of deeper files do not matter. */
#pragma once

#include <sys/types.h>

#include "core/spool/spool.h"

/* If the process runs as root, switches it for good to the user who owns `path`, so that it leaves no file
 * which that user cannot change. For any other user this does nothing. */
gboolean access_become_owner(const char *path, GError **error);

/* The user who started this process, even after access_become_owner(). */
uid_t access_caller(void);

/* Makes the spool's missing folders and sets their modes. A group that access_admit_group() has let in keeps
 * its access. */
gboolean access_lay_out(const Spool *spool, GError **error);

/* For `assay init --group`. `group` is a name or a number, and the spool's owner must be a member. */
gboolean access_admit_group(const Spool *spool, const char *group, GError **error);
