/* One admitted request, as a page sees it. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"
#include "front/web/site.h"

enum {
    VISIT_MAX_PARTS = 3
};

typedef struct {
    const Site *site;
    Exchange *exchange;
    const Spool *spool; /* opened for this request, so that a change of settings needs no restart */
    const char
        *parts[VISIT_MAX_PARTS]; /* what the route's stars matched: plain names, none with a leading dot */
    const char *pulse;           /* see pulse.h; taken before the page reads anything */
} Visit;

/* Answers the visit, or sets an error: OUTCOME_REJECT is "not found" and OUTCOME_USAGE a bad request. */
typedef gboolean (*Page)(Visit *visit, GError **error);

/* Responds with a template, which finds `site` {read_only, pulse, has_agent} in `data`. Returns TRUE. */
gboolean visit_render(Visit *visit, const char *template, json_t *data);

/* Responds with a page that holds only `message`. Needs no spool. */
void visit_refuse(Visit *visit, unsigned status, const char *message);

/* Reads a field as a whole number from 1, leaving `number` alone when the field is lacking. */
gboolean visit_number(const Visit *visit, const char *field, gint64 *number, GError **error);

/* Whether an open page is asking for its live parts, and so has no use for the rest. */
gboolean visit_is_refresh(const Visit *visit);
