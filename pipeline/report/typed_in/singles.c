/* One constant that equals one result. Any number equals some result sooner or later, so each match is
 * weighed by the chance that an innocent constant would have matched as well. */
#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "report/typed_in/evidence.h"
#include "report/typed_in/numerals.h"
#include "report/typed_in/words.h"

/* A match is rejected if its chance is at most one of these. SHOWN_CHANCE is for any number that the report
 * shows, and UNSHOWN_CHANCE for one that is only computed with. STATED_CHANCE is for text that plainly states
 * a result: it names the result's label, or gives a precise number for a result that is likely to be
 * quoted. */
#define SHOWN_CHANCE 0.005
#define STATED_CHANCE 0.06
#define UNSHOWN_CHANCE 0.0005
/* A match gets a warning if its chance is at most WARNING_FACTOR times that limit, and at most
 * WARNING_CHANCE. */
#define WARNING_FACTOR 6
#define WARNING_CHANCE 0.1

#define GOAL_WORDS                                                                                           \
    "goal|target|threshold|limit|budget|quota|capacity|benchmark|baseline|\\bSL[AO]\\b|目标|阈值"
#define PERIOD "^.(hour|day|week|month)"
#define ROUGHLY "(\\b(about|around|roughly|approx\\.?|approximately|nearly|almost|some)|[~≈约])\\s*\\W?$"
#define BEYOND                                                                                               \
    "(\\b(over|under|above|below|than|least|most|within|to|top|first|last|past|next)|[<>≤≥=])\\s*\\W?$"

enum {
    MAX_FIXED_NUMBERS = 500,
    SHORT_RESULT = 30,
    FIRST_YEAR = 1900,
    LAST_YEAR = 2100
};

/* How likely a cell is to be quoted. */
typedef enum {
    RANK_NAMED,    /* its label stands beside the number */
    RANK_MAIN,     /* a figure for a whole input, or the top of what the report shows */
    RANK_HEADLINE, /* the top or the average of another result, or any value of a short series */
    RANK_LISTED,
    RANK_OTHER,
} Rank;

/* A fixed number that the report shows. */
typedef struct {
    const Constant *constant;
    double value, unit;
    gboolean percent;
    double innocence;    /* multiplies the chance of a match; above 1 for a number that looks like a goal */
    const char *context; /* the words around it */
} FixedNumber;

typedef struct {
    const Result *result;
    const Cell *cell;
    Rank rank;
    double chance;
} Match;

static Rank rank_of(const FixedNumber *fixed, const Result *result, const Cell *cell)
{
    if (!g_ascii_isdigit(*cell->label) && words_find_label(fixed->context, cell->label))
        return RANK_NAMED;
    if (!*cell->label || cell == result_cell(result, result->cells->len - 1) ||
        (cell->label == result->bottom && result->is_main))
        return result->is_main ? RANK_MAIN : RANK_HEADLINE;
    if (result->cells->len > SHORT_RESULT)
        return RANK_OTHER;
    return result->is_main ? RANK_HEADLINE : RANK_LISTED;
}

/* The factor by which a result's values must be multiplied to be compared with the number: 100 for fractions
 * against a percentage, else 1. It is 0 if the number cannot be one of them. */
static double scale_for(const FixedNumber *fixed, const Result *result)
{
    gboolean fractions = result->cells->len && result_cell(result, result->cells->len - 1)->value <= 1;
    if (fixed->percent)
        return fractions ? 100 : result->is_total ? 0 : 1;
    return result->is_ratio && fixed->value > 1 ? 0 : 1;
}

/* The chance that an innocent number, between half and twice this one, would match some cell that is at least
 * as likely to be quoted as one of `rank`. */
