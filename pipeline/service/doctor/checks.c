#include "service/doctor/checks.h"

static const char *const STATUS_NAMES[] = {
    [CHECK_OK] = "ok", [CHECK_WARNING] = "warning", [CHECK_FAILED] = "failed", [CHECK_SKIPPED] = "skipped"};

void checks_add(json_t *checks, const char *name, CheckStatus status, const char *hint, const char *format,
                ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *check = json_pack("{ss ss}", "name", name, "status", STATUS_NAMES[status]);
    json_put_text(check, "message", g_strchomp(message));
    json_put_text(check, "hint", hint);
    json_array_append_new(checks, check);
}

gboolean checks_passed(const json_t *checks)
{
    size_t i;
    json_t *check;
    json_array_foreach (checks, i, check)
        if (g_str_equal(json_text(check, "status"), STATUS_NAMES[CHECK_FAILED]))
            return FALSE;
    return TRUE;
}
