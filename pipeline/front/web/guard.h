/* Who may use the pages, and what a browser may do with them. */
#pragma once

#include "front/web/http.h"

enum {
    GUARD_SHORTEST_TOKEN = 16
};

/* A new secret for the address. */
char *guard_new_token(void);

/* Whether `token` is long enough, and fit for an address and a cookie as it is. */
gboolean guard_is_token(const char *token);

/* Sets the headers that protect every response, then checks Host, Origin and, unless it is NULL, the token.
 * Returns NULL to admit the request, else what to tell its sender, with the status set. */
const char *guard_admit(Exchange *exchange, const char *token);

/* Makes the response a report's: an origin of its own, which can load nothing. */
void guard_sandbox(Exchange *exchange);
