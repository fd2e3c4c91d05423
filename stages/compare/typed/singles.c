/* One constant that equals one result. Any number equals some result sooner or later, so each match is
 * weighed by the chance that an innocent constant would have matched as well. */
#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "stages/compare/typed/numerals.h"
#include "stages/compare/typed/rules.h"
#include "stages/compare/typed/words.h"

/* The highest chance at which a match rejects. Text is telling when it names the result's label, or has a
 * precise number, as few innocent ones are, for a result that is likely to be quoted. */
#define SHOWN_CHANCE 0.005
#define TELLING_CHANCE 0.06
#define UNSHOWN_CHANCE 0.0005
/* It warns up to so many times that, but not past this chance. */
#define DOUBT_FACTOR 6
#define DOUBT_CHANCE 0.1

#define GOAL_WORDS                                                                                           \
    "goal|target|threshold|limit|budget|quota|capacity|benchmark|baseline|\\bSL[AO]\\b|目标|阈值"
#define PERIOD "^.(hour|day|week|month)"
#define ROUGHLY "(\\b(about|around|roughly|approx\\.?|approximately|nearly|almost|some)|[~≈约])\\s*\\W?$"
#define BEYOND                                                                                               \
    "(\\b(over|under|above|below|than|least|most|within|to|top|first|last|past|next)|[<>≤≥=])\\s*\\W?$"

enum {
    MAX_CLAIMS = 500,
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
    double excuse;       /* by how much more likely than others it is to be innocent */
    const char *context; /* the words around it */
} Claim;

typedef struct {
    const Result *result;
    const Cell *cell;
    Rank rank;
    double chance;
} Finding;

static Rank rank_of(const Claim *claim, const Result *result, const Cell *cell)
{
    if (!g_ascii_isdigit(*cell->label) && words_find_label(claim->context, cell->label))
        return RANK_NAMED;
    if (!*cell->label || cell == result_cell(result, result->cells->len - 1) ||
        (cell->label == result->bottom && result->is_main))
        return result->is_main ? RANK_MAIN : RANK_HEADLINE;
    if (result->cells->len > SHORT_RESULT)
        return RANK_OTHER;
    return result->is_main ? RANK_HEADLINE : RANK_LISTED;
}

/* What a result's values are multiplied by to give the claim's. 0 when they cannot give it. */
static double scale_for(const Claim *claim, const Result *result)
{
    gboolean fractions = result->cells->len && result_cell(result, result->cells->len - 1)->value <= 1;
    if (claim->percent)
        return fractions ? 100 : result->is_total ? 0 : 1;
    return result->is_ratio && claim->value > 1 ? 0 : 1;
}

/* The chance that a number near the claim's hits a result that is as likely to be quoted as one of `rank`. */
static double chance_of(const Inquiry *inquiry, const Claim *claim, Rank rank)
{
    g_autoptr(GHashTable) hits = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
    double low = claim->value / 2, high = claim->value * 2;
    for (guint i = 0; i < inquiry->results->all->len; i++) {
        const Result *result = inquiry->results->all->pdata[i];
        double scale = scale_for(claim, result);
        guint end = scale ? first_at_least(result->cells, high / scale) : 0;
        for (guint j = scale ? first_at_least(result->cells, low / scale) : 0; j < end; j++) {
            double rounded = round(result_cell(result, j)->value * scale / claim->unit);
            if (rank_of(claim, result, result_cell(result, j)) <= rank)
                g_hash_table_add(hits, g_memdup2(&rounded, sizeof rounded));
        }
    }
    return MAX(g_hash_table_size(hits), 1) * claim->unit / (high - low) * claim->excuse;
}

static Finding weigh_at_unit(const Inquiry *inquiry, const Claim *claim)
{
    Finding best = {.chance = INFINITY};
    for (guint i = 0; i < inquiry->results->all->len; i++) {
        const Result *result = inquiry->results->all->pdata[i];
        double scale = scale_for(claim, result);
        const Cell *cell =
            scale ? result_match(result, claim->value / scale, claim->unit / scale, NULL) : NULL;
        Rank rank = cell ? rank_of(claim, result, cell) : RANK_OTHER;
        if (cell && (!best.cell || rank < best.rank))
            best = (Finding){result, cell, rank, 0};
    }
    if (best.cell)
        best.chance = chance_of(inquiry, claim, best.rank);
    return best;
}

