/* Operations on history as evidence: verify, replay and gc. */
#include <signal.h>
#include <string.h>

#include "core/base/digest.h"
#include "core/base/progress.h"
#include "core/base/text.h"
#include "service/audit/prune.h"
#include "service/audit/repair.h"
#include "service/audit/replay.h"
#include "service/audit/verify.h"
#include "service/operations/functions.h"

json_t *op_verify(Call *call, GError **error)
{
    const char *given = call_text(call, "head");
    g_autofree char *head = given ? g_strstrip(g_ascii_strdown(text_without_bom(given), -1)) : NULL;
    if (head && (strlen(head) != DIGEST_LENGTH || strspn(head, "0123456789abcdef") != DIGEST_LENGTH))
        return refuse(error, OUTCOME_USAGE,
                      "--head takes the 64 hex digits that `assay verify` printed, not \"%s\"", given);
    json_t *report = (call_flag(call, "repair") ? repair_spool : verify_spool)(call->spool, head, error);
    call->outcome = json_flag(report, "ok") ? OUTCOME_OK : OUTCOME_REJECT;
    return report;
}

json_t *op_replay(Call *call, GError **error)
{
    /* The scratch folder holds a copy of the job's data. Ctrl-C ends the running stage at once, but is held
     * back from this process until the folder has been removed. */
    sigset_t interrupt, before;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &before);
    g_autofree char *scratch = g_dir_make_tmp("assay-replay-XXXXXX", error);
    json_t *report = scratch ? replay_job(call->spool, call_text(call, "job"), scratch, error) : NULL;
    if (call_flag(call, "keep") && json_object_get(report, "replayed"))
        json_put_text(report, "kept", scratch);
    else if (scratch)
        tree_remove(scratch, NULL);
    progress_clear();
    sigprocmask(SIG_SETMASK, &before, NULL);
    call->outcome = json_flag(report, "holds") ? OUTCOME_OK : OUTCOME_REJECT;
    return report;
}

json_t *op_gc(Call *call, GError **error)
{
    gint64 keep_days = call_number(call, "keep_days", call->spool->settings->history.keep_days);
    json_t *report = prune_history(call->spool, keep_days, call_flag(call, "dry_run"), error);
    call->outcome = json_array_size(json_object_get(report, "problems")) > 0 ? OUTCOME_REJECT : OUTCOME_OK;
    return report;
}
