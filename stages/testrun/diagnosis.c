#include "stages/testrun/diagnosis.h"

#include <errno.h>
#include <string.h>

#include "core/base/process.h"
#include "core/base/text.h"

enum {
    LOG_TAIL_BYTES = 800,
    SUMMARY_CHARACTERS = 300
};

char *describe_log_tail(const Script *script)
{
    const GString *log = script->log;
    /* Python ends a crash report with a long list of modules, which says nothing about the cause. */
    const char *modules = g_strrstr(log->str, "\nExtension modules: ");
    size_t length = modules ? (size_t)(modules - log->str) : log->len, size = MIN(length, LOG_TAIL_BYTES);
    g_autofree char *end = g_utf8_make_valid(log->str + length - size, (gssize)size);
    const char *line_break = size < length ? strchr(g_strchomp(end), '\n') : NULL;
    return *g_strchomp(end) ? g_strconcat("It last printed:\n", line_break ? line_break + 1 : end, NULL)
                            : NULL;
}

static gboolean mentions(const char *text, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (strstr(text, *phrases))
            return TRUE;
    return FALSE;
}

/* Adds a failure if the script met a limit of the sandbox, and otherwise returns NULL. `words` is the
 * exception's text or, after a crash in a C library, the end of the log. */
static Failure *fail_at_limit(Attempt *attempt, const char *words)
{
    const Settings *settings = attempt->job->settings;
    gint64 cause = json_count(attempt->script->report, "errno"), own_mb = attempt->script->memory_mb;
    if (json_flag(attempt->script->report, "out_of_memory") || cause == ENOMEM ||
        mentions(words, (const char *[]){"MemoryError", "bad_alloc", "Memory allocation",
                                         "failed to map segment", NULL}))
        return attempt_fail(attempt, CODE_SCRIPT_MEMORY,
                            g_strdup_printf("ran out of memory: the limit is %" G_GINT64_FORMAT " MB (%s)",
                                            own_mb ? own_mb : settings->sandbox.memory_mb,
                                            own_mb ? "limits.reference_memory_mb" : "sandbox.memory_mb"),
                            g_strdup("Aggregate in SQL, and look for a merge that multiplies rows."));
    if (cause == ENOSPC || cause == EFBIG)
        return attempt_fail(
            attempt, CODE_SCRIPT_DISK,
            g_strdup_printf("wrote too much: the limit is %" G_GINT64_FORMAT
                            " MB (sandbox.disk_mb) and 10,000 files in each of its folders",
                            settings->sandbox.disk_mb),
            g_strdup("Write only the declared outputs, and plot summaries rather than every row."));
    if (mentions(words, (const char *[]){"can't start new thread", "Failed to launch worker thread", NULL}))
        return attempt_fail(attempt, CODE_SCRIPT_THREADS,
                            g_strdup_printf("could not start another thread: the limits are %" G_GINT64_FORMAT
                                            " threads (sandbox.threads) and %" G_GINT64_FORMAT
                                            " MB (sandbox.memory_mb)",
                                            settings->sandbox.threads, settings->sandbox.memory_mb),
                            g_strdup("Use fewer threads."));
    return NULL;
}

static char *list_libraries(const Script *script)
{
    GString *text = g_string_new("A script can install nothing. This runtime has ");
    const char *name;
    json_t *version;
    json_object_foreach (json_object_get(script->about, "runtime"), name, version)
        if (!g_str_equal(name, "python"))
            g_string_append_printf(text, "%s, ", name);
    return g_string_free(g_string_append(text, "and the standard library."), FALSE);
}

static char *hint_for(const Script *script)
{
    const char *error = json_text_or(script->report, "error", "");
    if (mentions(error,
                 (const char *[]){"Function not implemented", "name resolution", "urlopen error", NULL}) ||
        strstr(script->log->str, "/multiprocessing/"))
        return g_strdup(
            "A script can start no process and has no network. All its data comes from its inputs.");
    /* pandas turns a missing optional library into a plain ImportError. */
    if (g_str_has_prefix(error, "ModuleNotFoundError") || g_str_has_prefix(error, "ImportError"))
        return list_libraries(script);
    if (mentions(error,
                 (const char *[]){"FileNotFoundError", "Read-only file system", "PermissionError", NULL}))
        return g_strdup(
            "A script can read its declared inputs in DATA_DIR, and write in OUTPUT_DIR. It sees no "
            "other file.");
    return g_strdup("Mend the script. The trial's script.log, in the job's folder, has all that it printed.");
}

static void diagnose_exception(Attempt *attempt)
{
    const json_t *report = attempt->script->report;
    const char *error = json_text_or(report, "error", "an error"),
               *frames = json_text_or(report, "frames", "");
    Failure *failure = fail_at_limit(attempt, error);
    if (!failure) {
        g_autofree char *first_line = g_strndup(error, strcspn(error, "\n"));
        g_autofree char *brief = text_one_line(first_line, SUMMARY_CHARACTERS);
        failure = attempt_fail(attempt, CODE_SCRIPT_FAILED, g_strconcat("failed: ", brief, NULL),
                               hint_for(attempt->script));
    }
    failure->line = (int)CLAMP(json_count(report, "line"), 0, G_MAXINT);
    failure->detail = *frames ? g_strdup_printf("Traceback (most recent call last):\n%s\n%s", frames, error)
                              : describe_log_tail(attempt->script);
}

static Failure *fail_without_report(Attempt *attempt, const char *log_tail)
{
    const Settings *settings = attempt->job->settings;
    double own_seconds = attempt->script->most_seconds;
    if (attempt->script->ending == SCRIPT_TIMED_OUT)
        return attempt_fail(
            attempt, CODE_SCRIPT_TIMEOUT,
            g_strdup_printf("was stopped at the time limit of %g seconds (%s)",
                            own_seconds ? own_seconds : settings->sandbox.script_seconds,
                            own_seconds ? "limits.reference_seconds" : "sandbox.script_seconds"),
            g_strdup("Look for a loop that never ends, and leave heavy work to SQL. The time of day "
                     "stands still for a script: measure time with time.monotonic()."));
    if (attempt->script->ending == SCRIPT_FLOODED)
        return attempt_fail(
            attempt, CODE_SCRIPT_LOG,
            g_strdup_printf("was stopped for printing more than the limit of %" G_GINT64_FORMAT
                            " MB (sandbox.disk_mb)",
                            settings->sandbox.disk_mb),
            g_strdup("Print less. Results belong in the outputs."));
    Failure *failure = fail_at_limit(attempt, log_tail ? log_tail : "");
    g_autofree char *ending = process_describe(attempt->script->wait_status);
    return failure ? failure
                   : attempt_fail(attempt, CODE_SCRIPT_FAILED, g_strconcat("ended with ", ending, NULL),
                                  hint_for(attempt->script));
}

void diagnose_ending(Attempt *attempt)
{
    if (attempt->script->report) {
        diagnose_exception(attempt);
        return;
    }
    char *log_tail = describe_log_tail(attempt->script);
    fail_without_report(attempt, log_tail)->detail = log_tail;
}
