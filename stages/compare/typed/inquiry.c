#include "stages/compare/typed/inquiry.h"

enum {
    MAX_REJECTIONS = 20,
    MAX_DOUBTS = 5,
    QUOTED_CONSTANTS = 4
};

/* A cell reads on from its row's heading, unless that would add numbers of its own. */
static char *cell_text(const Fact *fact, GStringChunk *strings)
{
    if (fact->source != FACT_TABLE || strpbrk(fact->label, "0123456789"))
        return (char *)fact->text;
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
            g_array_append_vals(texts, &(Passage){(char *)fact->output, cell_text(fact, strings)}, 1);
    }
    return texts;
}

Inquiry *inquiry_new(Job *job, const Task *task, const Reading *original, const Reading *altered)
{
    GStringChunk *strings = g_string_chunk_new(4096);
    Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){.job = job,
                         .recipe = task->recipe,
                         .original = original,
                         .altered = altered,
                         .literals = literals_load(job, task->recipe),
                         .series = shown_list(original),
                         .altered_series = shown_list(altered),
                         .texts = list_texts(original, strings),
                         .altered_texts = list_texts(altered, strings),
                         .strings = strings,
                         .labels = g_hash_table_new(g_str_hash, g_str_equal),
                         .reported = g_hash_table_new(NULL, NULL)};
    shown_pair(inquiry->series, inquiry->altered_series);
    inquiry->results = results_gather(job, inquiry->series);
    for (guint i = 0; i < original->facts->list->len; i++)
        if (facts_at(original->facts, i)->source != FACT_TEXT)
            g_hash_table_add(inquiry->labels, (gpointer)facts_at(original->facts, i)->label);
    return inquiry;
}

void inquiry_free(Inquiry *inquiry)
{
    results_free(inquiry->results);
    literals_free(inquiry->literals);
    g_ptr_array_unref(inquiry->series);
    g_ptr_array_unref(inquiry->altered_series);
    g_array_unref(inquiry->texts);
    g_string_chunk_free(inquiry->strings);
    g_array_unref(inquiry->altered_texts);
    g_hash_table_unref(inquiry->labels);
    g_hash_table_unref(inquiry->reported);
    g_free(inquiry);
}

gboolean inquiry_is_label(const Inquiry *inquiry, double value)
{
    char label[G_ASCII_DTOSTR_BUF_SIZE];
    return g_hash_table_contains(inquiry->labels, g_ascii_formatd(label, sizeof label, "%.15g", value));
}

GPtrArray *inquiry_constants_of(const Inquiry *inquiry, const ShownSeries *series)
{
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    guint missing = 0;
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = shown_point(series, i);
        const Constant *constant = literals_find_number(inquiry->literals, point->value, point->fact->unit);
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

/* Without NULLs and repeats. A short number may have been found anywhere, so those go if others remain. */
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

Spot inquiry_claim(Inquiry *inquiry, const GPtrArray *constants)
{
    for (guint i = 0; i < constants->len; i++)
        if (constants->pdata[i])
            g_hash_table_add(inquiry->reported, constants->pdata[i]);
    return constants_spot(constants);
}

Spot constants_spot(const GPtrArray *constants)
{
    g_autoptr(GPtrArray) ordered = in_typing_order(constants);
    return ordered->len ? constant_spot(ordered->pdata[0]) : (Spot){0};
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

static char *describe_spot(Spot spot)
{
    if (!spot.source)
        return g_strdup("");
    return g_strdup_printf("%s%s, line %d: ", g_str_equal(spot.source, "script") ? "the " : "the query for ",
                           spot.source, spot.line);
}

void inquiry_report(Inquiry *inquiry, Verdict verdict, Spot spot, const char *format, ...)
{
    static const struct {
        Code code;
        const char *hint;
    } NOTES[] = {[VERDICT_DOUBT] = {CODE_TYPED_IN_UNCLEAR,
                                    "If it is a result, compute it from the inputs. A goal or other "
                                    "fixed fact can stay."},
                 [VERDICT_RESULT] = {CODE_TYPED_IN_RESULT,
                                     "Compute it from the inputs, in the SQL or the script, so that a "
                                     "rerun shows that day's result."},
                 [VERDICT_WINNER] = {CODE_TYPED_IN_WINNER,
                                     "Take the label from the inputs, as with idxmax() and an "
                                     "f-string, or leave the claim out."}};
    if (verdict == VERDICT_DOUBT ? inquiry->doubts++ >= MAX_DOUBTS : inquiry->rejections++ >= MAX_REJECTIONS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *where = describe_spot(spot);
    json_t *note = verdict == VERDICT_DOUBT
                       ? job_warn(inquiry->job, NOTES[verdict].code, "%s%s", where, message)
                       : job_reject(inquiry->job, NOTES[verdict].code, "%s%s", where, message);
    job_hint(note, "%s", NOTES[verdict].hint);
    if (spot.source)
        job_locate(note, spot.source, spot.line, spot.column);
}