static double chance_of(const Evidence *evidence, const FixedNumber *fixed, Rank rank)
{
    g_autoptr(GHashTable) hits = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
    double low = fixed->value / 2, high = fixed->value * 2;
    for (guint i = 0; i < evidence->results->len; i++) {
        const Result *result = evidence->results->pdata[i];
        double scale = scale_for(fixed, result);
        guint end = scale ? first_at_least(result->cells, high / scale) : 0;
        for (guint j = scale ? first_at_least(result->cells, low / scale) : 0; j < end; j++) {
            double rounded = round(result_cell(result, j)->value * scale / fixed->unit);
            if (rank_of(fixed, result, result_cell(result, j)) <= rank)
                g_hash_table_add(hits, g_memdup2(&rounded, sizeof rounded));
        }
    }
    return MAX(g_hash_table_size(hits), 1) * fixed->unit / (high - low) * fixed->innocence;
}

static Match weigh_at_unit(const Evidence *evidence, const FixedNumber *fixed)
{
    Match best = {.chance = INFINITY};
    for (guint i = 0; i < evidence->results->len; i++) {
        const Result *result = evidence->results->pdata[i];
        double scale = scale_for(fixed, result);
        const Cell *cell =
            scale ? result_match(result, fixed->value / scale, fixed->unit / scale, NULL) : NULL;
        Rank rank = cell ? rank_of(fixed, result, cell) : RANK_OTHER;
        if (cell && (!best.cell || rank < best.rank))
            best = (Match){result, cell, rank, 0};
    }
    if (best.cell)
        best.chance = chance_of(evidence, fixed, best.rank);
    return best;
}

/* Finds the number's best match. Trailing zeros may be exact or may come from rounding, so both readings are
 * tried. Innocent numbers end in zeros more often than results do, so both readings get a higher chance. */
static Match weigh(const Evidence *evidence, const FixedNumber *fixed)
{
    FixedNumber exact = *fixed, rounded = *fixed;
    rounded.unit = rounding_unit(fixed->value);
    if (rounded.unit < fixed->unit * 2)
        return weigh_at_unit(evidence, fixed);
    exact.innocence *= sqrt(rounded.unit / exact.unit);
    rounded.innocence *= 4;
    Match as_exact = weigh_at_unit(evidence, &exact), as_rounded = weigh_at_unit(evidence, &rounded);
    return as_exact.chance < as_rounded.chance ? as_exact : as_rounded;
}

static FixedNumber fixed_number(const Evidence *evidence, const Constant *constant, const char *context)
{
    double value = constant->value;
    return (FixedNumber){.constant = constant,
                         .value = value,
                         .unit = MIN(rounding_unit(value), 1),
                         .context = context,
                         .innocence = (is_round(value) ? 4 : 1) *
                                      (words_match(context, GOAL_WORDS) ? 10 : 1) *
                                      (literals_select_by(evidence->literals, value) ? 100 : 1) *
                                      (evidence_is_label(evidence, value) ? 100 : 1)};
}

static void report(Evidence *evidence, const FixedNumber *fixed, const Match *match, double highest_chance,
                   const char *place)
{
    gboolean refused = match->chance <= highest_chance;
    if (!match->cell || match->chance > MIN(highest_chance * WARNING_FACTOR, WARNING_CHANCE) ||
        !g_hash_table_add(evidence->reported, (gpointer)fixed->constant))
        return;
    g_autofree char *typed = g_strndup(fixed->constant->spelling, fixed->constant->size);
    g_autofree char *result = result_describe(match->result, match->cell);
    g_autofree char *exact = fact_number_text(match->cell->value);
    evidence_report(evidence, refused ? CODE_TYPED_IN_RESULT : CODE_TYPED_IN_UNCLEAR,
                    constant_location(fixed->constant), "%s %s\nIt is %s (%s)\n%s", typed,
                    refused ? "is a typed-in result" : "may be a typed-in result", result, exact, place);
}

