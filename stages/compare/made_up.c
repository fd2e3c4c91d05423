/* An output is cut into parts (a series, a table, a picture, the numbers in a script, its prose), and each
 * part into columns of numbers. Each column is then looked up in three runs of the script: the original
 * trial, its rerun with other random numbers, and the altered trial, which has the same random numbers and
 * other inputs. */
#include "stages/compare/made_up.h"

#include "report/facts/spelling.h"
#include "report/facts/tags.h"
#include "report/typed_in/profile.h"

enum {
    FEWEST_TO_RECOGNISE = 8 /* how many values must recur before we trust a match that ignores their order */
};

typedef enum {
    ORIGINAL,
    RESEEDED,
    ALTERED,
    RUNS
} Run;

typedef struct {
    GArray *numbers[RUNS]; /* of double, in the page's order */
    gboolean is_position;  /* it holds the marks' positions on an axis, which are labels that are numbers */
} Column;

typedef struct {
    char *place; /* for people */
    FactSource source;
    GHashTable *columns; /* by name */
} Part;

typedef struct {
    GPtrArray *list;
    GHashTable *by_key;
    GArray *original; /* every number in the original run's output */
    Run run;          /* the run whose output is being read */
} Parts;

static void column_free(gpointer data)
{
    for (Run run = 0; run < RUNS; run++)
        g_array_unref(((Column *)data)->numbers[run]);
    g_free(data);
}

static void part_free(gpointer data)
{
    Part *part = data;
    g_free(part->place);
    g_hash_table_unref(part->columns);
    g_free(part);
}

/* Finds the part with this key, or adds it. It takes ownership of both strings. */
static Part *find_part(Parts *parts, char *key, char *place, FactSource source)
{
    g_autofree char *spare = place;
    Part *part = g_hash_table_lookup(parts->by_key, key);
    if (!part) {
        part = g_new(Part, 1);
        *part = (Part){g_steal_pointer(&spare), source,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, column_free)};
        g_ptr_array_add(parts->list, part);
    }
    g_hash_table_insert(parts->by_key, key, part);
    return part;
}

/* `name` is NULL for the positions. */
static void add_number(const Parts *parts, Part *part, const char *name, double number)
{
    if (isnan(number))
        return;
    Column *column = g_hash_table_lookup(part->columns, name ? name : "\n");
    if (!column) {
        column = g_new(Column, 1);
        column->is_position = !name;
        for (Run run = 0; run < RUNS; run++)
            column->numbers[run] = g_array_new(FALSE, FALSE, sizeof(double));
        g_hash_table_insert(part->columns, g_strdup(name ? name : "\n"), column);
    }
    g_array_append_val(column->numbers[parts->run], number);
    if (parts->run == ORIGINAL)
        g_array_append_val(parts->original, number);
}

static void add_facts(Parts *parts, const Facts *facts)
{
    g_autoptr(GHashTable) namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Part *part = NULL;
    const Fact *first = NULL;
    for (guint i = 0; i < facts->list->len; i++) {
        const Fact *fact = facts_at(facts, i);
        gboolean is_text = fact->source == FACT_TEXT;
        if (fact->guide || fact->clock)
            continue;
        if (!first || first->part != fact->part || first->source != fact->source) {
            first = fact;
            Fact whole = {.output = fact->output,
                          .figure = fact->figure,
                          .series = is_text ? "" : fact->series,
                          .label = "",
                          .measure = "value"};
            /* Parts of one name are told apart by their order. */
            char *name = g_strdup_printf("%d %s\n%s", fact->source, whole.figure, whole.series);
            guint order = GPOINTER_TO_UINT(g_hash_table_lookup(namesakes, name)) + 1;
            part = find_part(parts, g_strdup_printf("%u %s", order, name), fact_place(&whole), fact->source);
            g_hash_table_insert(namesakes, name, GUINT_TO_POINTER(order));
        }
        add_number(parts, part, is_text ? fact->series : fact->measure, fact->number);
        if (fact->source == FACT_CHART && (i == 0 || fact[-1].label != fact->label))
            add_number(parts, part, NULL, number_of_text(fact->label));
    }
}

static double hash_of(const char *start, const char *end)
{
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)start, (gsize)(end - start));
    digest[12] = '\0';
    return (double)g_ascii_strtoull(digest, NULL, 16);
}

