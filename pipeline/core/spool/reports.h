/* Reports in history. A page that carries plotly.js is kept without it, since that is nearly all of its size:
 *
 *   trials/T/outputs/NAME.html    the page, whose script tag now loads the link
 *   trials/T/plotly-TAG-SHA.js    the link, to libraries/SHA.js; TAG stands for NAME.html
 *   libraries/SHA.js              one copy for the whole spool, named by its SHA-256
 *
 * The page still opens where it lies, and putting the library back gives exactly the bytes that the script
 * wrote. */
#pragma once

#include "core/spool/spool.h"

#define REPORTS_LINK_PREFIX "plotly-"

/* Takes the library out of every report of a job whose checks are over, and syncs the result. It is safe to
 * repeat. The links are relative, and work only once the job has been moved into history. */
gboolean reports_share_library(const Spool *spool, const char *job_dir, GError **error);

/* The report at `path` as its script wrote it, whether or not its library was taken out. */
GString *reports_read_whole(const Spool *spool, const char *path, GError **error);

/* Copies the reports in the folder `from` to the folder `to`, with their libraries put back, and syncs them.
 * With `may_link`, a report that needs no library put back is hard-linked instead. */
gboolean reports_copy(const Spool *spool, const char *from, const char *to, gboolean may_link,
                      GError **error);

/* {filename: SHA-256} of the reports in a folder, as their script wrote them. */
json_t *reports_digests(const Spool *spool, const char *folder, GError **error);

/* The SHA-256 of the library that `path` links to, or NULL when it is no such link. */
char *reports_linked_library(const char *path);

/* The path of the shared library that has this SHA-256. A NULL `digest` gives the folder. */
char *reports_library_path(const Spool *spool, const char *digest);