/* A numeral together with the word on either side of it. That identifies it in the altered report's text. */
static char *key_of(const char *text, const Numeral *numeral)
{
    const char *start = numeral->start, *end = start + numeral->size;
    for (start -= start > text; start > text && g_ascii_isalpha(start[-1]);)
        start--;
    for (end += *end != '\0'; g_ascii_isalpha(*end);)
        end++;
    return g_strndup(start, (gsize)(end - start));
}

static GHashTable *list_keys(const GArray *texts)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < texts->len; i++) {
        const char *text = g_array_index(texts, Passage, i).text;
        g_autoptr(GArray) numerals = numerals_in(text);
        for (guint j = 0; j < numerals->len; j++)
            g_hash_table_add(keys, key_of(text, &g_array_index(numerals, Numeral, j)));
    }
    return keys;
}

/* The constant that a numeral in the report comes from, or NULL if the numeral is not fixed. It is fixed if
 * the altered report has it too. Without that report, it is fixed if a string in the code has it between the
 * same words. */
static const Constant *source_of(const Evidence *evidence, const char *text, const Numeral *numeral,
                                 GHashTable *altered_keys)
{
    gboolean is_year = numeral->bare && numeral->value >= FIRST_YEAR && numeral->value <= LAST_YEAR;
    g_autofree char *key = key_of(text, numeral);
    if (is_year || numeral->value == 0 || (evidence->altered && !g_hash_table_contains(altered_keys, key)))
        return NULL;
    const Constant *constant = literals_find_number(evidence->literals, numeral->value, numeral->unit);
    if (!evidence->altered)
        return constant && !constant->literal->selects && strstr(constant->literal->text, key) ? constant
                                                                                               : NULL;
    return constant || !numeral->percent
               ? constant
               : literals_find_number(evidence->literals, numeral->value / 100, numeral->unit / 100);
}

static FixedNumber fixed_number_in_text(const Evidence *evidence, const char *text, const Numeral *numeral,
                                        const Constant *constant)
{
    FixedNumber fixed = fixed_number(evidence, constant, text);
    fixed.percent = numeral->percent;
    if (!rounds_to(fixed.value, numeral->value, numeral->unit)) {
        fixed.value *= 100;
        fixed.unit *= 100;
    }
    fixed.unit = numeral->unit > 1 ? numeral->unit : MIN(fixed.unit, numeral->unit);
    if (words_match_before(text, numeral->start, ROUGHLY))
        fixed.innocence /= 80;
    else if (words_match_before(text, numeral->start, BEYOND))
        fixed.innocence *= is_precise(fixed.value) ? 2 : 4;
    if (is_round(fixed.value) && words_match(numeral->start + numeral->size, PERIOD))
        fixed.innocence *= 20;
    return fixed;
}

/* A figure such as "1,234" or "31.7%" that the recipe writes out and has no other use for. */
static gboolean looks_like_a_result(const Evidence *evidence, const FixedNumber *fixed,
                                    const Numeral *numeral)
{
    return !numeral->bare && is_precise(fixed->value) && fixed->innocence <= 1 &&
           literals_only_in_strings(evidence->literals, fixed->constant->value);
}

static void examine_numeral(Evidence *evidence, const Passage *passage, const Numeral *numeral,
                            const Constant *constant)
{
    FixedNumber fixed = fixed_number_in_text(evidence, passage->text, numeral, constant);
    Match match = weigh(evidence, &fixed);
    g_autofree char *quoted = text_one_line(passage->text, 160);
    g_autofree char *place =
        g_strdup_printf("It is fixed in the text of %s: \"%s\"", passage->output, quoted);
    gboolean precise = is_precise(fixed.value) || (fixed.unit < 1 && fixed.value / fixed.unit > 100);
    gboolean stated = match.rank == RANK_NAMED || (precise && match.rank <= RANK_HEADLINE);
    report(evidence, &fixed, &match, stated ? STATED_CHANCE : SHOWN_CHANCE, place);
    if (looks_like_a_result(evidence, &fixed, numeral) &&
        g_hash_table_add(evidence->reported, (gpointer)constant))
        evidence_report(evidence, CODE_TYPED_IN_UNCLEAR, constant_location(constant),
                        "%.*s looks like a result\n%s", (int)constant->size, constant->spelling, place);
}