/* Adds the parts that have no facts. A picture counts as one number, a hash of its bytes. A <script> counts
 * as all the numbers in its code. */
static void add_unread(Parts *parts, const char *output, const Document *document)
{
    Part *script = NULL;
    for (guint at = 0, pictures = 0, scripts = 0; at < document->tokens->len; at++) {
        const Token *token = document_token(document, at);
        gboolean starts = token->kind == TOKEN_START_TAG;
        if (starts && tag_is(token, "script")) {
            scripts++;
            script = find_part(parts, g_strdup_printf("script %u", scripts),
                               g_strdup_printf("%s, script %u", output, scripts), FACT_CHART);
        } else if (starts && (tag_is(token, "img") || tag_is(token, "svg"))) {
            const Token *last =
                document_token(document, at = tag_is(token, "svg") ? element_end(document, at) : at);
            pictures++;
            Part *picture = find_part(parts, g_strdup_printf("picture %u", pictures),
                                      g_strdup_printf("%s, picture %u", output, pictures), FACT_CHART);
            add_number(parts, picture, "bytes", hash_of(token->text, last->text + last->length));
        } else if (script && token->kind == TOKEN_NUMBER) {
            add_number(parts, script, "code", g_ascii_strtod(token->text, NULL));
        }
    }
}

static gboolean starts_with(const GArray *whole, const GArray *start)
{
    return start->len > 0 && start->len <= whole->len &&
           memcmp(whole->data, start->data, start->len * sizeof(double)) == 0;
}

static gboolean follows_seed(const Column *column)
{
    const GArray *original = column->numbers[ORIGINAL], *reseeded = column->numbers[RESEEDED];
    return original->len && !(original->len == reseeded->len && starts_with(original, reseeded));
}

static GHashTable *distinct(const GArray *numbers)
{
    GHashTable *set = g_hash_table_new(g_double_hash, g_double_equal);
    for (guint i = 0; i < numbers->len; i++)
        g_hash_table_add(set, &g_array_index(numbers, double, i));
    return set;
}

static guint count_among(const GArray *numbers, GHashTable *set)
{
    guint count = 0;
    for (guint i = 0; i < numbers->len; i++)
        count += g_hash_table_contains(set, &g_array_index(numbers, double, i));
    return count;
}

/* Whether the column has the same numbers on other inputs, but not with another seed.
 *
 * The altered trial has fewer rows, so a script that draws a number for each row gives only the first of the
 * original's numbers. If it then sorts or groups them, they may turn up in any order and in other parts. For
 * that case they are looked up in `seen`, the set of all numbers in the original output. */
static gboolean ignores_inputs(const Column *column, GHashTable *seen)
{
    const GArray *original = column->numbers[ORIGINAL], *reseeded = column->numbers[RESEEDED],
                 *altered = column->numbers[ALTERED];
    if (starts_with(original, altered))
        return !starts_with(reseeded, altered);

    return altered->len >= FEWEST_TO_RECOGNISE && count_among(altered, seen) == altered->len &&
           2 * count_among(reseeded, seen) < reseeded->len;
}

/* For a column that does not follow the seed: whether it holds real values, so that the random column beside
 * it is only jitter. It does if it changes with the inputs, or holds several values. But positions that stay
 * the same and never repeat are only labels, one for each mark. */
static gboolean is_real(const Column *column)
{
    g_autoptr(GHashTable) seen = distinct(column->numbers[ORIGINAL]);
    gboolean moves = count_among(column->numbers[ALTERED], seen) < column->numbers[ALTERED]->len;
    guint kinds = g_hash_table_size(seen);
    return kinds &&
           (moves || (kinds > 1 && (!column->is_position || kinds < column->numbers[ORIGINAL]->len)));
}

static gboolean is_made_up(const Part *part, GHashTable *seen)
{
    gboolean random = FALSE;
    g_autoptr(GList) columns = g_hash_table_get_values(part->columns);
    for (const GList *item = columns; item; item = item->next) {
        /* A table has no jitter, so its real columns do not excuse a random one. */
        if (follows_seed(item->data) ? !ignores_inputs(item->data, seen)
                                     : part->source != FACT_TABLE && is_real(item->data))
            return FALSE;
        random |= follows_seed(item->data);
    }
    return random;
}

/* Returns the place in the output that shows made-up values, or NULL. Prose may rightly hold a random
 * reference number, so it counts only when the output has no other numbers. */
