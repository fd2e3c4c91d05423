#include "stages/compare/match/phrases.h"

#include <string.h>

enum {
    MOST_WORDS = 200
};

/* Where a sentence parts from the other. */
typedef struct {
    char *alone, *in_context; /* the second with a word on each side, where there is one */
} Phrase;

static void phrase_clear(Phrase *phrase)
{
    g_free(phrase->alone);
    g_free(phrase->in_context);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Phrase, phrase_clear)

static char *join_range(GStrv words, guint from, guint to)
{
    GString *text = g_string_new(NULL);
    for (guint i = from; i < to; i++)
        g_string_append_printf(text, "%s%s", i > from ? " " : "", words[i]);
    return g_string_free(text, FALSE);
}

static gboolean is_plain(const char *word)
{
    return !strstr(word, "{}") && !g_str_equal(word, "·");
}

static Phrase phrase_of(GStrv words, guint before, guint after)
{
    guint end = g_strv_length(words) - after;
    Phrase phrase = {join_range(words, before, end),
                     join_range(words, before - (before > 0 && is_plain(words[before - 1])),
                                end + (after > 0 && is_plain(words[end])))};
    g_auto(GStrv) pieces = g_strsplit(phrase.alone, "{}", -1);
    g_free(phrase.alone);
    phrase.alone = g_strjoinv("", pieces);
    for (size_t length = strlen(phrase.alone); length > 1 && strchr(".,:;!", phrase.alone[length - 1]);
         length--)
        phrase.alone[length - 1] = '\0';
    g_strstrip(phrase.alone);
    return phrase;
}

static gboolean both_quote(const Rules *rules, const Phrase *phrase)
{
    return *phrase->alone && wording_has_literal(rules->current, phrase->alone) &&
           wording_has_literal(rules->candidate, phrase->alone);
}

static gboolean both_hold(const Rules *rules, const Phrase *phrase)
{
    return strchr(phrase->in_context, ' ') && wording_has_phrase(rules->current, phrase->in_context) &&
           wording_has_phrase(rules->candidate, phrase->in_context);
}

static gboolean is_fixed(const Wording *wording, const Phrase *phrase)
{
    return !g_str_equal(phrase->alone, phrase->in_context) && wording_has_phrase(wording, phrase->in_context);
}

/* The phrases lie between `before` words from the start and `after` from the end. */
static gboolean note_if_chosen(Comparison *comparison, GStrv ours, GStrv theirs, guint before, guint after)
{
    g_auto(Phrase) was = phrase_of(ours, before, after);
    g_auto(Phrase) is = phrase_of(theirs, before, after);
    const Rules *rules = comparison->rules;
    gboolean slotted_in = both_quote(rules, &was) && both_quote(rules, &is) &&
                          !is_fixed(rules->current, &was) && !is_fixed(rules->candidate, &is);
    gboolean branches = *was.alone && *is.alone && both_hold(rules, &was) && both_hold(rules, &is);
    if (!(slotted_in || branches) || g_ascii_strcasecmp(was.alone, is.alone) == 0)
        return FALSE;
    comparison_note_texts(comparison, DIFFERENCE_VALUE, "", was.alone, is.alone);
    return TRUE;
}

void phrases_check(Comparison *comparison, const Sentence *current, const Sentence *candidate)
{
    if (g_ascii_strcasecmp(current->pattern, candidate->pattern) == 0 || current->numbers_only)
        return;
    g_auto(GStrv) ours = g_strsplit(current->pattern, " ", MOST_WORDS);
    g_auto(GStrv) theirs = g_strsplit(candidate->pattern, " ", MOST_WORDS);
    guint our_count = g_strv_length(ours), their_count = g_strv_length(theirs), before = 0, after = 0;
    guint fewest = MIN(our_count, their_count);
    while (before < fewest && g_str_equal(ours[before], theirs[before]))
        before++;
    while (before + after < fewest &&
           g_str_equal(ours[our_count - 1 - after], theirs[their_count - 1 - after]))
        after++;
    if (note_if_chosen(comparison, ours, theirs, before, after) || our_count != their_count)
        return;
    for (guint i = before; i + after < fewest; i++)
        if (!g_str_equal(ours[i], theirs[i]))
            note_if_chosen(comparison, ours, theirs, i, fewest - 1 - i);
}

/* Its longest stretch of wording. */
static char *fixed_part(const Sentence *sentence)
{
    g_auto(GStrv) parts = g_strsplit(sentence->pattern, "{}", MOST_WORDS);
    const char *longest = "";
    for (char **part = parts; *part; part++)
        longest = strlen(g_strstrip(*part)) > strlen(longest) ? *part : longest;
    return g_strdup(longest);
}

void phrases_check_single(Comparison *comparison, const Sentence *sentence, gboolean is_current)
{
    const Report *other = is_current ? comparison->candidate : comparison->current;
    g_autofree char *part = fixed_part(sentence);
    if (!strchr(part, ' ') ||
        !wording_share_line(comparison->rules->current, comparison->rules->candidate, part))
        return;
    for (guint i = 0; i < other->sentences->len; i++)
        if (strstr(sentence_at(other, i)->text, part))
            return;
    comparison_note_texts(comparison, is_current ? DIFFERENCE_MISSING : DIFFERENCE_EXTRA, "",
                          is_current ? part : NULL, is_current ? NULL : part);
}
