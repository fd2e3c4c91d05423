#include "core/job/reasons.h"

#include <string.h>

#include "core/base/text.h"
#include "core/spool/jobdir.h"

void reasons_append_note(GString *text, const char *lead, const char *stage, const json_t *note)
{
    g_autofree char *message = text_printable(json_text_or(note, "message", ""));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(message), "\n", -1);
    g_string_append_printf(text, "%s: %s (%s%s%s)\n", lead, lines[0] ? lines[0] : "", stage ? stage : "",
                           stage ? ": " : "", json_text_or(note, "code", json_text_or(note, "kind", "")));
    for (guint i = 1; lines[0] && lines[i]; i++)
        g_string_append_printf(text, "  %s\n", lines[i]);
    if (json_text(note, "hint")) {
        g_autofree char *hint = text_printable(json_text(note, "hint"));
        g_string_append_printf(text, "hint: %s\n", hint);
    }
}

char *reasons_text(RequestKind kind, const char *stage, const json_t *reasons)
{
    GString *text = g_string_new(NULL);
    size_t i;
    json_t *reason;
    json_array_foreach (reasons, i, reason) {
        if (i > 0)
            g_string_append(text, "\n");
        reasons_append_note(text, kind == REQUEST_RUN ? "NOT RUN" : "NOT SAVED", stage, reason);
    }
    return g_string_free(text, FALSE);
}

gboolean reasons_publish(const char *job_dir, RequestKind kind, const char *stage, const json_t *reasons,
                         GError **error)
{
    g_autofree char *text = reasons_text(kind, stage, reasons);
    g_autofree char *text_path = g_build_filename(job_dir, JOB_REASONS_TEXT, NULL);
    g_autofree char *json_path = g_build_filename(job_dir, JOB_REASONS, NULL);
    return file_publish(text_path, text, strlen(text), PUBLISH_PLAIN, error) &&
           json_publish(json_path, reasons, PUBLISH_PLAIN, error);
}
