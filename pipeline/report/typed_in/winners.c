/* Fixed text that ranks the label which is first or last today: "North is the busiest region". */
#include <string.h>

#include "core/base/text.h"
#include "report/typed_in/evidence.h"
#include "report/typed_in/words.h"

#define RANKING                                                                                              \
    "\\b(most|least|best|worst|tops?|topped|bottom|lead(s|er|ing)?|led|wins?|winner|won|champion|peak(s|ed)" \
    "?|"                                                                                                     \
    "dominat\\w+|outsells|outperforms|trails|lags|ahead|number one|no\\. ?1|(ranks?|comes?|came|is) "        \
    "(first|last)|"                                                                                          \
    "than any( other)?|than (all|every) (the )?others?|"                                                     \
    "first place|\\w+iest|(high|low|larg|small|bigg|great|few|long|short|fast|slow|quick|strong|weak|cheap|" \
    "hott|cold|warm|saf|rich|poor|quiet|rar|common)est)\\b|#1\\b|最|第一|领先|居首|垫底"
#define NAMES_A_MEASURE "(?<!led |topped |dominated |won )\\b(by|per)\\s+$"
#define NAMES_A_SCOPE                                                                                        \
    "\\b(from|at|in|on|for|of|to|among|within|excluding|without|than|vs\\.?|with)\\s+(the\\s+)?$"
#define NAMES_A_RANGE "^( (to|through|or|vs\\.?|versus) |[-–]\\w)"
#define ASIDE "^(.*?)\\(([^()\\n]* [^()\\n]* [^()\\n]*)\\)(.*)$"
#define TEMPLATE_CODE "\\{[{%][^'\"{}]*([}%]\\})?"
#define SENTENCE_END "<br ?/?>|</(p|h\\d|li|tr|title)>|\\n|(?<=[a-z]{4})[.!;]\\s|(?<=\\?)\\s|[。！？]"

enum {
    MAX_SENTENCES = 200,
    MAX_SIBLINGS = 30,
    SHORTEST_NAME = 5
};

typedef struct {
    const Result *result;
    const char *label;
    char *name; /* as the sentence has it */
} RankedLabel;

/* "ExpressJet" for "ExpressJet Airlines Inc.", when no other label starts so. */
static char *short_name_in(const char *sentence, const Result *result, const char *label)
{
    size_t size = strcspn(label, " ");
    if (size < SHORTEST_NAME || !label[size] || !g_ascii_isupper(*label))
        return NULL;
    g_autofree char *name = g_strndup(label, size);
    if (!words_find(sentence, name, FALSE))
        return NULL;
    for (guint i = 0; i < result->cells->len; i++)
        if (!g_str_equal(result_cell(result, i)->label, label) &&
            words_find(result_cell(result, i)->label, name, FALSE))
            return NULL;
    return g_steal_pointer(&name);
}

static char *name_in(const char *sentence, const Result *result, const char *label)
{
    if (!label || strlen(label) < 2 || !label[strspn(label, "0123456789.")] || words_match(label, RANKING))
        return NULL;
    const char *at = words_find_label(sentence, label);
    return at ? g_strndup(at, strlen(label)) : short_name_in(sentence, result, label);
}

/* Whether the sentence is about the ranked label. It is not if another label comes first in it, if it names
 * every label, if the label is part of a range or names a measure, or if it is a question. */
static gboolean is_subject(const char *sentence, const RankedLabel *ranked)
{
    const char *at = words_find(sentence, ranked->name, FALSE);
    guint named = 0;
    for (guint i = 0; i < ranked->result->cells->len; i++) {
        const char *label = result_cell(ranked->result, i)->label, *other = words_find_label(sentence, label);
        if (other && other < at && !g_ascii_isdigit(*label))
            return FALSE;
        named += other != NULL;
    }
    return named < ranked->result->cells->len && !words_match_before(sentence, at, NAMES_A_MEASURE) &&
           !words_match(at + strlen(ranked->name), NAMES_A_RANGE) && !g_str_has_suffix(sentence, "?");
}

/* Whether a query names the label anywhere, even in a column's name. It is FALSE if a string in the SQL ranks
 * the label, since that string is then the text being judged. */
