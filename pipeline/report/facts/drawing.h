/* Whether a page's charts can be drawn: each needs its library, in time and in a version that reads its data.
 */
#pragma once

#include "report/document/document.h"

typedef enum {
    DRAWING_POSSIBLE,
    DRAWING_LACKS_PLOTLY,
    DRAWING_PLOTLY_TOO_LATE, /* it is loaded only after a figure has called it */
    DRAWING_PLOTLY_TOO_OLD,  /* for a figure's typed arrays */
    DRAWING_LACKS_VEGA,
} Drawing;

#define FIRST_TYPED_ARRAY_VERSION "2.28"

/* The first fault on the page. */
Drawing drawing_check(const Document *document);
