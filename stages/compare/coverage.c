#include "stages/compare/coverage.h"

enum {
    GAPS_LISTED = 50
};

void coverage_clear(Coverage *coverage)
{
    json_decref(coverage->compared);
    json_decref(coverage->not_compared);
}

void coverage_add_gap(Coverage *coverage, const char *output, const char *what, const char *why)
{
    size_t i;
    json_t *gap;
    json_array_foreach (coverage->not_compared, i, gap)
        if (g_strcmp0(json_text(gap, "output"), output) == 0 && g_str_equal(json_text(gap, "what"), what))
            return;
    if (json_array_size(coverage->not_compared) < GAPS_LISTED)
        json_array_append_new(coverage->not_compared,
                              json_pack("{ss* so so}", "output", output, "what", json_from_text(what), "why",
                                        json_from_text(why)));
}

/* Equal for the same content in any order. */
static guint64 digest_of(const Report *report, const char *what)
{
    guint64 digest = 0;
    for (guint i = 0; i < report->unread->len; i++)
        if (g_array_index(report->unread, Unread, i).what == what)
            digest += (guint64)g_array_index(report->unread, Unread, i).digest + 1;
    return digest;
}

static void add_unread(Coverage *coverage, const Comparison *comparison, const Report *report)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < report->unread->len; i++) {
        const char *what = g_array_index(report->unread, Unread, i).what;
        if (!g_hash_table_add(seen, (gpointer)what))
            continue;
        gboolean same = digest_of(comparison->current, what) == digest_of(comparison->candidate, what);
        coverage_add_gap(coverage, report->output, what,
                         same ? "it cannot be read"
                              : "it cannot be read, and its source differs between the versions");
    }
}

static json_t *count_contents(const Report *report, const char *data)
{
    int blocks[BLOCK_KINDS] = {0}, values = 0, stated = 0;
    for (guint i = 0; i < report->blocks->len; i++) {
        const Block *block = report->blocks->pdata[i];
        blocks[block->kind]++;
        values += (int)(block_count_marks(block) * MAX(block->columns->len, 1));
    }
    for (guint i = 0; i < report->sentences->len; i++)
        for (guint j = 0; j < sentence_at(report, i)->values->len; j++)
            stated += !value_at(sentence_at(report, i)->values, j)->optional;
    return values || stated ? json_pack("{ss ss si si si si}", "output", report->output, "data", data,
                                        "charts", blocks[BLOCK_CHART], "tables", blocks[BLOCK_TABLE],
                                        "values", values, "text_values", stated)
                            : NULL;
}

void coverage_add(Coverage *coverage, const Comparison *comparison, const char *data)
{
    const Report *report = comparison->current;
    json_t *contents = count_contents(report, data);
    g_autofree char *everything = g_strconcat("everything on ", data, NULL);
    if (contents)
        json_array_append_new(coverage->compared, contents);
    else if (!report->unread->len)
        coverage_add_gap(coverage, report->output, everything,
                         "it has no chart, no table and no computed value in its text");
    add_unread(coverage, comparison, report);
    add_unread(coverage, comparison, comparison->candidate);
    for (guint i = 0; i < comparison->remarks->len; i++)
        if (difference_at(comparison->remarks, i)->kind == REMARK_UNCHECKED)
            coverage_add_gap(coverage, report->output, "what only the candidate shows",
                             "it may stand for something that cannot be read");
}

static char *list_gaps(const Coverage *coverage)
{
    GString *text = g_string_new(NULL);
    size_t i;
    json_t *gap;
    json_array_foreach (coverage->not_compared, i, gap)
        g_string_append_printf(text, "\n%s%s%s: %s", json_text(gap, "what"),
                               json_text(gap, "output") ? " in " : "", json_text_or(gap, "output", ""),
                               json_text(gap, "why"));
    return g_string_free(text, FALSE);
}

void coverage_publish(const Coverage *coverage, Job *job, gboolean different)
{
    gboolean any = json_array_size(coverage->compared) > 0,
             all = any && !json_array_size(coverage->not_compared);
    json_put_text(job->reply, "comparison",
                  different ? "different"
                  : all     ? "matched"
                  : any     ? "partial"
                            : "not_compared");
    json_put(job->reply, "compared", coverage->compared);
    json_put(job->reply, "not_compared", coverage->not_compared);
    if (different || all)
        return;
    g_autofree char *gaps = list_gaps(coverage);
    const char *summary = any ? "what could be compared is the same, but not everything could be"
                              : "nothing could be compared, so the two versions are not known to agree";
    if (job->settings->compare.require_match)
        job_hint(job_reject(job, CODE_NOT_COMPARED, "%s%s", summary, gaps),
                 "compare.require_match is set. Show results as Plotly charts, HTML tables or text; if the "
                 "current version does not, save that as an edit first.");
    else
        job_warn(job, CODE_NOT_COMPARED, "%s%s", summary, gaps);
}
