/* Own noise: a number that the current version does not repeat on the same rows, under the same seed and the
 * same clock, such as an elapsed time.
 *
 * Sound because such a number does not follow from the data, so no rewrite can get it wrong. It stops at
 * numbers in sentences. If two runs differ in a chart's data, a table's cell, a picture or a word, the noise
 * might hide a wrong result, so nothing is excused. */
#include "report/judge/excuses.h"

#include "report/document/markup.h"

enum {
    MAX_NOISY_NUMBERS = 4
};

static gboolean in_table(const Document *page, guint token)
{
    while (token-- > 0)
        if (tag_is(document_token(page, token), "table") || tag_is(document_token(page, token), "svg"))
            return document_token(page, token)->kind == TOKEN_START_TAG;
    return FALSE;
}

gboolean may_be_own_noise(const Document *current, const Difference *difference)
{
    if (difference->kind != DIFFERENCE_PRINTED)
        return FALSE;
    TokenKind kind = difference->current.token->kind;
    return kind == TOKEN_DATA
               ? g_regex_match_simple("^(\\.layout)?\\.(title(\\.subtitle)?|annotations\\[\\d+\\])\\.text$",
                                      difference->path, 0, 0)
               : (kind == TOKEN_TEXT || kind == TOKEN_COMMENT) && !in_table(current, difference->token);
}

gboolean is_own_noise(const Document *current, const Difference *difference, const GArray *between_runs)
{
    if (between_runs->len > MAX_NOISY_NUMBERS)
        return FALSE;
    for (guint i = 0; i < between_runs->len; i++)
        if (!may_be_own_noise(current, difference_at(between_runs, i)))
            return FALSE;
    return difference->kind == DIFFERENCE_PRINTED && !differences_agree_at(between_runs, difference);
}
