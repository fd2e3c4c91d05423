/* A number as it is printed in text. Its sign and its unit are not part of it. */
#pragma once

#include <glib.h>

typedef struct {
    const char *text;
    size_t length;
    double value;
    int digits;       /* significant ones */
    int decimals;     /* digits after the point */
    gboolean grouped; /* as in 1,234 */
    gboolean padded;  /* as in 007 */
} Printed;

/* `text` is at a digit. */
Printed printed_read(const char *text, const char *end);
