#include "core/guards/hold.h"

#include "core/base/code.h"
#include "core/spool/jobdir.h"

json_t *hold_reasons(const char *job_dir)
{
    g_autofree char *path = jobdir_notes_path(job_dir, HOLD_STAGE);
    json_auto_t *notes = json_read(path, NULL);
    json_t *reasons = json_array(), *finding;
    size_t i;
    json_array_foreach (json_object_get(notes, "findings"), i, finding) {
        Code code = code_named(json_text(finding, "kind"));
        if (!code_holds_run(code))
            continue;
        json_t *reason = code_note(code, AS_REASON, json_text(finding, "message"));
        json_copy_keys(reason, finding, (const char *[]){"hint", "guard", "rows", NULL});
        json_array_append_new(reasons, reason);
    }
    return reasons;
}

void hold_complete_finding(json_t *finding, const json_t *reply)
{
    size_t i;
    json_t *whole;
    json_array_foreach (json_object_get(reply, "findings"), i, whole)
        if (json_equal(json_object_get(whole, "guard"), json_object_get(finding, "guard")))
            json_copy_keys(finding, whole, (const char *[]){"rows", "hint", NULL});
}
