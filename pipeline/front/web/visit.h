/* One admitted request, as a page sees it. */
#pragma once

#include "front/web/site.h"
#include "service/operations/operation.h"

enum {
    VISIT_MAX_PARTS = 3
};

typedef struct {
    const Site *site;
    Exchange *exchange;
    /* What the route's stars matched: plain names, none with a leading dot. */
    const char *parts[VISIT_MAX_PARTS];
    json_t *status; /* from the `status` operation, asked before the page reads anything */
} Visit;

/* Answers the visit, or sets an error: OUTCOME_REJECT is "not found" and OUTCOME_USAGE a bad request. */
typedef gboolean (*Page)(Visit *visit, GError **error);

Call *visit_new_call(const Visit *visit, const char *operation);

/* Runs an operation and returns its result. Its arguments follow as pairs of a name and a text, which may be
 * NULL. */
json_t *visit_call(const Visit *visit, const char *operation, GError **error, ...) G_GNUC_NULL_TERMINATED;

/* Like visit_call(), but takes each argument from the request's field of that name. */
json_t *visit_call_with_fields(const Visit *visit, const char *operation, GError **error);

/* Adds `running` and `optimization` to `data`: those of one analysis, or of any when that is NULL. */
void visit_add_running(const Visit *visit, json_t *data, const char *analysis);

unsigned visit_status_for(const GError *error);

/* Responds with a template, which finds `site` {read_only, pulse, has_agent} in `data`. Returns TRUE. */
gboolean visit_render(Visit *visit, const char *template, json_t *data);

/* Responds with a page that holds only `message`. Needs no spool. */
void visit_refuse(Visit *visit, unsigned status, const char *message);

/* Reads a field as a whole number from 1, leaving `number` alone when the field is lacking. */
gboolean visit_number(const Visit *visit, const char *field, gint64 *number, GError **error);

/* Whether the request is an open page's automatic refresh, which needs only the parts that change. */
gboolean visit_is_refresh(const Visit *visit);
