/* Where Assay's own files are, whether it is installed or runs from a build folder. */
#pragma once

#include <glib.h>

const char *install_version(void);

/* The build folder that this program runs from, or NULL when it is installed. */
const char *install_build_dir(void);

/* The path of the `assay` command. */
char *install_command(void);

/* The path of one of pkglibexec_PROGRAMS, such as "assay-lint". */
char *install_program(const char *name);

/* The path of a data file, named by its path in the source tree. */
char *install_data(const char *relative);
