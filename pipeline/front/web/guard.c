#include "front/web/guard.h"

#include <errno.h>
#include <nettle/memops.h>
#include <string.h>
#include <sys/random.h>

#include "core/base/digest.h"
#include "core/base/outcome.h"

#define POLICY "Content-Security-Policy"
#define BEARER "Bearer "

char *guard_new_token(void)
{
    guchar noise[32];
    if (getentropy(noise, sizeof noise) != 0)
        die(OUTCOME_FAULT, "cannot make a token: %s", g_strerror(errno));
    char *token = digest_bytes(noise, sizeof noise);
    token[DIGEST_LENGTH / 2] = '\0';
    return token;
}

gboolean guard_is_token(const char *token)
{
    return strlen(token) >= GUARD_SHORTEST_TOKEN &&
           !token[strspn(token, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._~")];
}

/* The time taken tells nothing of the token. */
static gboolean is_the_token(const char *offered, const char *token)
{
    if (!offered)
        return FALSE;
    g_autofree char *theirs = digest_bytes(offered, strlen(offered));
    g_autofree char *ours = digest_bytes(token, strlen(token));
    return memeql_sec(theirs, ours, DIGEST_LENGTH);
}

/* Another name that leads here is a stranger's, whose page could then read ours. */
static gboolean is_our_host(const char *host, int port)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *ours = g_strdup_printf(port == 80 ? "%s" : "%s:%d", names[i], port);
        if (g_ascii_strcasecmp(host, ours) == 0)
            return TRUE;
    }
    return FALSE;
}

/* A browser names the origin of every POST and of every script's request to another origin. */
static gboolean is_from_our_page(const Exchange *exchange, const char *host)
{
    const char *origin = http_header(exchange, "Origin");
    g_autofree char *ours = g_strconcat("http://", host, NULL);
    return !origin || g_ascii_strcasecmp(origin, ours) == 0;
}

static gboolean has_token(Exchange *exchange, const char *token)
{
    /* Cookies know no ports, so each server needs a name of its own. */
    g_autofree char *cookie = g_strdup_printf("assay-%d", exchange->port);
    if (is_the_token(http_field(exchange, "token"), token)) {
        http_set_header(exchange, "Set-Cookie", "%s=%s; Path=/; HttpOnly; SameSite=Strict", cookie, token);
        return TRUE;
    }
    const char *credentials = http_header(exchange, "Authorization");
    if (credentials && g_ascii_strncasecmp(credentials, BEARER, strlen(BEARER)) == 0)
        return is_the_token(credentials + strlen(BEARER), token);
    return is_the_token(http_cookie(exchange, cookie), token);
}

static void protect(Exchange *exchange, const char *host)
{
    /* frame-src also holds when a report navigates its own frame, which can thus only go to a report. */
    http_set_header(exchange, POLICY,
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                    "connect-src 'self'; form-action 'self'; frame-src http://%s/reports/; "
                    "frame-ancestors 'none'; base-uri 'none'",
                    host);
    /* The first address holds the token. With no-referrer, a form's Origin would be "null". */
    http_set_header(exchange, "Referrer-Policy", "strict-origin");
    http_set_header(exchange, "Cross-Origin-Resource-Policy", "same-origin");
    http_set_header(exchange, "X-Content-Type-Options", "nosniff");
    http_set_header(exchange, "X-DNS-Prefetch-Control", "off");
    http_set_header(exchange, "Cache-Control", "no-store");
}

const char *guard_admit(Exchange *exchange, const char *token)
{
    const char *host = http_header(exchange, "Host");
    gboolean our_host = is_our_host(host, exchange->port);
    protect(exchange, our_host ? host : "localhost");
    if (!our_host || !is_from_our_page(exchange, host)) {
        exchange->status = HTTP_FORBIDDEN;
        return our_host ? "Assay takes no request from another site's page."
                        : "Assay answers only as 127.0.0.1 or localhost, on the port that it listens on.";
    }
    if (!token || has_token(exchange, token))
        return NULL;
    exchange->status = HTTP_UNAUTHORIZED;
    http_set_header(exchange, "WWW-Authenticate", "Bearer realm=\"assay\"");
    return "This needs a token. Open the whole address that `assay serve` printed.";
}

void guard_sandbox(Exchange *exchange)
{
    /* Plotly compiles its WebGL traces with eval, and draws images from data: and blob: addresses. */
    http_set_header(exchange, POLICY,
                    "sandbox allow-scripts; default-src 'none'; "
                    "script-src 'unsafe-inline' 'unsafe-eval' blob:; style-src 'unsafe-inline'; "
                    "img-src data: blob:; font-src data:; form-action 'none'; base-uri 'none'; "
                    "frame-ancestors 'self'");
    http_set_header(exchange, "Referrer-Policy", "no-referrer");
}