static gboolean in_sql(const Evidence *evidence, const char *label)
{
    for (guint i = 0; i < evidence->literals->all->len; i++) {
        const Literal *literal = &g_array_index(evidence->literals->all, Literal, i);
        if (literal->input && !literal->selects && words_find(literal->text, label, FALSE) &&
            words_match(literal->text, RANKING))
            return FALSE;
    }

    for (guint i = 0; i < evidence->recipe->inputs->len; i++)
        if (words_find_label(((const RecipeInput *)evidence->recipe->inputs->pdata[i])->sql, label))
            return TRUE;
    return FALSE;
}

/* Whether the script names the label in a string that has no ranking word, as in a filter, a colour map or an
 * order. */
static gboolean in_script(const Evidence *evidence, const char *label)
{
    for (guint i = 0; i < evidence->literals->all->len; i++) {
        const Literal *literal = &g_array_index(evidence->literals->all, Literal, i);
        if (!literal->input && words_find(literal->text, label, FALSE) &&
            !words_match(literal->text, RANKING))
            return TRUE;
    }
    return FALSE;
}

/* Whether the code names this label but few of the result's other labels, as a filter does. */
static gboolean is_singled_out(const Evidence *evidence, const RankedLabel *ranked,
                               gboolean (*names)(const Evidence *, const char *))
{
    if (!names(evidence, ranked->label))
        return FALSE;
    guint named = 0, looked_at = MIN(ranked->result->cells->len, MAX_SIBLINGS);
    for (guint i = 0; i < looked_at; i++)
        named += names(evidence, result_cell(ranked->result, i)->label);
    return named <= 1 || named * 2 < looked_at;
}

/* "Busiest routes from JFK" says what the report is about, if the code picks JFK out. */
static gboolean gives_scope(const Evidence *evidence, const char *sentence, const RankedLabel *ranked)
{
    const char *at = words_find(sentence, ranked->name, FALSE);
    gboolean worded_so =
        words_match_before(sentence, at, NAMES_A_SCOPE) || g_str_has_prefix(at + strlen(ranked->name), "'s");
    if (worded_so && in_script(evidence, ranked->label))
        return TRUE;
    return is_singled_out(evidence, ranked, in_sql) ||
           (!ranked->result->shown && is_singled_out(evidence, ranked, in_script));
}

static const Passage *find_passage(const GArray *texts, const char *name, const char *pattern)
{
    for (guint i = 0; i < texts->len; i++) {
        const Passage *passage = &g_array_index(texts, Passage, i);
        if (words_find(passage->text, name, FALSE) && words_match(passage->text, pattern))
            return passage;
    }
    return NULL;
}

/* Whether a string that the report does not show ranks another label, so that the script chooses a text. */
static gboolean has_alternative(const Evidence *evidence, const RankedLabel *ranked)
{
    for (guint i = 0; i < evidence->literals->all->len; i++) {
        const char *text = g_array_index(evidence->literals->all, Literal, i).text;
        if (!words_match(text, RANKING))
            continue;
        for (guint j = 0; j < ranked->result->cells->len; j++) {
            const char *label = result_cell(ranked->result, j)->label;
            if (!g_ascii_isdigit(*label) && words_find_label(text, label) &&
                !words_find(text, ranked->name, FALSE) && !find_passage(evidence->texts, label, RANKING))
                return TRUE;
        }
    }
    return FALSE;
}

/* Finds a label that is first or last in a result and that the sentence is about. The caller frees its name.
 */
static gboolean find_ranked_label(const Evidence *evidence, const char *sentence, RankedLabel *ranked)
{
    const GPtrArray *results = evidence->results;
    for (guint i = 0; i < results->len * 2; i++) {
        const Result *result = results->pdata[i / 2];
        const char *label = i % 2 ? result->bottom : result->top;
        g_autofree char *name = result->cells->len > 1 ? name_in(sentence, result, label) : NULL;
        *ranked = (RankedLabel){result, label, name};
        if (name && is_subject(sentence, ranked) && !gives_scope(evidence, sentence, ranked)) {
            ranked->name = g_steal_pointer(&name);
            return TRUE;
        }
    }
    return FALSE;
}

static void report(Evidence *evidence, Code code, const Literal *literal, const char *sentence,
                   const RankedLabel *ranked)
{
    const char *typed = words_find_label(literal->text, ranked->name);
    g_autofree char *quoted = text_one_line(sentence, 160), *result = result_describe(ranked->result, NULL);
    evidence_report(
        evidence, code,
        literal_location(literal, typed ? typed : literal->text, typed ? strlen(ranked->name) : 0),
        "the text \"%s\" %s today's ranking\n%s is %s in %s", quoted,
        code == CODE_TYPED_IN_UNCLEAR ? "may state" : "states", ranked->name,
        ranked->label == ranked->result->top ? "highest" : "lowest", result);
}

