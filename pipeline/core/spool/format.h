/* The layout and file formats of the spools that this build writes. A newer one is refused, and
 * upgrade.c deals with an older one. */
#pragma once

enum {
    SPOOL_FORMAT = 2
};
