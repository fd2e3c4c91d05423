#include "stages/compare/match/captions.h"

#include <string.h>

#include "stages/compare/match/lines.h"

enum {
    MOST_CLAIMS = 64,
    MOST_WORDS = 12,  /* of a caption */
    SHORTEST_WORD = 4 /* shorter ones, such as "the", say nothing about a value */
};

static const char HOLE[] = "{}";
static const char HIGH[] = " highest most largest biggest greatest longest busiest maximum max peak ";
static const char LOW[] = " lowest least smallest fewest shortest quietest minimum min ";

/* A value of a reworded sentence, and the words that say what it is. */
typedef struct Claim {
    const Sentence *sentence;
    const Value *value;
    GPtrArray *words;
    const char *scale;        /* among them, the one after an end of a scale; or NULL */
    gboolean is_quality;      /* that end is "most" or "least" */
    const struct Claim *twin; /* the other side's sole claim with this value; or NULL */
} Claim;

static void claim_clear(gpointer claim)
{
    g_ptr_array_unref(((Claim *)claim)->words);
}

static Claim *claim_at(const GArray *claims, guint index)
{
    return &g_array_index(claims, Claim, index);
}

/* Whether `list` has the word, with a space on each side. */
static gboolean lists(const char *list, const char *word)
{
    g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
    return strstr(list, spaced) != NULL;
}

/* The same for words that name one end of a scale; NULL for a word that says nothing. The best may be the
 * highest or the lowest, so those are two scales. */
static const char *sense_of(const char *word)
{
    static const char *const ENDS[] = {HIGH, LOW, " best strongest leader leads winner top ",
                                       " worst weakest laggard trails loser bottom "};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDS); i++)
        if (lists(ENDS[i], word))
            return ENDS[i];
    return strlen(word) >= SHORTEST_WORD || !g_str_is_ascii(word) ? word : NULL;
}

static void add_words(Claim *claim, const char *text)
{
    g_auto(GStrv) words = words_of(text);
    for (char **word = words; *word && claim->words->len < MOST_WORDS; word++) {
        if (!sense_of(*word))
            continue;
        char *sense = g_strdup(sense_of(*word));
        g_ptr_array_add(claim->words, sense);
        if (word > words && (lists(HIGH, word[-1]) || lists(LOW, word[-1]))) {
            claim->scale = sense;
            claim->is_quality = lists(" most least ", word[-1]);
        }
    }
}

static gboolean is_sole_of_its_kind(const Value *values, guint count, guint index)
{
    for (guint i = 0; i < count; i++)
        if (i != index && !values[i].text == !values[index].text)
            return FALSE;
    return TRUE;
}

/* A value has all its clause for a caption. Among others like it, it has the words before a colon in front of
 * it, or else those that follow it. Returns how many values the clause holds. */
static guint add_clause(GArray *claims, const Sentence *sentence, guint first, const char *clause)
{
    g_auto(GStrv) parts = g_strsplit(clause, HOLE, -1);
    guint count = MIN(*parts ? g_strv_length(parts) - 1 : 0, sentence->values->len - first);
    for (guint i = 0; i < count && claims->len < MOST_CLAIMS; i++) {
        const Value *values = value_at(sentence->values, first);
        if (values[i].optional && !values[i].is_label)
            continue;
        Claim claim = {sentence, &values[i], .words = g_ptr_array_new_with_free_func(g_free)};
        const char *beside = g_str_has_suffix(g_strchomp(parts[i]), ":") ? parts[i] : parts[i + 1];
        add_words(&claim, is_sole_of_its_kind(values, count, i) ? clause : beside);
        g_array_append_val(claims, claim);
    }
    return count;
}

static GArray *list_claims(const GArray *lines, const GRegex *clause_end)
{
    GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    g_array_set_clear_func(claims, claim_clear);
    for (guint i = 0; i < lines->len && claims->len < MOST_CLAIMS; i++) {
        const Line *line = line_at(lines, i);
        const Sentence *sentence = line->sentence;
        if (!sentence->values->len ||
            (line->partner && g_str_equal(sentence->pattern, line->partner->sentence->pattern)))
            continue;
        g_auto(GStrv) clauses = g_regex_split(clause_end, sentence->pattern, 0);
        guint first = 0;
        for (char **clause = clauses; clause && *clause; clause++)
            first += add_clause(claims, sentence, first, *clause);
    }
    return claims;
}

static const Claim *find_sole(const GArray *claims, const Value *value, Tolerance tolerance)
{
    const Claim *found = NULL;
    for (guint i = 0; i < claims->len; i++) {
        if (!values_agree(claim_at(claims, i)->value, value, tolerance))
            continue;
        if (found)
            return NULL;
        found = claim_at(claims, i);
    }
    return found;
}

static gboolean has_word(const Claim *claim, const char *word)
{
    return g_ptr_array_find_with_equal_func(claim->words, word, g_str_equal, NULL);
}

/* The most affordable has the lowest price. */
static gboolean may_run_against(const Claim *a, const Claim *b)
{
    return a->scale && b->scale && (a->is_quality || b->is_quality) && !g_str_equal(a->scale, b->scale);
}

/* Whether a word that sets `claim` apart from `other` also sets `chosen` apart from `passed`. */
static gboolean points_to(const Claim *claim, const Claim *other, const Claim *chosen, const Claim *passed)
{
    for (guint i = 0; i < claim->words->len; i++) {
        const char *word = claim->words->pdata[i];
        if ((g_str_equal(word, HIGH) || g_str_equal(word, LOW)) && may_run_against(claim, chosen))
            continue;
        if (!has_word(other, word) && has_word(chosen, word) && !has_word(passed, word))
            return TRUE;
    }
    return FALSE;
}

static gboolean points_away(const Claim *claim, const Claim *other)
{
    return points_to(claim, other, other->twin, claim->twin) &&
           !points_to(claim, other, claim->twin, other->twin);
}

static void note_swap(Comparison *comparison, const Claim *claim, const Claim *in_its_place)
{
    comparison->place = (Place){.source = FACT_TEXT,
                                .title = claim->sentence->text,
                                .series = claim->sentence->pattern,
                                .quote = in_its_place->sentence->text};
    comparison_note(comparison, DIFFERENCE_VALUE, "", claim->value, in_its_place->value);
}

void captions_check(Comparison *comparison, const GArray *current, const GArray *candidate)
{
    g_autoptr(GRegex) clause_end =
        g_regex_new("[,;.|·•，；。]| (?:and|but|while|whereas|versus|vs|against) ", 0, 0, NULL);
    g_autoptr(GArray) ours = list_claims(current, clause_end);
    g_autoptr(GArray) theirs = list_claims(candidate, clause_end);
    Tolerance tolerance = comparison->rules->tolerance;
    for (guint i = 0; i < ours->len; i++) {
        Claim *claim = claim_at(ours, i);
        claim->twin =
            find_sole(ours, claim->value, tolerance) ? find_sole(theirs, claim->value, tolerance) : NULL;
        for (const Claim *other = claim_at(ours, 0); claim->twin && other < claim; other++) {
            if (!other->twin || !claim->value->text != !other->value->text || !points_away(claim, other) ||
                !points_away(other, claim))
                continue;
            note_swap(comparison, other, claim->twin);
            note_swap(comparison, claim, other->twin);
            return;
        }
    }
}
