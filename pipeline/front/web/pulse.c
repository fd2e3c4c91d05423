#include "front/web/pulse.h"

#include <stdint.h>
#include <sys/stat.h>

#include "core/base/digest.h"
#include "core/spool/work.h"
#include "front/web/tasks.h"

char *pulse_take(const Spool *spool)
{
    g_autoptr(GString) state = g_string_new(NULL);
    g_autoptr(GPtrArray) jobs = work_list(spool, NULL);
    for (guint i = 0; jobs && i < jobs->len; i++) {
        g_autofree char *progress = client_describe_progress(spool, jobs->pdata[i]);
        g_string_append_printf(state, "%s %s\n", (const char *)jobs->pdata[i], progress);
    }
    g_autofree char *ledger = spool_ledger_path(spool);
    struct stat status;
    g_string_append_printf(state, "%jd %u", stat(ledger, &status) == 0 ? (intmax_t)status.st_size : 0,
                           tasks_progress());
    return digest_bytes(state->str, state->len);
}
