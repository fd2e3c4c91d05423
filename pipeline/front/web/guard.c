#include "front/web/guard.h"

#include <errno.h>
#include <nettle/memops.h>
#include <string.h>
#include <sys/random.h>

#include "core/base/digest.h"
#include "core/base/outcome.h"

#define POLICY "Content-Security-Policy"
#define BEARER "Bearer "
#define BASIC "Basic "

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

/* Compares digests in constant time, so that the time taken tells nothing of the token. */
static gboolean is_the_token(const char *offered, const char *token)
{
    if (!offered)
        return FALSE;
    g_autofree char *theirs = digest_bytes(offered, strlen(offered));
    g_autofree char *ours = digest_bytes(token, strlen(token));
    return memeql_sec(theirs, ours, DIGEST_LENGTH);
}

/* Another site could point its own name at 127.0.0.1, and its pages could then read ours. */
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

static gboolean has_credentials(const Exchange *exchange, const char *token)
{
    const char *credentials = http_header(exchange, "Authorization");
    if (credentials && g_ascii_strncasecmp(credentials, BEARER, strlen(BEARER)) == 0)
        return is_the_token(credentials + strlen(BEARER), token);
    if (!credentials || g_ascii_strncasecmp(credentials, BASIC, strlen(BASIC)) != 0)
        return FALSE;
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(credentials + strlen(BASIC), &size);
    g_autofree char *user_and_password = g_strndup((char *)bytes, size);
    const char *colon = user_and_password ? strchr(user_and_password, ':') : NULL;
    return colon && is_the_token(colon + 1, token);
}

static gboolean is_browser_tab(const Exchange *exchange)
{
    return g_strcmp0(http_header(exchange, "Sec-Fetch-Dest"), "document") == 0;
}

/* A browser sends a cookie to every port of a host, but a password only to the port that asked for it. So the
 * token is turned into a password. The tab is redirected to an address that contains it, the server asks for
 * it there, and the browser remembers it. */
static void begin_login(Exchange *exchange, const char *host, const char *token)
{
    g_autofree char *address = http_address_without(exchange, "token");
    g_autofree char *next = g_uri_escape_string(address, NULL, FALSE);
    http_redirect(exchange, "http://assay:%s@%s" GUARD_LOGIN "?next=%s", token, host, next);
}

void guard_finish_login(Exchange *exchange)
{
    const char *next = http_field(exchange, "next");
    g_autofree char *address = g_uri_escape_string(next && *next == '/' ? next : "/", "/?&=%", FALSE);
    /* Redirect to an absolute address, since a relative one would keep the password in the address bar. */
    http_redirect(exchange, "http://%s%s", http_header(exchange, "Host"), address);
}

static void protect(Exchange *exchange, const char *host)
{
    /* frame-src also applies when a report navigates its own frame, so the frame can only go to another
     * report. */
    http_set_header(exchange, POLICY,
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                    "connect-src 'self'; form-action 'self'; frame-src http://%s/reports/; "
                    "frame-ancestors 'none'; base-uri 'none'",
                    host);
    /* The first address holds the token, so a referrer must not include the query. no-referrer would not do,
     * because it makes a form's Origin "null". */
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
    if (token && is_the_token(http_field(exchange, "token"), token)) {
        if (is_browser_tab(exchange) && g_str_equal(exchange->method, "GET"))
            begin_login(exchange, host, token);
        return NULL;
    }
    if (!token || has_credentials(exchange, token))
        return NULL;
    exchange->status = HTTP_UNAUTHORIZED;
    /* Only a tab is asked for the password, so that an old page's refresh opens no dialog. */
    http_set_header(exchange, "WWW-Authenticate", "%s realm=\"assay\"",
                    is_browser_tab(exchange) ? "Basic" : "Bearer");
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