static void examine_texts(Evidence *evidence)
{
    g_autoptr(GHashTable) altered_keys = list_keys(evidence->altered_texts);
    int examined = 0;
    for (guint i = 0; i < evidence->texts->len; i++) {
        const Passage *passage = &g_array_index(evidence->texts, Passage, i);
        g_autoptr(GArray) numerals = numerals_in(passage->text);
        for (guint j = 0; j < numerals->len && examined < MAX_FIXED_NUMBERS; j++) {
            const Numeral *numeral = &g_array_index(numerals, Numeral, j);
            const Constant *constant = source_of(evidence, passage->text, numeral, altered_keys);
            if (constant && numeral->value >= 10 * MIN(numeral->unit, 1) && ++examined)
                examine_numeral(evidence, passage, numeral, constant);
        }
    }
}

static void examine_point(Evidence *evidence, ShownSeries *series, const Point *point,
                          const Constant *constant)
{
    const Fact *fact = point->fact;
    g_autofree char *context = g_strjoin(" ", fact->series, fact->label, fact->measure, NULL);
    FixedNumber fixed = fixed_number(evidence, constant, context);
    /* The more fixed points a series has, as a series of goals does, the likelier it is that one matches by
     * chance. */
    if (series->still_points > 1)
        fixed.innocence *= 3.0 * series->still_points;
    Match match = weigh(evidence, &fixed);
    fixed.percent = TRUE;
    Match as_percent = fixed.value <= 100 ? weigh(evidence, &fixed) : match;
    if (as_percent.chance < match.chance)
        match = as_percent;
    series->reported |= match.chance <= SHOWN_CHANCE;
    g_autofree char *where = fact_place(fact);
    g_autofree char *place =
        g_strdup_printf("It is shown in %s, and stays when the inputs are altered", where);
    report(evidence, &fixed, &match, SHOWN_CHANCE, place);
}

static void examine_points(Evidence *evidence)
{
    int examined = 0;
    for (guint i = 0; i < evidence->series->len; i++) {
        ShownSeries *series = evidence->series->pdata[i];
        gboolean reported = series->reported;
        for (guint j = 0; !reported && j < series->points->len && examined < MAX_FIXED_NUMBERS; j++) {
            const Point *point = shown_point(series, j);
            const Constant *constant =
                point->still ? literals_find_number(evidence->literals, point->value, point->fact->unit)
                             : NULL;
            if (constant && constant->value / rounding_unit(constant->value) >= 10 && ++examined)
                examine_point(evidence, series, point, constant);
        }
    }
}

void find_stated_figures(Evidence *evidence)
{
    examine_texts(evidence);
    examine_points(evidence);
}

/* Finds a typed-in total that is used as a denominator. The other rules miss it, since the report never shows
 * it, and the values computed from it do change with the inputs. */
void find_typed_totals(Evidence *evidence)
{
    const GArray *constants = evidence->literals->constants;
    for (guint i = 0, examined = 0; evidence->altered && i < constants->len && examined < MAX_FIXED_NUMBERS;
         i++) {
        const Constant *constant = &g_array_index(constants, Constant, i);
        const Literal *literal = constant->literal;
        if (literal->is_string || literal->selects || literal->is_option || !is_precise(constant->value))
            continue;
        examined++;
        FixedNumber fixed = fixed_number(evidence, constant, "");
        Match match = weigh(evidence, &fixed);
        if (match.cell && match.result->is_total)
            report(evidence, &fixed, &match, UNSHOWN_CHANCE,
                   "What is worked out from it will be wrong once the data changes");
    }
}