/* A number's closing zeros may be exact, or come from rounding. Either way innocent numbers have more. */
static Finding weigh(const Inquiry *inquiry, const Claim *claim)
{
    Claim exact = *claim, rounded = *claim;
    rounded.unit = rounding_unit(claim->value);
    if (rounded.unit < claim->unit * 2)
        return weigh_at_unit(inquiry, claim);
    exact.excuse *= sqrt(rounded.unit / exact.unit);
    rounded.excuse *= 4;
    Finding as_exact = weigh_at_unit(inquiry, &exact), as_rounded = weigh_at_unit(inquiry, &rounded);
    return as_exact.chance < as_rounded.chance ? as_exact : as_rounded;
}

static Claim claim_of(const Inquiry *inquiry, const Constant *constant, const char *context)
{
    double value = constant->value;
    return (Claim){.constant = constant,
                   .value = value,
                   .unit = MIN(rounding_unit(value), 1),
                   .context = context,
                   .excuse = (is_favourite(value) ? 4 : 1) * (words_match(context, GOAL_WORDS) ? 10 : 1) *
                             (literals_select_by(inquiry->literals, value) ? 100 : 1) *
                             (inquiry_is_label(inquiry, value) ? 100 : 1)};
}

static void report(Inquiry *inquiry, const Claim *claim, const Finding *finding, double highest_chance,
                   const char *place)
{
    gboolean guilty = finding->chance <= highest_chance;
    if (!finding->cell || finding->chance > MIN(highest_chance * DOUBT_FACTOR, DOUBT_CHANCE) ||
        !g_hash_table_add(inquiry->reported, (gpointer)claim->constant))
        return;
    g_autofree char *typed = g_strndup(claim->constant->spelling, claim->constant->size);
    g_autofree char *result = result_describe(finding->result, finding->cell);
    g_autofree char *exact = fact_number_text(finding->cell->value);
    inquiry_report(inquiry, guilty ? VERDICT_RESULT : VERDICT_DOUBT, constant_spot(claim->constant),
                   "%s %s\nIt is %s (%s)\n%s", typed,
                   guilty ? "is a typed-in result" : "may be a typed-in result", result, exact, place);
}

/* A numeral with the word on either side of it, by which it is known again in another text. */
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

/* The constant that a numeral in the report comes from, if it is fixed. Without the altered trial, only a
 * string that has the same words around it shows that. */
static const Constant *source_of(const Inquiry *inquiry, const char *text, const Numeral *numeral,
                                 GHashTable *altered_keys)
{
    gboolean is_year = numeral->bare && numeral->value >= FIRST_YEAR && numeral->value <= LAST_YEAR;
    g_autofree char *key = key_of(text, numeral);
    if (is_year || numeral->value == 0 || (inquiry->altered && !g_hash_table_contains(altered_keys, key)))
        return NULL;
    const Constant *constant = literals_find_number(inquiry->literals, numeral->value, numeral->unit);
    if (!inquiry->altered)
        return constant && !constant->literal->selects && strstr(constant->literal->text, key) ? constant
                                                                                               : NULL;
    return constant || !numeral->percent
               ? constant
               : literals_find_number(inquiry->literals, numeral->value / 100, numeral->unit / 100);
}

static Claim claim_in_text(const Inquiry *inquiry, const char *text, const Numeral *numeral,
                           const Constant *constant)
{
    Claim claim = claim_of(inquiry, constant, text);
    claim.percent = numeral->percent;
    if (!rounds_to(claim.value, numeral->value, numeral->unit)) {
        claim.value *= 100;
        claim.unit *= 100;
    }
    claim.unit = numeral->unit > 1 ? numeral->unit : MIN(claim.unit, numeral->unit);
    if (words_match_before(text, numeral->start, ROUGHLY))
        claim.excuse /= 80;
    else if (words_match_before(text, numeral->start, BEYOND))
        claim.excuse *= is_precise(claim.value) ? 2 : 4;
    if (is_favourite(claim.value) && words_match(numeral->start + numeral->size, PERIOD))
        claim.excuse *= 20;
    return claim;
}

/* A figure such as "1,234" or "31.7%" that the recipe writes out and has no other use for. */
static gboolean looks_like_a_result(const Inquiry *inquiry, const Claim *claim, const Numeral *numeral)
{
    return !numeral->bare && is_precise(claim->value) && claim->excuse <= 1 &&
           literals_only_quote(inquiry->literals, claim->constant->value);
}

