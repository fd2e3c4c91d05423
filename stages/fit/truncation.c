#include "stages/fit/truncation.h"

#include "core/base/text.h"
#include "postgres/sql/cuts.h"
#include "stages/fit/measure.h"

/* Up to this many first rows are each a mark or a line in a report, so a comparison notices a wrong choice of
 * them. More are summed up, and an average of the first half can pass for that of the whole. */
enum {
    MAX_TOP_N = 1000
};

typedef enum {
    KEEPS_ALL,
    DROPS_ROWS,
    CANNOT_TELL,
} Effect;

typedef struct {
    Fit *fit;
    const Data *original, *sample, *target;
    GString *suspects; /* a line for each */
} Check;

/* The whole query's rows with and without the cut: for a cut whose SELECT cannot run alone. */
static Effect effect_on_result(Fit *fit, const SqlQuery *query, const SqlCut *cut)
{
    g_autofree char *lifted = sql_without_cut(query, cut);
    g_autofree char *with = measure_digest(fit->db, query->text);
    g_autofree char *without = with ? measure_digest(fit->db, lifted) : NULL;
    if (without)
        return g_str_equal(with, without) ? KEEPS_ALL : DROPS_ROWS;
    fit_recover(fit);
    return CANNOT_TELL;
}

static Effect effect_of(Fit *fit, guint input, guint number, const Data *data)
{
    if (!data || job_failed(fit->job))
        return CANNOT_TELL;
    g_autofree char *sql = binding_sql(fit->recipe, input, data->side, data->filters);
    g_autoptr(SqlQuery) query = sql_parse(sql);
    g_autoptr(GArray) cuts = sql_cuts(query);
    if (number >= cuts->len)
        return CANNOT_TELL;
    const SqlCut *cut = &g_array_index(cuts, SqlCut, number);
    if (cut->is_cap || cut->rows < 0)
        return effect_on_result(fit, query, cut);
    g_autofree char *select = sql_cut_select(query, cut);
    gint64 rows = measure_rows(fit->db, select, cut->rows + 1);
    if (rows != COUNT_FAILED)
        return rows > cut->rows ? DROPS_ROWS : KEEPS_ALL;
    gboolean timed_out = fit->db->problem.code == CODE_QUERY_TIMEOUT;
    return fit_recover(fit) && !timed_out ? effect_on_result(fit, query, cut) : CANNOT_TELL;
}

/* Whether the script takes that many rows, as in head(10), [:10], rank <= 10, or TOP = 10 and nlargest(TOP).
 */
static gboolean script_takes(const char *script, gint64 rows)
{
    static const char TAKE[] =
        "(?:\\b(?:head|tail|nlargest|nsmallest|most_common|sample)\\(\\s*(?:n\\s*=\\s*)?"
        "|\\[\\s*0?\\s*:\\s*|\\[\\s*-|rank.*<=\\s*)";
    g_autofree char *pattern = g_strdup_printf(
        "%s%" G_GINT64_FORMAT "\\b|^\\s*(\\w+)\\s*=\\s*%" G_GINT64_FORMAT "\\s*(?:#.*)?$[\\s\\S]*?%s\\1\\b",
        TAKE, rows, rows, TAKE);
    return g_regex_match_simple(pattern, script, G_REGEX_MULTILINE, 0);
}

static gboolean current_takes(const Binding *current, gint64 rows)
{
    for (guint i = 0; i < current->queries->len; i++) {
        g_autoptr(GArray) cuts = sql_cuts(current->queries->pdata[i]);
        for (guint j = 0; j < cuts->len; j++)
            if (g_array_index(cuts, SqlCut, j).rows == rows)
                return TRUE;
    }
    return script_takes(current->recipe->script, rows);
}

/* Whether the number is in the current version at all, other than as a factor. */
static gboolean current_mentions(const Binding *current, gint64 rows)
{
    g_autofree char *pattern =
        g_strdup_printf("(?<![\\w.*/])(?<![*/] )%" G_GINT64_FORMAT "(?![\\w.]|\\s*\\*)", rows);
    gboolean found = g_regex_match_simple(pattern, current->recipe->script, 0, 0);
    for (guint i = 0; i < current->queries->len && !found; i++)
        found = g_regex_match_simple(pattern, ((const SqlQuery *)current->queries->pdata[i])->text, 0, 0);
    return found;
}

