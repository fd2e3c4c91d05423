#include "service/optimize/optimize.h"

#include "core/base/interrupt.h"
#include "core/base/process.h"
#include "core/spool/store.h"
#include "service/client/client.h"
#include "service/optimize/answer.h"
#include "service/optimize/brief.h"

typedef struct {
    const Spool *spool;
    const json_t *brief;
    const char *command;
    json_t *attempts;
} Loop;

static json_t *ask_agent(const Loop *loop, const char *text, GError **error)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    if (!process_run_shell(loop->command, text, loop->spool->settings->agent.seconds, printed, error))
        return NULL;
    json_t *candidate = answer_find_recipe(printed, error);
    if (candidate)
        answer_make_candidate(candidate, loop->brief);
    return candidate;
}

static json_t *try_once(const Loop *loop, GError **error)
{
    g_autofree char *text = brief_text_after(loop->brief, loop->attempts, error);
    if (!text)
        return NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) candidate = ask_agent(loop, text, &problem);
    g_autoptr(json_t) reply = candidate ? client_ask(loop->spool, candidate, error) : NULL;
    if (candidate && !reply)
        return NULL;

    g_autofree char *verdict = reply ? client_reply_text(loop->spool, reply)
                                     : g_strdup_printf("NOT SAVED: no candidate came: %s", problem->message);
    json_object_del(candidate, "conversation");
    json_t *attempt = json_pack("{sI sO* sO*}", "number", (json_int_t)json_array_size(loop->attempts) + 1,
                                "candidate", candidate, "reply", reply);
    json_put_text(attempt, "text", g_strchomp(verdict));
    return attempt;
}

/* Why the loop ends after this attempt; NULL to go on. */
static const char *reason_to_stop(const Loop *loop, const char *status)
{
    const json_t *analysis = json_object_get(loop->brief, "analysis");
    if (g_str_equal(status, "saved"))
        return "The rewrite passed every check, and is the current version.";
    if (interrupt_happened())
        return "Nothing was saved: the loop was interrupted.";
    if (g_str_equal(status, "error"))
        return "Nothing was saved: the checks could not be made, through no fault of the candidate.";
    if (store_current_version(loop->spool, json_text(analysis, "id")) != json_count(analysis, "version"))
        return "Nothing was saved: the analysis got a new version meanwhile, so the brief is out of date.";
    if ((gint64)json_array_size(loop->attempts) >= loop->spool->settings->agent.tries)
        return "Nothing was saved: no candidate passed, and the tries are spent.";
    return NULL;
}

json_t *optimize_loop(const Spool *spool, const json_t *brief, const char *command, OptimizeTried tried,
                      gpointer data, GError **error)
{
    g_autoptr(json_t) attempts = json_array();
    Loop loop = {spool, brief, command, attempts};
    for (;;) {
        json_t *attempt = try_once(&loop, error);
        if (!attempt)
            return NULL;
        json_array_append_new(attempts, attempt);
        tried(attempt, data);
        const char *status = json_text_or(json_object_get(attempt, "reply"), "status", "rejected");
        const char *message = reason_to_stop(&loop, status);
        if (message)
            return json_pack("{ss ss sO}", "status", status, "message", message, "attempts", attempts);
    }
}
