/* The difference between two texts, line by line. */
#pragma once

/* The hunks of a unified diff: lines that start with "@@", " ", "-" or "+". Line endings are no difference.
 */
char *hunks_between(const char *before, const char *after);
