#include "stages/compare/match/sentences.h"

#include <string.h>

#include "stages/compare/match/captions.h"
#include "stages/compare/match/highlight.h"
#include "stages/compare/match/lines.h"
#include "stages/compare/match/phrases.h"
#include "stages/compare/match/stated.h"
#include "stages/compare/match/ties.h"

enum {
    MOST_VALUES = 64, /* in a reworded sentence that are paired one by one */
    MOST_TIES = 20,
    MOST_PHRASES = 200
};

typedef struct {
    Comparison *comparison;
    Stated *ours, *theirs;
    guint ties_tried, phrases_tried;
} Text;

static void enter(Text *text, const Sentence *current, const Sentence *candidate)
{
    text->comparison->place = (Place){.source = FACT_TEXT,
                                      .title = current ? current->text : "",
                                      .series = current     ? current->pattern
                                                : candidate ? candidate->pattern
                                                            : "",
                                      .quote = candidate ? candidate->text : ""};
}

static gboolean say_the_same(const Text *text, const Value *a, const Value *b)
{
    return a->text && b->text ? g_ascii_strcasecmp(a->text, b->text) == 0
                              : values_agree(a, b, text->comparison->rules->tolerance);
}

static void check_values(Text *text, const Value *current, const Value *candidate)
{
    if ((current->text && say_the_same(text, current, candidate)) ||
        (current->is_clock && candidate->is_clock))
        return;
    if (current->text && candidate->text && text->ties_tried++ < MOST_TIES &&
        ties_for_first(text->comparison->current, current->text, candidate->text))
        comparison_note(text->comparison, REMARK_TIE, "", current, candidate);
    else
        comparison_check(text->comparison, "", current, candidate);
}

/* A value that left its sentence may be stated elsewhere. */
static void check_stray(Text *text, const Value *value, gboolean is_current)
{
    const Value *found =
        stated_find(is_current ? text->theirs : text->ours, value, text->comparison->rules->tolerance);
    if (value->optional || value->is_clock)
        return;
    if (found)
        comparison_check(text->comparison, "", is_current ? value : found, is_current ? found : value);
    else
        comparison_note(text->comparison,
                        is_current ? DIFFERENCE_MISSING : comparison_kind_of_extra(text->comparison), "",
                        is_current ? value : NULL, is_current ? NULL : value);
}

static gboolean same_kind(const Value *a, const Value *b)
{
    /* Only another date can take the place of the run's. */
    if (a->is_clock != b->is_clock)
        return a->text && b->text && g_ascii_isdigit(*a->text) && g_ascii_isdigit(*b->text);
    return !a->text == !b->text && a->percent == b->percent;
}

typedef enum {
    BY_WORDS_BEFORE,
    BY_VALUE,
    BY_KIND,
    ROUNDS
} Round;

static gboolean correspond(const Text *text, Round round, const Value *a, const Value *b)
{
    gboolean both_fixed = a->optional && b->optional;
    if (round == BY_WORDS_BEFORE)
        return strchr(a->name, ' ') && g_str_equal(a->name, b->name) && same_kind(a, b) && !both_fixed;
    if (round == BY_VALUE)
        return say_the_same(text, a, b);
    Tolerance tolerance = text->comparison->rules->tolerance;
    /* A typed number that went is no counterpart of a result that came from another sentence. */
    gboolean moved = a->optional != b->optional && (a->optional ? stated_find(text->ours, b, tolerance)
                                                                : stated_find(text->theirs, a, tolerance));
    return same_kind(a, b) && !moved && (!both_fixed || (a->is_label && b->is_label));
}

static void check_reworded(Text *text, const GArray *ours, const GArray *theirs)
{
    g_autofree gboolean *our_used = g_new0(gboolean, ours->len + 1),
                        *their_used = g_new0(gboolean, theirs->len + 1);
    for (Round round = 0; round < ROUNDS; round++) {
        for (guint i = 0; i < MIN(ours->len, MOST_VALUES); i++) {
            for (guint j = 0; j < MIN(theirs->len, MOST_VALUES) && !our_used[i]; j++) {
                if (their_used[j] || !correspond(text, round, value_at(ours, i), value_at(theirs, j)))
                    continue;
                our_used[i] = their_used[j] = TRUE;
                check_values(text, value_at(ours, i), value_at(theirs, j));
            }
        }
    }
    for (guint i = 0; i < ours->len; i++)
        if (!our_used[i])
            check_stray(text, value_at(ours, i), TRUE);
    for (guint j = 0; j < theirs->len; j++)
        if (!their_used[j])
            check_stray(text, value_at(theirs, j), FALSE);
}

static gboolean states_data(const Sentence *sentence)
{
    for (guint i = 0; i < sentence->values->len; i++)
        if (!value_at(sentence->values, i)->optional || value_at(sentence->values, i)->is_label)
            return TRUE;
    return FALSE;
}

static void check_rank(Text *text, const Sentence *current, const Sentence *candidate)
{
    Value ours = value_of_number("", current->rank), theirs = value_of_number("", candidate->rank);
    gboolean moved = candidate->rank < current->first_tied || candidate->rank > current->last_tied;
    if (current->in_ranking && candidate->rank && moved && states_data(current))
        comparison_note(text->comparison, DIFFERENCE_VALUE, "place in the list", &ours, &theirs);
}

static void check_pair(Text *text, const Sentence *current, const Sentence *candidate)
{
    enter(text, current, candidate);
    check_rank(text, current, candidate);
    if (g_str_equal(current->text, candidate->text))
        return;
    if (g_str_equal(current->pattern, candidate->pattern) && current->values->len == candidate->values->len) {
        for (guint i = 0; i < current->values->len; i++)
            check_values(text, value_at(current->values, i), value_at(candidate->values, i));
        return;
    }
    phrases_check(text->comparison, current, candidate);
    check_reworded(text, current->values, candidate->values);
}

static void check_single(Text *text, const GArray *lines, gboolean is_current)
{
    for (guint i = 0; i < lines->len; i++) {
        const Sentence *sentence = line_at(lines, i)->sentence;
        if (line_at(lines, i)->partner)
            continue;
        enter(text, is_current ? sentence : NULL, is_current ? NULL : sentence);
        guint before = text->comparison->differences->len;
        for (guint j = 0; j < sentence->values->len; j++)
            check_stray(text, value_at(sentence->values, j), is_current);
        if (text->comparison->differences->len == before && text->phrases_tried++ < MOST_PHRASES)
            phrases_check_single(text->comparison, sentence, is_current);
    }
}

void sentences_compare(Comparison *comparison)
{
    g_autoptr(GArray) current = lines_new(comparison->current);
    g_autoptr(GArray) candidate = lines_new(comparison->candidate);
    g_autoptr(Stated) ours = stated_new(comparison->current);
    g_autoptr(Stated) theirs = stated_new(comparison->candidate);
    Text text = {comparison, ours, theirs, 0, 0};
    guint earlier = comparison->differences->len;
    lines_pair(current, candidate);
    for (guint i = 0; i < current->len; i++) {
        const Line *line = line_at(current, i);
        if (!line->partner)
            continue;
        guint before = comparison->differences->len;
        check_pair(&text, line->sentence, line->partner->sentence);
        if (comparison->differences->len == before)
            highlights_check_choice(comparison, line->sentence->look, line->partner->sentence->look);
    }
    check_single(&text, current, TRUE);
    check_single(&text, candidate, FALSE);
    if (comparison->differences->len == earlier)
        captions_check(comparison, current, candidate);
}