/* A number that the current version knows nothing of is a margin: it may drop only rows that the script would
 * drop anyway on a sample, and rows that matter on the target. */
static gboolean is_top_n(const Binding *current, const SqlCut *cut)
{
    return cut->ordered && cut->rows <= MAX_TOP_N && (cut->rows < 0 || current_mentions(current, cut->rows));
}

static const SqlToken *place_of(const Fit *fit, guint input, const SqlCut *cut)
{
    return sql_token(fit->recipe->queries->pdata[input], cut->first);
}

static char *describe_cut(const Check *check, guint input, const SqlCut *cut, Effect effect)
{
    const SqlToken *place = place_of(check->fit, input, cut);
    g_autofree char *count = text_count(cut->rows);
    g_autofree char *rows = cut->rows < 0 ? g_strdup("") : g_strdup_printf(" of %s rows", count);
    return g_strdup_printf("the %s%s in the query for %s (line %d, column %d) %s rows on %s",
                           cut->is_cap ? "cap" : "LIMIT", rows, binding_filename(check->fit->recipe, input),
                           place->line, place->column, effect == DROPS_ROWS ? "drops" : "may drop",
                           check->target->description);
}

static json_t *locate(json_t *note, const Fit *fit, guint input, const SqlCut *cut)
{
    const SqlToken *place = place_of(fit, input, cut);
    return job_locate(note, binding_filename(fit->recipe, input), place->line, place->column);
}

/* A cut is cleared by any of: the comparison sees it at work, it drops nothing on the target, or the current
 * version takes as many rows. Returns a description of one that is not. The cheapest evidence comes first. */
static char *suspect(const Check *check, guint input, guint number, const SqlCut *cut)
{
    Fit *fit = check->fit;
    if (cut->rows == 0 || cut->rows == 1) /* no margin of safety, and a scalar subquery needs it */
        return NULL;
    gboolean shared = cut->rows > 0 && current_takes(fit->current, cut->rows);
    gboolean visible = shared || is_top_n(fit->current, cut);
    if (visible && effect_of(fit, input, number, check->original) == DROPS_ROWS)
        return NULL;
    Effect effect = effect_of(fit, input, number, check->target);
    if (effect == KEEPS_ALL || (visible && effect_of(fit, input, number, check->sample) == DROPS_ROWS))
        return NULL;
    g_autofree char *description = describe_cut(check, input, cut, effect);
    if (!shared)
        return g_steal_pointer(&description);
    locate(job_warn(
               fit->job, CODE_LIMIT_NOT_COMPARED,
               "%s but on none of the data that is compared. The current version takes as many, but whether "
               "they are the same rows is not checked",
               description),
           fit, input, cut);
    return NULL;
}

static void lift(char **sql, guint number)
{
    g_autoptr(SqlQuery) query = sql_parse(*sql);
    g_autoptr(GArray) cuts = sql_cuts(query);
    if (number >= cuts->len)
        return;
    g_free(*sql);
    *sql = sql_without_cut(query, &g_array_index(cuts, SqlCut, number));
}

/* `sql` has its suspect cuts lifted, and `cut` is the first of them. Where its rows are too many, far more of
 * the first rows can still show whether a top-N was deep enough. Nothing can clear any other cut. */
static char *within_limits(const Check *check, guint input, const SqlCut *cut, const char *sql,
                           const char *description)
{
    Fit *fit = check->fit;
    gint64 limit = fit->job->settings->limits.input_rows, rows = measure_rows(fit->db, sql, limit + 1);
    if (rows == COUNT_FAILED && !fit_recover(fit))
        return NULL;
    if (rows <= limit)
        return g_strdup(sql);
    if (cut->ordered && cut->rows > 0 && cut->rows <= limit / 10)
        return g_strdup_printf("SELECT * FROM (%s\n) AS q LIMIT %" G_GINT64_FORMAT, sql, limit);
    g_autofree char *most = text_count(limit);
    json_t *reason = job_reject(fit->job, CODE_LIMIT_TRUNCATES, "%s: without it there are over %s rows",
                                description, most);
    locate(
        job_hint(reason,
                 "a LIMIT makes the input fit by leaving data out of the report. Aggregate in SQL instead."),
        fit, input, cut);
    return NULL;
}