static char *find_made_up(const Trials *trials, const char *const names[RUNS], const char *output)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(part_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) original = g_array_new(FALSE, FALSE, sizeof(double));
    for (Parts parts = {list, by_key, original, 0}; parts.run < RUNS; parts.run++) {
        g_autoptr(Document) document = trials_document(trials, names[parts.run], output);
        g_autoptr(Reading) reading = trials_new_reading(trials);
        reading->keeps_rows = TRUE;
        reading_add(reading, output, document);
        add_facts(&parts, reading->facts);
        add_unread(&parts, output, document);
    }
    g_autoptr(GHashTable) seen = distinct(original);
    const Part *prose = NULL;
    gboolean only_prose = TRUE;
    for (guint i = 0; i < list->len; i++) {
        const Part *part = list->pdata[i];
        if (part->source == FACT_TEXT)
            prose = part;
        else if (is_made_up(part, seen))
            return g_strdup(part->place);
        else
            only_prose &= g_hash_table_size(part->columns) == 0;
    }
    return only_prose && prose && is_made_up(prose, seen) ? g_strdup(prose->place) : NULL;
}

/* Whether the altered inputs really differ from the original ones. A small input keeps all its rows and its
 * small whole numbers, and a report that stays the same then proves nothing. */
static gboolean inputs_were_altered(const Trials *trials)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) original =
        profile_load(trials->job, plan_first_in_role(trials->plan, ROLE_ORIGINAL), strings);
    g_autoptr(GArray) altered =
        profile_load(trials->job, plan_first_in_role(trials->plan, ROLE_ALTERED), strings);
    gboolean moved = FALSE;
    for (guint i = 0; i < original->len; i++) {
        const ProfileFigure *figure = &g_array_index(original, ProfileFigure, i),
                            *other = *figure->by ? NULL : profile_find(altered, figure);
        if (!other || figure->statistic > SUM || !figure->values->len || !other->values->len)
            continue;
        gboolean same = g_array_index(figure->values, ProfileValue, 0).number ==
                        g_array_index(other->values, ProfileValue, 0).number;
        if (same && figure->statistic != ROWS)
            return FALSE;
        moved |= !same;
    }
    return moved;
}

static void reject(Job *job, const char *output, const char *place, int line)
{
    g_autofree char *where = line ? g_strdup_printf("the script, line %d: ", line) : g_strdup("");
    json_t *reason = job_reject(job, CODE_MADE_UP_DATA,
                                "%sthe values in %s come from random numbers\nThey change with the random "
                                "seed, and stay as they are when the inputs are altered",
                                where, place);
    json_put_text(reason, "output", output);
    job_hint(job_locate(reason, "script", line, 0),
             "Compute them from the inputs. A seed does not make random numbers data. In place of "
             "df.sample(), pick rows by a rule, such as sort_values() and head().");
}

static const char *rerun_of(const Trials *trials, const char *trial, RerunKind kind)
{
    g_autoptr(GPtrArray) reruns = tested_reruns(trials->tested, trial, kind);
    return reruns->len ? ((const TrialResult *)reruns->pdata[0])->name : NULL;
}

gboolean check_made_up(const Trials *trials)
{
    const char *original = trials_passed_in_role(trials, ROLE_ORIGINAL),
               *reseeded = rerun_of(trials, original, RERUN_RESEEDED);
    if (!reseeded || trials_rows(trials, original) == 0)
        return FALSE;
    /* The original is set against two runs on other inputs. The first is the altered trial or, if altering
     * changed nothing, the empty one. The second is the scaled rerun. That keeps every row, so a random
     * number for each row stays the same there, even if the script then groups the numbers or draws them as a
     * picture. */
    gboolean altered = inputs_were_altered(trials), found = FALSE;
    const char *others[] = {trials_passed_in_role(trials, altered ? ROLE_ALTERED : ROLE_EMPTY),
                            altered ? rerun_of(trials, original, RERUN_SCALED) : NULL};
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autofree char *place = NULL;
        for (size_t other = 0; other < G_N_ELEMENTS(others) && !place; other++)
            if (others[other])
                place = find_made_up(trials, (const char *[RUNS]){original, reseeded, others[other]},
                                     outputs->pdata[i]);
        if (place)
            reject(trials->job, outputs->pdata[i], place, tested_find(trials->tested, original)->random_line);
        found |= place != NULL;
    }
    return found;
}
