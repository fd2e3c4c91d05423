#include "core/spool/settings_file.h"

#include <string.h>

#include "core/base/outcome.h"

/* Matches a password that is given as a keyword, as a URI's parameter, or before a URI's host. */
#define PASSWORD "(^|[\\s'?&])(ssl)?password\\s*=\\s*(?!''|&)\\S|^postgres(ql)?://[^/@:]*:[^/@]+@"

gboolean settings_check_conninfo(const char *conninfo, GError **error)
{
    g_autofree char *decoded = g_uri_unescape_string(conninfo, "/@:&");
    if (!g_regex_match_simple(PASSWORD, decoded ? decoded : conninfo, G_REGEX_RAW, 0))
        return TRUE;
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                "[database] conninfo holds a password, which senders and every copy of the spool would see. "
                "Put it in ~/.pgpass, a service file or PGPASSWORD");
    return FALSE;
}

gboolean settings_check_repeats(const char *text, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", lower, 0, 0);
    json_auto_t *seen = json_object();
    const char *section = "";
    for (int i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]), *equals = strchr(line, '=');
        if (*line == '[')
            section = line;
        if (*line == '[' || *line == '#' || !equals)
            continue;
        *equals = '\0';
        g_autofree char *name = g_strconcat(section, " ", g_strchomp(line), NULL);
        if (json_object_get(seen, name)) {
            g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                        "%s is given twice, on lines %d and %d: remove one", name,
                        (int)json_count(seen, name), i + 1);
            return FALSE;
        }
        json_object_set_new(seen, name, json_integer(i + 1));
    }
    return TRUE;
}
