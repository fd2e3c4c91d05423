/* The routes of `assay serve`. docs/web.md lists them. */
#pragma once

#include "core/template/template.h"
#include "front/web/http.h"

/* What every request shares, and none changes. */
typedef struct {
    const char *spool_root, *token;
    gboolean read_only;
    const Templates *templates;
} Site;

/* An HttpHandler, whose data is the Site. */
void site_handle(Exchange *exchange, gpointer site);