static void examine_numeral(Inquiry *inquiry, const Passage *passage, const Numeral *numeral,
                            const Constant *constant)
{
    Claim claim = claim_in_text(inquiry, passage->text, numeral, constant);
    Finding finding = weigh(inquiry, &claim);
    g_autofree char *quoted = text_one_line(passage->text, 160);
    g_autofree char *place =
        g_strdup_printf("It is fixed in the text of %s: \"%s\"", passage->output, quoted);
    gboolean precise = is_precise(claim.value) || (claim.unit < 1 && claim.value / claim.unit > 100);
    gboolean telling = finding.rank == RANK_NAMED || (precise && finding.rank <= RANK_HEADLINE);
    report(inquiry, &claim, &finding, telling ? TELLING_CHANCE : SHOWN_CHANCE, place);
    if (looks_like_a_result(inquiry, &claim, numeral) &&
        g_hash_table_add(inquiry->reported, (gpointer)constant))
        inquiry_report(inquiry, VERDICT_DOUBT, constant_spot(constant), "%.*s looks like a result\n%s",
                       (int)constant->size, constant->spelling, place);
}

static void examine_texts(Inquiry *inquiry)
{
    g_autoptr(GHashTable) altered_keys = list_keys(inquiry->altered_texts);
    int claims = 0;
    for (guint i = 0; i < inquiry->texts->len; i++) {
        const Passage *passage = &g_array_index(inquiry->texts, Passage, i);
        g_autoptr(GArray) numerals = numerals_in(passage->text);
        for (guint j = 0; j < numerals->len && claims < MAX_CLAIMS; j++) {
            const Numeral *numeral = &g_array_index(numerals, Numeral, j);
            const Constant *constant = source_of(inquiry, passage->text, numeral, altered_keys);
            if (constant && numeral->value >= 10 * MIN(numeral->unit, 1) && ++claims)
                examine_numeral(inquiry, passage, numeral, constant);
        }
    }
}

static void examine_point(Inquiry *inquiry, ShownSeries *series, const Point *point, const Constant *constant)
{
    const Fact *fact = point->fact;
    g_autofree char *context = g_strjoin(" ", fact->series, fact->label, fact->measure, NULL);
    Claim claim = claim_of(inquiry, constant, context);
    /* Among a series of goals, one is soon met exactly. */
    if (series->still_points > 1)
        claim.excuse *= 3.0 * series->still_points;
    Finding finding = weigh(inquiry, &claim);
    claim.percent = TRUE;
    Finding as_percent = claim.value <= 100 ? weigh(inquiry, &claim) : finding;
    if (as_percent.chance < finding.chance)
        finding = as_percent;
    series->reported |= finding.chance <= SHOWN_CHANCE;
    g_autofree char *where = fact_place(fact);
    g_autofree char *place =
        g_strdup_printf("It is shown in %s, and stays when the inputs are altered", where);
    report(inquiry, &claim, &finding, SHOWN_CHANCE, place);
}

static void examine_points(Inquiry *inquiry)
{
    int claims = 0;
    for (guint i = 0; i < inquiry->series->len; i++) {
        ShownSeries *series = inquiry->series->pdata[i];
        gboolean reported = series->reported;
        for (guint j = 0; !reported && j < series->points->len && claims < MAX_CLAIMS; j++) {
            const Point *point = shown_point(series, j);
            const Constant *constant =
                point->still ? literals_find_number(inquiry->literals, point->value, point->fact->unit)
                             : NULL;
            if (constant && constant->value / rounding_unit(constant->value) >= 10 && ++claims)
                examine_point(inquiry, series, point, constant);
        }
    }
}

void find_stated_figures(Inquiry *inquiry)
{
    examine_texts(inquiry);
    examine_points(inquiry);
}

/* A typed-in denominator is never shown, and what is worked out from it does move. */
void find_typed_totals(Inquiry *inquiry)
{
    const GArray *constants = inquiry->literals->constants;
    for (guint i = 0, claims = 0; inquiry->altered && i < constants->len && claims < MAX_CLAIMS; i++) {
        const Constant *constant = &g_array_index(constants, Constant, i);
        const Literal *literal = constant->literal;
        if (literal->is_string || literal->selects || literal->is_option || !is_precise(constant->value))
            continue;
        claims++;
        Claim claim = claim_of(inquiry, constant, "");
        Finding finding = weigh(inquiry, &claim);
        if (finding.cell && finding.result->is_total)
            report(inquiry, &claim, &finding, UNSHOWN_CHANCE,
                   "What is worked out from it will be wrong once the data changes");
    }
}
