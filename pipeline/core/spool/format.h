/* The layout and file formats of the spools that this build writes. A newer one is refused. */
#pragma once

enum {
    SPOOL_FORMAT = 1
};
