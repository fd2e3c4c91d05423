#include "report/explain/contrast.h"

/* Those of one page's passages that the other lacks, in their order. */
static GPtrArray *only_in(const Reading *reading, const Reading *other)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < other->passages->len; i++) {
        const char *text = g_array_index(other->passages, Passage, i).text;
        g_hash_table_insert(counts, (gpointer)text,
                            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, text)) + 1));
    }
    GPtrArray *texts = g_ptr_array_new();
    for (guint i = 0; i < reading->passages->len; i++) {
        const char *text = g_array_index(reading->passages, Passage, i).text;
        int left = GPOINTER_TO_INT(g_hash_table_lookup(counts, text));
        if (left)
            g_hash_table_insert(counts, (gpointer)text, GINT_TO_POINTER(left - 1));
        else
            g_ptr_array_add(texts, (gpointer)text);
    }
    return texts;
}

/* Whether the difference may be in the author's prose. The titles of axes and legends do not count, because
 * they are often a library's own wording, such as "sum of flights". */
static gboolean is_in_prose(const Difference *difference)
{
    const Token *token = difference->current.token;
    if (difference->kind == DIFFERENCE_STRUCTURE || token->kind == TOKEN_TEXT)
        return TRUE;
    return g_regex_match_simple("^(\\.layout)?\\.(title|annotations)(?!.*\\.font)", difference->path, 0, 0);
}

void contrast_words(Contrasts *contrasts, const Reading *current, const Reading *candidate,
                    const Verdict *verdict)
{
    gboolean any = FALSE;
    for (guint i = 0; i < verdict->differences->len && !any; i++)
        any = is_in_prose(difference_at(verdict->differences, i));
    g_autoptr(GPtrArray) ours = only_in(current, candidate), theirs = only_in(candidate, current);
    for (guint i = 0; any && i < MAX(ours->len, theirs->len); i++)
        contrasts_add(contrasts,
                      (Contrast){.kind = i >= theirs->len ? "missing"
                                         : i >= ours->len ? "extra"
                                                          : "value",
                                 .where = "the text",
                                 .current = i < ours->len ? json_from_text(ours->pdata[i]) : NULL,
                                 .candidate = i < theirs->len ? json_from_text(theirs->pdata[i]) : NULL});
    contrasts->code = CODE_TEXT_DIFFERS;
    contrasts->hint = "keep the current version's words, and work out each figure in them as it does. Leave "
                      "rounding to the "
                      "script's format, and mind that an average of averages needs weights.";
}
