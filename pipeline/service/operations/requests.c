/* Operations that send a request: submit, save, run, revert and optimize, and the brief for the last. */
#include <stdio.h>
#include <string.h>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/request/recipe.h"
#include "core/spool/cancel.h"
#include "core/spool/incoming.h"
#include "core/spool/store.h"
#include "service/client/folder.h"
#include "service/nightly/nightly.h"
#include "service/nightly/report.h"
#include "service/operations/background.h"
#include "service/operations/functions.h"
#include "service/optimize/brief.h"
#include "service/optimize/optimize.h"

typedef struct {
    Call *call;
    const Ticket *ticket;
    gboolean has_asked_to_cancel;
} Waiting;

static void on_progress(const char *text, gpointer data)
{
    Waiting *waiting = data;
    Call *call = waiting->call;
    call->on_progress(call, text);
    if (call->cancelled && g_atomic_int_get(call->cancelled) && !waiting->has_asked_to_cancel)
        waiting->has_asked_to_cancel =
            cancel_ask(call->spool, waiting->ticket->kind, waiting->ticket->name, NULL);
}

/* A cancelled call still waits for its reply, so that the job is seen through to a recorded outcome. */
static json_t *await_reply(Call *call, const Ticket *ticket, GError **error)
{
    Waiting waiting = {call, ticket, FALSE};
    json_t *reply =
        client_follow(call->spool, ticket, call->on_progress ? on_progress : NULL, &waiting, error);
    /* Remove our request to cancel. If the job ended just before that request was made, nothing else
     * would. */
    if (reply && waiting.has_asked_to_cancel) {
        json_auto_t *envelope = json_pack("{ss ss ss}", "kind", request_kind_name(ticket->kind), "job",
                                          json_text(reply, "job"), "name", ticket->name);
        cancel_forget(call->spool, envelope);
    }
    return reply;
}

/* Returns the reply. A page does not wait for that, and gets {request: its filename} instead. */
static json_t *send_bytes(Call *call, RequestKind kind, const char *name, const char *bytes, size_t size,
                          GError **error)
{
    g_autoptr(Ticket) ticket = client_send(call->spool, kind, name, bytes, size, error);
    if (ticket && call->door == DOOR_PAGES) {
        json_t *sent = json_pack("{ss}", "request", ticket->name);
        background_await(call->spool, g_steal_pointer(&ticket));
        return sent;
    }
    json_t *reply = ticket ? await_reply(call, ticket, error) : NULL;
    if (reply) {
        call->text = client_reply_text(call->spool, reply);
        call->outcome = client_reply_outcome(reply);
    }
    return reply;
}

static json_t *send_json(Call *call, RequestKind kind, const char *name, json_t *request, GError **error)
{
    json_put_text(request, "author", call_text(call, "author"));
    json_put_text(request, "reason", call_text(call, "reason"));
    g_autofree char *text = json_pretty(request);
    return send_bytes(call, kind, name, text, strlen(text), error);
}

json_t *op_submit(Call *call, GError **error)
{
    g_autoptr(GString) text = folder_read_request(call_text(call, "file"),
                                                  megabytes(call->spool->settings->limits.request_mb), error);
    if (!text)
        return NULL;
    /* What does not parse is sent all the same: the reply says what is wrong with it. */
    json_auto_t *request = request_parse(text->str, text->len, NULL);
    RequestKind kind = request_kind_of(request);
    gboolean adds_keys = call_flag(call, "dry_run") || call_text(call, "replaces");
    if (adds_keys && kind == REQUEST_RUN)
        return refuse(error, OUTCOME_USAGE,
                      "--dry-run and --replaces are for recipes and candidates; this is a run");
    if (!(adds_keys || call_text(call, "author") || call_text(call, "reason")) || !json_is_object(request))
        return send_bytes(call, kind, NULL, text->str, text->len, error);
    json_put(request, "dry_run", call_flag(call, "dry_run") ? json_true() : NULL);
    json_put_text(request, "replaces", call_text(call, "replaces"));
    return send_json(call, kind, NULL, request, error);
}

json_t *op_save(Call *call, GError **error)
{
    gboolean is_candidate = request_kind_of(call->request) == REQUEST_CANDIDATE;
    return send_json(call, is_candidate ? REQUEST_CANDIDATE : REQUEST_RECIPE, NULL, call->request, error);
}

static json_t *run_all(Call *call, GError **error)
{
    if (call_text(call, "analysis") || json_object_get(call->arguments, "table") ||
        call_text(call, "dataset") || json_object_get(call->arguments, "set") ||
        call_number(call, "version", 0))
        return refuse(error, OUTCOME_USAGE,
                      "--all runs the current version of every analysis on its own tables and datasets, so "
                      "it takes no ID, --table, --dataset, --set or --version");
    if (call_text(call, "author") || call_text(call, "reason"))
        return refuse(error, OUTCOME_USAGE, "--author and --reason go with one run, not with --all");
    NightlyOptions options = {.workers = (int)call_number(call, "jobs", 0),
                              .slurm = call_flag(call, "slurm")};
    json_t *report = nightly_run(call->spool, &options, error);
    if (!report)
        return NULL;
    g_autofree char *text = report_text(call->spool, report);
    call_say(call, "%s", text);
    call->outcome = report_all_ran(report) ? OUTCOME_OK : OUTCOME_REJECT;
    return report;
}

