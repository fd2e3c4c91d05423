#include "report/typed_in/evidence.h"

enum {
    MAX_REJECTIONS = 20,
    MAX_WARNINGS = 5,
    QUOTED_CONSTANTS = 4
};

/* A table cell's text is read together with its row's heading, unless the heading has digits of its own. */
static const char *cell_text(const Fact *fact, GStringChunk *strings)
{
    if (fact->source != FACT_TABLE || strpbrk(fact->label, "0123456789"))
        return fact->text;
    g_autofree char *text = g_strconcat(fact->label, ": ", fact->text, NULL);
    return g_string_chunk_insert(strings, text);
}

static GArray *list_texts(const Reading *reading, GStringChunk *strings)
{
    GArray *texts = g_array_new(FALSE, FALSE, sizeof(Passage));
    if (!reading)
        return texts;
    g_array_append_vals(texts, reading->passages->data, reading->passages->len);
    for (guint i = 0; i < reading->facts->list->len; i++) {
        const Fact *fact = facts_at(reading->facts, i);
        if (fact->source != FACT_TEXT && fact->text)
            g_array_append_vals(texts, &(Passage){fact->output, cell_text(fact, strings)}, 1);
    }
    return texts;
}

void check_typed_in(Job *job, const Recipe *recipe, const Plan *plan, const Tested *tested,
                    const Reading *original, const Reading *altered)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(Literals) literals = literals_load(job, recipe);
    g_autoptr(GPtrArray) series = shown_list(original);
    g_autoptr(GPtrArray) altered_series = shown_list(altered);
    shown_pair(series, altered_series);
    g_autoptr(GArray) texts = list_texts(original, strings);
    g_autoptr(GArray) altered_texts = list_texts(altered, strings);
    g_autoptr(GPtrArray) results = results_gather(job, plan, series, strings);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < original->facts->list->len; i++)
        if (facts_at(original->facts, i)->source != FACT_TEXT)
            g_hash_table_add(labels, (gpointer)facts_at(original->facts, i)->label);
    Evidence evidence = {job,   recipe,        plan,    tested, altered,  literals, series, altered_series,
                         texts, altered_texts, results, labels, reported, 0,        0};

    /* A rule leaves alone what one before it has reported, so those with the best evidence come first. */
    find_copied_series(&evidence);
    find_copied_lists(&evidence);
    find_stated_figures(&evidence);
    find_typed_totals(&evidence);
    find_stated_winners(&evidence);
    const Trial *trial = plan_first_in_role(plan, ROLE_ALTERED);
    if (altered)
        find_still_figures(&evidence);
    else if (trial && evidence.rejections == 0)
        job_hint(job_warn(job, CODE_TYPED_IN_UNTESTED,
                          "the check for typed-in results is incomplete, since there is no report from "
                          "altered inputs\n%s",
                          tested_find(tested, trial->name)->error),
                 "A script that cannot take other values may also fail on a later day's data.");
}

gboolean evidence_is_label(const Evidence *evidence, double value)
{
    char label[G_ASCII_DTOSTR_BUF_SIZE];
    return g_hash_table_contains(evidence->labels, g_ascii_formatd(label, sizeof label, "%.15g", value));
}

GPtrArray *evidence_constants_of(const Evidence *evidence, const ShownSeries *series)
{
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    guint missing = 0;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = shown_point(series, i);
        const Constant *constant = literals_find_number(evidence->literals, point->value, point->fact->unit);
        g_ptr_array_add(constants, (gpointer)constant);
        if (!constant && ++missing * 4 > series->points->len)
            return NULL;
    }
    return g_steal_pointer(&constants);
}

static int compare_typing_order(gconstpointer first, gconstpointer second)
{
    const Constant *a = *(const Constant *const *)first, *b = *(const Constant *const *)second;
    if (a->literal != b->literal)
        return a->literal < b->literal ? -1 : 1;
    return (a->spelling > b->spelling) - (a->spelling < b->spelling);
}

/* The constants in the order in which they were typed, without NULLs and repeats. Those of one or two
 * characters are left out if there are longer ones, since a short number may have been matched to the wrong
 * place in the code. */
static GPtrArray *in_typing_order(const GPtrArray *constants)
{
    GPtrArray *ordered = g_ptr_array_new();
    for (size_t shortest = 3; shortest > 0 && ordered->len == 0; shortest--) {
        for (guint i = 0; i < constants->len; i++) {
            const Constant *constant = constants->pdata[i];
            if (constant && constant->size >= shortest && (i == 0 || constant != constants->pdata[i - 1]))
                g_ptr_array_add(ordered, (gpointer)constant);
        }
    }
    g_ptr_array_sort(ordered, compare_typing_order);
    return ordered;
}

Location evidence_mark_reported(Evidence *evidence, const GPtrArray *constants)
{
    for (guint i = 0; i < constants->len; i++)
        if (constants->pdata[i])
            g_hash_table_add(evidence->reported, constants->pdata[i]);
    return constants_location(constants);
}

Location constants_location(const GPtrArray *constants)
{
    g_autoptr(GPtrArray) ordered = in_typing_order(constants);
    return ordered->len ? constant_location(ordered->pdata[0]) : (Location){0};
}

char *constants_text(const GPtrArray *constants)
{
    g_autoptr(GPtrArray) ordered = in_typing_order(constants);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(ordered->len, QUOTED_CONSTANTS); i++) {
        const Constant *constant = ordered->pdata[i];
        g_string_append_printf(text, "%s%.*s", i ? ", " : "", (int)MIN(constant->size, 30),
                               constant->spelling);
    }
    return g_string_free(g_string_append(text, ordered->len > QUOTED_CONSTANTS ? ", ..." : ""), FALSE);
}

static char *describe_location(Location location)
{
    if (!location.source)
        return g_strdup("");
    return g_strdup_printf(
        "%s%s, line %d: ", g_str_equal(location.source, "script") ? "the " : "the query for ",
        location.source, location.line);
}

void evidence_report(Evidence *evidence, Code code, Location location, const char *format, ...)
{
    if (code == CODE_TYPED_IN_UNCLEAR ? evidence->warnings++ >= MAX_WARNINGS
                                      : evidence->rejections++ >= MAX_REJECTIONS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *where = describe_location(location);
    json_t *note = code == CODE_TYPED_IN_UNCLEAR ? job_warn(evidence->job, code, "%s%s", where, message)
                                                 : job_reject(evidence->job, code, "%s%s", where, message);
    job_hint(
        note, "%s",
        code == CODE_TYPED_IN_UNCLEAR
            ? "If it is a result, compute it from the inputs. A goal or other fixed fact can stay."
        : code == CODE_TYPED_IN_RESULT
            ? "Compute it from the inputs, in the SQL or the script, so that a rerun shows that day's result."
            : "Take the label from the inputs, as with idxmax() and an f-string, or leave the claim out.");
    if (location.source)
        job_locate(note, location.source, location.line, location.column);
}
