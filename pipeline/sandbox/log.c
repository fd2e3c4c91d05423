#include "sandbox/log.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "core/base/text.h"

enum {
    PIPE_BYTES = 65536, /* a script cannot enlarge its pipe */
    NOTICE_BYTES = 100
};

struct ScriptLog {
    GString *kept;
    size_t limit;
    gint64 total;
};

ScriptLog *script_log_new(size_t limit)
{
    ScriptLog *log = g_new0(ScriptLog, 1);
    log->kept = g_string_new(NULL);
    log->limit = limit;
    return log;
}

static void cut_middle(ScriptLog *log, size_t size)
{
    g_string_erase(log->kept, (gssize)(log->limit / 2), (gssize)(log->kept->len - size));
}

gboolean script_log_read(ScriptLog *log, int pipe)
{
    char chunk[PIPE_BYTES];
    ssize_t size = TEMP_FAILURE_RETRY(read(pipe, chunk, sizeof chunk));
    if (size <= 0)
        return FALSE;
    log->total += size;
    g_string_append_len(log->kept, chunk, size);
    if (log->kept->len > 2 * log->limit)
        cut_middle(log, log->limit);
    return TRUE;
}

gint64 script_log_total(const ScriptLog *log)
{
    return log->total;
}

void script_log_finish(ScriptLog *log, int pipe, GString *text)
{
    if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, 0) == 1)
        script_log_read(log, pipe);
    if ((size_t)log->total > log->limit) {
        cut_middle(log, log->limit - NOTICE_BYTES);
        g_autofree char *count = text_count(log->total - (gint64)log->kept->len);
        g_autofree char *notice =
            g_strdup_printf("\n[%s bytes are left out here: see sandbox.log_kb]\n", count);
        g_string_insert(log->kept, (gssize)(log->limit / 2), notice);
    }
    g_string_append_len(g_string_truncate(text, 0), log->kept->str, (gssize)log->kept->len);
}

void script_log_free(ScriptLog *log)
{
    g_string_free(log->kept, TRUE);
    g_free(log);
}
