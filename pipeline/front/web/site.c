#include "front/web/site.h"

#include "front/web/guard.h"
#include "front/web/pages/pages.h"

typedef enum {
    ACCESS_PUBLIC, /* Assay's own files, which the page that asks for a token needs too */
    ACCESS_READ,
    ACCESS_ACT, /* drops a request or asks the database: never with --read-only */
} Access;

typedef struct {
    const char *method, *pattern; /* a star stands for one part of the path */
    Access access;
    Page page;
} Route;

static gboolean page_pulse(Visit *visit, G_GNUC_UNUSED GError **error)
{
    http_respond(visit->exchange, "text/plain", g_string_new(json_text(visit->status, "pulse")));
    return TRUE;
}

static gboolean page_login(Visit *visit, G_GNUC_UNUSED GError **error)
{
    guard_finish_login(visit->exchange);
    return TRUE;
}

static const Route ROUTES[] = {
    {"GET", "/", ACCESS_READ, page_analyses},
    {"GET", "/analyses/*", ACCESS_READ, page_analysis},
    {"GET", "/analyses/*/versions/*", ACCESS_READ, page_version},
    {"GET", "/analyses/*/trend", ACCESS_READ, page_trend},
    {"GET", "/analyses/*/brief", ACCESS_ACT, page_brief},
    {"POST", "/analyses/*/run", ACCESS_ACT, page_run},
    {"POST", "/analyses/*/optimize", ACCESS_ACT, page_optimize},
    {"POST", "/analyses/*/revert", ACCESS_ACT, page_revert},
    {"GET", "/requests/*", ACCESS_READ, page_request},
    {"GET", "/grid", ACCESS_READ, page_grid},
    {"GET", "/history", ACCESS_READ, page_history},
    {"GET", "/jobs/*", ACCESS_READ, page_job},
    {"GET", "/jobs/*/files/*", ACCESS_READ, page_job_file},
    {"GET", "/jobs/*/logs/*", ACCESS_READ, page_trial_log},
    {"GET", "/jobs/*/inputs/*/*", ACCESS_READ, page_trial_input},
    {"GET", "/reports/latest/*/*", ACCESS_READ, page_latest_report},
    {"GET", "/reports/*/*/*", ACCESS_READ, page_trial_report},
    {"GET", "/pulse", ACCESS_READ, page_pulse},
    {"GET", GUARD_LOGIN, ACCESS_READ, page_login},
    {"GET", "/assets/*", ACCESS_PUBLIC, page_asset},
};

static gboolean matches(const char *pattern, char **path, Visit *visit)
{
    g_auto(GStrv) wanted = g_strsplit(pattern, "/", -1);
    if (g_strv_length(wanted) != g_strv_length(path))
        return FALSE;
    for (size_t i = 0, stars = 0; path[i]; i++) {
        gboolean is_plain_name = *path[i] && *path[i] != '.';
        if (g_str_equal(wanted[i], "*") && is_plain_name)
            visit->parts[stars++] = path[i];
        else if (!g_str_equal(wanted[i], path[i]))
            return FALSE;
    }
    return TRUE;
}

/* One of ROUTES, or that of an operation which the table gives a page. It has no `page` when there is none.
 */
static Route find_route(char **path, Visit *visit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ROUTES); i++)
        if (matches(ROUTES[i].pattern, path, visit))
            return ROUTES[i];
    const Operation *operation = matches("/*", path, visit) ? operation_named(visit->parts[0]) : NULL;
    if (!operation || !(operation->doors & DOOR_PAGES))
        return (Route){.access = ACCESS_READ};
    return (Route){g_str_equal(visit->exchange->method, "POST") ? "POST" : "GET", "/*",
                   operation->effect == READS_SPOOL ? ACCESS_READ : ACCESS_ACT, page_operation};
}

/* Whether the route's page may answer. If not, the visit has been answered. */
static gboolean admit(Visit *visit, const Route *route)
{
    Exchange *exchange = visit->exchange;
    const char *refusal = guard_admit(exchange, route->access == ACCESS_PUBLIC ? NULL : visit->site->token);
    if (refusal) {
        visit_refuse(visit, exchange->status, refusal);
    } else if (!route->page) {
        visit_refuse(visit, HTTP_NOT_FOUND, "There is no page at this address.");
    } else if (!g_str_equal(exchange->method, route->method)) {
        http_set_header(exchange, "Allow", "%s", route->method);
        visit_refuse(visit, HTTP_WRONG_METHOD, "This address does not take that method.");
    } else if (route->access == ACCESS_ACT && visit->site->read_only) {
        visit_refuse(visit, HTTP_FORBIDDEN,
                     "These pages are read-only: `assay serve --read-only` runs nothing.");
    } else if (exchange->bad_form) {
        visit_refuse(visit, HTTP_BAD_REQUEST, "The body is too large, or is not a URL-encoded form.");
    }
    return exchange->status == HTTP_OK;
}

void site_handle(Exchange *exchange, gpointer site)
{
    Visit visit = {.site = site, .exchange = exchange};
    g_auto(GStrv) path = g_strsplit(exchange->path, "/", -1);
    Route route = find_route(path, &visit);
    if (!admit(&visit, &route) || !route.page)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) status =
        route.access == ACCESS_PUBLIC ? NULL : visit_call(&visit, "status", &error, NULL);
    visit.status = status;
    if (error)
        visit_refuse(&visit, HTTP_FAULT, error->message);
    else if (!route.page(&visit, &error))
        visit_refuse(&visit, visit_status_for(error), error->message);
}
