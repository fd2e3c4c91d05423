/* Who may use the pages, and what a browser may do with them. */
#pragma once

#include "front/web/http.h"

#define GUARD_LOGIN "/login"

enum {
    GUARD_SHORTEST_TOKEN = 16
};

/* A new secret for the address. */
char *guard_new_token(void);

/* Whether `token` is long enough, and fit for an address as it is. */
gboolean guard_is_token(const char *token);

/* Sets the headers that protect every response, then checks Host, Origin and, unless it is NULL, the token.
 * Returns what to tell a sender who is refused, with the status set, else NULL. A browser that brings the
 * token in the address is redirected to GUARD_LOGIN. */
const char *guard_admit(Exchange *exchange, const char *token);

/* Sends a browser on from GUARD_LOGIN to the page that it first asked for. */
void guard_finish_login(Exchange *exchange);

/* Sets the headers for a report, which give it an origin of its own and forbid it to load anything. */
void guard_sandbox(Exchange *exchange);