json_t *op_run(Call *call, GError **error)
{
    if (call->request)
        return send_json(call, REQUEST_RUN, NULL, call->request, error);
    if (call_flag(call, "all"))
        return run_all(call, error);
    if (call_flag(call, "slurm") || call_number(call, "jobs", 0))
        return refuse(error, OUTCOME_USAGE, "--slurm and --jobs go with --all");
    if (!call_text(call, "analysis"))
        return refuse(error, OUTCOME_USAGE, "name an analysis (`assay list` shows them), or give --all");
    json_auto_t *request = json_object();
    json_put_text(request, "analysis", call_text(call, "analysis"));
    json_put(request, "version", json_object_get(call->arguments, "version"));
    json_put(request, "tables", json_object_get(call->arguments, "table"));
    json_put_text(request, "dataset", call_text(call, "dataset"));
    json_put(request, "parameters", json_object_get(call->arguments, "set"));
    return send_json(call, REQUEST_RUN, NULL, request, error);
}

json_t *op_revert(Call *call, GError **error)
{
    const char *id = call_text(call, "analysis");
    int version = (int)call_number(call, "version", 0), current = store_current_version(call->spool, id);
    json_auto_t *stored = store_read_version(call->spool, id, version, error);
    if (!stored)
        return NULL;
    if (version == current)
        return refuse(error, OUTCOME_REJECT, "version %d is already the current version of %s", version, id);

    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    json_auto_t *edit = json_pack("{ss si}", "replaces", id, "base_version", current);
    /* What the old version lacks must not be inherited from the current one. */
    json_object_update_new(edit, json_pack("{ss s{} s[]}", "timezone", "UTC", "parameters", "checks"));
    json_object_update_new(edit, recipe_to_json(recipe));
    /* The current version's tables may be too large for the old recipe. */
    json_put(edit, "tables", json_object_get(stored, "tables"));
    json_object_set_new(edit, "changes_results", json_sprintf("a revert to version %d", version));
    json_put(edit, "dry_run", call_flag(call, "dry_run") ? json_true() : NULL);
    /* The request's filename is what shows a reader of the ledger that this edit was a revert. */
    g_autofree char *unique = spool_new_job_id();
    g_autofree char *name = g_strdup_printf(INCOMING_OWN_PREFIX "revert-to-v%d-%s.json", version, unique);
    return send_json(call, REQUEST_RECIPE, name, edit, error);
}

json_t *op_find_request(Call *call, GError **error)
{
    char *name = (char *)call_text(call, "name");
    for (RequestKind kind = 0; kind < REQUEST_KINDS; kind++) {
        g_autofree char *running = client_find_job(call->spool, &(Ticket){kind, name});
        json_auto_t *reply = running ? NULL : client_reply(call->spool, &(Ticket){kind, name});
        const char *job = running ? running : json_text(reply, "job");
        if (job && spool_is_job_id(job))
            return json_pack("{ss}", "job", job);
    }
    /* On its way from incoming/ to work/ a request is briefly in neither, so any name that Assay could have
     * given counts as still queued. */
    if (g_str_has_prefix(name, INCOMING_OWN_PREFIX) && incoming_is_request_name(name))
        return json_object();
    return refuse(error, OUTCOME_REJECT, "there is no request named %s", name);
}

static json_t *asked_brief(Call *call, GError **error)
{
    json_t *brief = brief_new(call->spool, call_text(call, "analysis"), call_text(call, "finding"), error);
    if (brief)
        call_say(call, "%s", json_text(brief, "text"));
    return brief;
}

json_t *op_brief(Call *call, GError **error)
{
    json_t *brief = asked_brief(call, error);
    /* The text and the candidate already hold these. */
    json_object_del(brief, "recipe");
    json_object_del(brief, "rules");
    json_object_del(brief, "tables");
    return brief;
}

static void print_attempt(json_t *attempt, gpointer call)
{
    if (((Call *)call)->format == FORMAT_TEXT) {
        g_autofree char *text = text_printable(json_text(attempt, "text"));
        progress_clear();
        printf("Try %d:\n%s\n\n", (int)json_count(attempt, "number"), text);
        fflush(stdout);
    }
    progress_show("Waiting for the agent's next candidate");
}

json_t *op_optimize(Call *call, GError **error)
{
    const char *command = json_text_or(call->arguments, "agent", call->spool->settings->agent.command);
    if (!*command && call->door == DOOR_PAGES)
        return refuse(error, OUTCOME_USAGE, "no agent is set: give [agent] a command in assay.conf");
    json_auto_t *brief = asked_brief(call, error);
    if (!brief || !*command || call_flag(call, "brief"))
        return json_incref(brief);
    if (call->door == DOOR_PAGES) {
        background_optimize(call->spool, brief);
        return json_object();
    }
    progress_show("Waiting for the agent's candidate");
    json_t *result = optimize_loop(call->spool, brief, command, print_attempt, call, error);
    const json_t *attempts = json_object_get(result, "attempts");
    const json_t *reply = json_object_get(json_array_get(attempts, json_array_size(attempts) - 1), "reply");
    call_say(call, "%s\n", json_text_or(result, "message", ""));
    call->outcome = reply ? client_reply_outcome(reply) : OUTCOME_REJECT;
    return result;
}
