/* One version: its optimization note, how it differs from another, and its recipe. */
#include "front/web/pages/pages.h"

static json_t *diff_lines(const char *hunks)
{
    json_t *lines = json_array();
    g_auto(GStrv) texts = g_strsplit(hunks, "\n", -1);
    for (char **text = texts; *text; text++) {
        const char *kind = **text == '+'   ? "added"
                           : **text == '-' ? "removed"
                           : **text == '@' ? "hunk"
                                           : "same";
        if (**text)
            json_array_append_new(lines, json_pack("{sb so}", kind, TRUE, "text", json_from_text(*text)));
    }
    return lines;
}

static gboolean add_diff(const Visit *visit, json_t *data, int version, GError **error)
{
    gint64 against = version - 1;
    if (!visit_number(visit, "against", &against, error))
        return FALSE;
    if (against == 0)
        return TRUE;
    g_autofree char *from = g_strdup_printf("%d", (int)against);
    g_autoptr(json_t) diff = visit_call(visit, "diff-versions", error, "analysis", visit->parts[0], "from",
                                        from, "to", visit->parts[1], NULL);
    size_t i;
    json_t *change;
    json_array_foreach (json_object_get(diff, "changes"), i, change)
        json_object_set_new(change, "lines", diff_lines(json_text_or(change, "diff", "")));
    json_put(data, "diff", diff);
    return diff != NULL;
}

gboolean page_version(Visit *visit, GError **error)
{
    const char *id = visit->parts[0];
    gint64 version;
    if (!g_ascii_string_to_signed(visit->parts[1], 10, 1, G_MAXINT, &version, NULL)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no version \"%s\"", visit->parts[1]);
        return FALSE;
    }
    g_autoptr(json_t) summary =
        visit_call(visit, "recipe", error, "analysis", id, "version", visit->parts[1], NULL);
    json_t *data = json_object_get(summary, "recipe");
    if (!data || !add_diff(visit, data, (int)version, error))
        return FALSE;
    page_prepare_assumptions(data);
    json_int_t current = json_count(summary, "version");
    json_object_update_new(
        data, json_pack("{ss sI sI sI}", "section", "analyses", "older", (json_int_t)version - 1, "newer",
                        (json_int_t)(version < current ? version + 1 : 0), "newest", current));
    return visit_render(visit, "version.html", data);
}
