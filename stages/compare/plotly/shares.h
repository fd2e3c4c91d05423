/* The percentages that Plotly works out and prints on a funnel, a funnel area or a tree. */
#pragma once

#include "stages/compare/plotly/trace.h"

typedef struct {
    const char *flag;  /* that asks for it in `textinfo` */
    const char *field; /* and in `texttemplate` */
    double whole;      /* that it is a share of */
} Share;

/* Adds those that the trace prints to a draft that has its value. The other report need not print any. */
void shares_add(Trace *trace, Draft *draft, const Share *shares, size_t count);