/* The input's SQL for the uncut trial, or NULL when the job has failed. */
static char *check_input(const Check *check, guint input)
{
    g_autofree char *sql = binding_sql(check->fit->recipe, input, check->target->side, NULL), *first = NULL;
    g_autoptr(GArray) cuts = sql_cuts(check->fit->recipe->queries->pdata[input]);
    const SqlCut *first_cut = NULL;
    /* From the last, since lifting a cut renumbers those after it. */
    for (guint number = cuts->len; number-- > 0;) {
        char *description = suspect(check, input, number, &g_array_index(cuts, SqlCut, number));
        if (!description)
            continue;
        g_string_append_printf(check->suspects, "%s%s", check->suspects->len ? "\n" : "", description);
        lift(&sql, number);
        g_free(first);
        first = description;
        first_cut = &g_array_index(cuts, SqlCut, number);
    }
    if (job_failed(check->fit->job))
        return NULL;
    return first ? within_limits(check, input, first_cut, sql, first) : g_steal_pointer(&sql);
}

/* FALSE too when it cannot be told. */
static gboolean input_within(Fit *fit, guint input, const Data *data, gint64 most)
{
    g_autofree char *sql = binding_sql(fit->recipe, input, data->side, data->filters);
    gint64 rows = measure_rows(fit->db, sql, most + 1);
    if (rows == COUNT_FAILED)
        fit_recover(fit);
    return rows != COUNT_FAILED && rows <= most;
}

/* Whether some input has more than that many rows on the target alone. */
static gboolean outgrows(const Check *check, gint64 rows)
{
    Fit *fit = check->fit;
    for (guint i = 0; i < fit->recipe->queries->len && !job_failed(fit->job); i++)
        if (input_within(fit, i, check->original, rows) &&
            (!check->sample || input_within(fit, i, check->sample, rows)) &&
            !input_within(fit, i, check->target, rows))
            return TRUE;
    return FALSE;
}

/* The sizes of the script's own cuts that the current version does not make, and no comparison can see. */
static json_t *check_script(const Check *check)
{
    json_auto_t *cuts = job_read(check->fit->job, JOB_SCRIPT_CUTS);
    json_t *lifted = json_array(), *cut;
    size_t i;
    json_array_foreach (cuts, i, cut) {
        gint64 rows = json_count(cut, "rows");
        if (current_takes(check->fit->current, rows) || !outgrows(check, rows))
            continue;
        g_autofree char *count = text_count(rows);
        g_string_append_printf(check->suspects, "%sthe script (line %d) keeps %s rows, and has more on %s",
                               check->suspects->len ? "\n" : "", (int)json_count(cut, "line"), count,
                               check->target->description);
        json_array_append_new(lifted, json_integer(rows));
    }
    return lifted;
}

void check_truncation(Fit *fit, const Data *original, const Data *sample, const Data *target)
{
    g_autoptr(GString) suspects = g_string_new(NULL);
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(g_free);
    Check check = {fit, original, sample, target, suspects};
    for (guint i = 0; i < fit->recipe->queries->len && !job_failed(fit->job); i++)
        g_ptr_array_add(queries, check_input(&check, i));
    json_auto_t *lifted = check_script(&check);
    if (job_failed(fit->job) || !suspects->len)
        return;
    g_autofree char *data = g_strconcat(target->description, " with the limit lifted", NULL);
    Trial *uncut = plan_add_trial(fit->plan, "uncut", ROLE_COMPARED, data);
    plan_add_check(fit->plan, CHECK_AGREES, plan_trial(fit->plan, fit->plan->result), uncut);
    for (guint i = 0; i < queries->len; i++)
        trial_add_input(uncut, binding_filename(fit->recipe, i), queries->pdata[i]);
    uncut->lifted = json_array_size(lifted) ? json_incref(lifted) : NULL;
    fit->plan->cut = g_strdup(suspects->str);
}