static char *plain_text(const char *html)
{
    g_autoptr(GRegex) tags = g_regex_new("(\\s|<[^<>]*>)+", 0, 0, NULL);
    return g_strstrip(g_regex_replace_literal(tags, html, -1, 0, " ", 0, NULL));
}

/* An aside in brackets is a sentence of its own. The code in a template is not text, but its strings are. */
static char **split_sentences(const char *source)
{
    g_autoptr(GRegex) code = g_regex_new(TEMPLATE_CODE, 0, 0, NULL);
    g_autofree char *prose = g_regex_replace_literal(code, source, -1, 0, " ", 0, NULL);
    const char *text = prose ? prose : source;
    g_autoptr(GRegex) aside = g_regex_new(ASIDE, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *moved = g_regex_replace(aside, text, -1, 0, "\\1\\3\n\\2", 0, NULL);
    return g_regex_split_simple(SENTENCE_END, moved ? moved : text, 0, 0);
}

static void examine_literal(Evidence *evidence, const Literal *literal, int *examined)
{
    g_auto(GStrv) parts = split_sentences(literal->text);
    for (char **part = parts; *part && *examined < MAX_SENTENCES; part++) {
        g_autofree char *sentence = words_match(*part, RANKING) ? plain_text(*part) : NULL;
        RankedLabel ranked;
        if (!sentence || !words_match(sentence, RANKING) || !++*examined ||
            !find_ranked_label(evidence, sentence, &ranked))
            continue;
        g_autofree char *name = ranked.name;
        if (find_passage(evidence->texts, name, "") && !has_alternative(evidence, &ranked))
            report(evidence, CODE_TYPED_IN_WINNER, literal, sentence, &ranked);
    }
}

/* The string in the script that is exactly this label. NULL if there is none, or if the script lists the
 * other labels too. */
static const Literal *find_lone_label(const Evidence *evidence, const RankedLabel *ranked)
{
    for (guint i = 0; i < evidence->literals->all->len; i++) {
        const Literal *literal = &g_array_index(evidence->literals->all, Literal, i);
        if (!literal->input && !literal->selects && g_str_equal(literal->text, ranked->label))
            return is_singled_out(evidence, ranked, in_script) ? literal : NULL;
    }
    return NULL;
}

/* Whether another label is first, or last, on altered inputs. */
static gboolean is_overtaken(const RankedLabel *ranked)
{
    const Result *result = ranked->result;
    gboolean top = ranked->label == result->top;
    const Cell *own = result_cell(result, top ? result->cells->len - 1 : 0);
    for (guint i = 0; own->label == ranked->label && i < result->cells->len; i++)
        if (top ? result_cell(result, i)->altered > own->altered
                : result_cell(result, i)->altered < own->altered)
            return TRUE;
    return FALSE;
}

/* Finds a winner that is typed into a variable and then put into a sentence. The report reads as if it were
 * computed, so it is rejected only if the altered inputs have another winner. */
static void examine_passage(Evidence *evidence, const Passage *passage)
{
    RankedLabel ranked;
    if (!find_ranked_label(evidence, passage->text, &ranked))
        return;
    g_autofree char *name = ranked.name;
    const Literal *literal = find_lone_label(evidence, &ranked);
    if (literal && find_passage(evidence->altered_texts, name, RANKING))
        report(evidence,
               ranked.result->shown && is_overtaken(&ranked) ? CODE_TYPED_IN_WINNER : CODE_TYPED_IN_UNCLEAR,
               literal, passage->text, &ranked);
}

void find_stated_winners(Evidence *evidence)
{
    int examined = 0, rejections = evidence->rejections;
    for (guint i = 0; i < evidence->literals->all->len; i++) {
        const Literal *literal = &g_array_index(evidence->literals->all, Literal, i);
        if (literal->is_string && !literal->selects && words_match(literal->text, RANKING))
            examine_literal(evidence, literal, &examined);
    }
    for (guint i = 0; i < evidence->texts->len && evidence->rejections == rejections; i++) {
        const Passage *passage = &g_array_index(evidence->texts, Passage, i);
        if (words_match(passage->text, RANKING) && examined++ < 2 * MAX_SENTENCES)
            examine_passage(evidence, passage);
    }
}
