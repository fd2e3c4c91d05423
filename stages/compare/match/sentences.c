#include "stages/compare/match/sentences.h"

#include <string.h>

#include "stages/compare/match/pairing.h"
#include "stages/compare/match/phrases.h"
#include "stages/compare/match/stated.h"
#include "stages/compare/match/ties.h"

enum {
    MOST_TRIED = 40000, /* pairs of reworded sentences */
    MOST_VALUES = 64,   /* in a reworded sentence that are paired one by one */
    MOST_TIES = 20,
    MOST_PHRASES = 200
};

typedef struct Line {
    const Sentence *sentence;
    struct Line *partner;
    GStrv words;
} Line;

typedef struct {
    Comparison *comparison;
    GArray *current, *candidate; /* of Line */
    Stated *ours, *theirs;
    guint ties_tried, phrases_tried;
} Text;

static Line *line_at(const GArray *lines, guint index)
{
    return &g_array_index(lines, Line, index);
}

static void line_clear(gpointer line)
{
    g_strfreev(((Line *)line)->words);
}

static GArray *list_lines(const Report *report)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, line_clear);
    for (guint i = 0; i < report->sentences->len; i++) {
        Line line = {sentence_at(report, i), NULL, NULL};
        if (!line.sentence->numbers_only || line.sentence->values->len)
            g_array_append_val(lines, line);
    }
    return lines;
}

static char *by_text(const Sentence *sentence)
{
    return g_strdup(sentence->text);
}

static char *by_pattern(const Sentence *sentence)
{
    return g_strdup_printf("%u %s", sentence->values->len, sentence->pattern);
}

/* The items of a list, "ATL: 120", are told apart by their labels. */
static char *by_labels(const Sentence *sentence)
{
    GString *key = g_string_new(sentence->pattern);
    for (guint i = 0; i < sentence->values->len; i++)
        g_string_append_printf(
            key, "\n%s", value_at(sentence->values, i)->text ? value_at(sentence->values, i)->text : "");
    return g_string_free(key, FALSE);
}

static void pair_by(Text *text, char *(*key_of)(const Sentence *))
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < text->candidate->len; i++) {
        Line *line = line_at(text->candidate, i);
        g_autofree char *key = line->partner ? NULL : key_of(line->sentence);
        if (key && !g_hash_table_contains(waiting, key))
            g_hash_table_insert(waiting, g_strdup(key), g_queue_new());
        if (key)
            g_queue_push_tail(g_hash_table_lookup(waiting, key), line);
    }
    for (guint i = 0; i < text->current->len; i++) {
        Line *line = line_at(text->current, i);
        g_autofree char *key = line->partner ? NULL : key_of(line->sentence);
        GQueue *queue = key ? g_hash_table_lookup(waiting, key) : NULL;
        if (queue && (line->partner = g_queue_pop_head(queue)))
            line->partner->partner = line;
    }
}

static GPtrArray *list_single(GArray *lines)
{
    GPtrArray *single = g_ptr_array_new();
    for (guint i = 0; i < lines->len; i++)
        if (!line_at(lines, i)->partner)
            g_ptr_array_add(single, line_at(lines, i));
    return single;
}

/* Its wording and its labels. */
static GStrv words_in(Line *line)
{
    g_autofree char *key = line->words ? NULL : by_labels(line->sentence);
    if (key)
        line->words = words_of(key);
    return line->words;
}

static double likeness(Line *a, Line *b)
{
    double alike = words_likeness(words_in(a), words_in(b));
    /* "Status: good" and "Status: bad" share only half their words. */
    return alike == 0 && a->words[0] && b->words[0] && g_str_equal(a->words[0], b->words[0]) &&
                   g_strv_length(a->words) <= 3 && g_strv_length(b->words) <= 3 && !a->sentence->values->len
               ? 0.1
               : alike;
}

/* NULL if none is like it, or two are equally so. */
static Line *most_alike(Line *line, const GPtrArray *others)
{
    Line *best = NULL;
    double highest = 0;
    for (guint i = 0; i < others->len; i++) {
        double alike = likeness(line, others->pdata[i]);
        if (alike >= highest && alike > 0)
            best = alike > highest ? others->pdata[i] : NULL;
        highest = MAX(highest, alike);
    }
    return best;
}

static void pair_reworded(Text *text)
{
    g_autoptr(GPtrArray) ours = list_single(text->current);
    g_autoptr(GPtrArray) theirs = list_single(text->candidate);
    for (guint i = 0; (guint64)ours->len * theirs->len <= MOST_TRIED && i < ours->len; i++) {
        Line *line = ours->pdata[i], *other = most_alike(line, theirs);
        if (ours->len == 1 && theirs->len == 1)
            other = theirs->pdata[0];
        else if (!other || most_alike(other, ours) != line)
            continue;
        line->partner = other;
        other->partner = line;
    }
}

static void enter(Text *text, const Sentence *current, const Sentence *candidate)
{
    text->comparison->place = (Place){.source = FACT_TEXT,
                                      .title = current ? current->text : "",
                                      .series = (current ? current : candidate)->pattern,
                                      .quote = candidate ? candidate->text : ""};
}

static gboolean say_the_same(const Text *text, const Value *a, const Value *b)
{
    return a->text && b->text ? g_ascii_strcasecmp(a->text, b->text) == 0
                              : values_agree(a, b, text->comparison->rules->tolerance);
}

static void check_values(Text *text, const Value *current, const Value *candidate)
{
    if (current->text && say_the_same(text, current, candidate))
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
    if (value->optional)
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
    gboolean moved = stated_find(text->theirs, a, tolerance) && stated_find(text->ours, b, tolerance) &&
                     (a->optional || b->optional);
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

static void check_pair(Text *text, const Sentence *current, const Sentence *candidate)
{
    enter(text, current, candidate);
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
    g_autoptr(GArray) current = list_lines(comparison->current);
    g_autoptr(GArray) candidate = list_lines(comparison->candidate);
    g_autoptr(Stated) ours = stated_new(comparison->current);
    g_autoptr(Stated) theirs = stated_new(comparison->candidate);
    Text text = {comparison, current, candidate, ours, theirs, 0, 0};
    pair_by(&text, by_text);
    pair_by(&text, by_labels);
    pair_by(&text, by_pattern);
    pair_reworded(&text);
    for (guint i = 0; i < current->len; i++)
        if (line_at(current, i)->partner)
            check_pair(&text, line_at(current, i)->sentence, line_at(current, i)->partner->sentence);
    check_single(&text, current, TRUE);
    check_single(&text, candidate, FALSE);
}
