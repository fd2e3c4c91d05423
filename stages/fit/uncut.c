#include "stages/fit/uncut.h"

#include "core/base/text.h"
#include "postgres/sql/cuts.h"
#include "stages/fit/order.h"

typedef struct {
    char *description;
    guint serial;        /* among all the recipe's cuts, from 1 */
    gint64 script_rows;  /* of a cut in the script; 0 for one in the SQL */
    guint input, number; /* of a cut in the SQL */
} Cut;

static char *lift(const char *sql, guint number)
{
    g_autoptr(SqlQuery) query = sql_parse(sql);
    g_autoptr(GArray) cuts = sql_cuts(query);
    if (number >= cuts->len)
        die(OUTCOME_FAULT, "a LIMIT was lost in swapping the tables of this query: %s", sql);
    return sql_without_cut(query, &g_array_index(cuts, SqlCut, number));
}

/* Adds a copy of `trial` with the cut lifted. The copy gets a reference's budget, because the cut may be all
 * that kept an input small. */
static const Trial *add_lifted(Fit *fit, const Trial *trial, const Cut *cut)
{
    g_autofree char *name = g_strdup_printf("%s-uncut-%u", trial->name, cut->serial);
    g_autofree char *data = g_strconcat(trial->data, " with the limit lifted", NULL);
    Trial *lifted = plan_add_trial(fit->plan, name, ROLE_REFERENCE, data);
    lifted->large = lifted->optional = TRUE;
    lifted->timezone = g_strdup(trial->timezone);
    lifted->database = g_strdup(trial->database);
    lifted->parameters = json_incref(trial->parameters);
    lifted->cut = g_strdup(cut->description);
    lifted->lifted = cut->script_rows ? json_pack("[I]", (json_int_t)cut->script_rows) : NULL;
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        g_autofree char *sql =
            !cut->script_rows && i == cut->input ? lift(input->sql, cut->number) : g_strdup(input->sql);
        trial_add_input(lifted, input->filename, sql)->sort_keys =
            order_sort_keys(fit->recipe->queries->pdata[i]);
    }
    return lifted;
}

static void add_check(Fit *fit, const Trial *whole, const Trial *sample, const Cut *cut)
{
    const Trial *sample_uncut = sample ? add_lifted(fit, sample, cut) : NULL;
    PlanCheck *check = plan_add_check(fit->plan, CHECK_UNCUT, whole, add_lifted(fit, whole, cut));
    check->sample = sample;
    check->sample_uncut = sample_uncut;
}

static char *describe_sql_cut(const Binding *recipe, guint input, const SqlCut *cut)
{
    const SqlToken *place = sql_token(recipe->queries->pdata[input], cut->first);
    g_autofree char *count = text_count(cut->rows);
    g_autofree char *rows = cut->rows < 0 ? g_strdup("") : g_strdup_printf(" of %s rows", count);
    return g_strdup_printf("the %s%s in the query for %s (line %d, column %d)", cut->is_cap ? "cap" : "LIMIT",
                           rows, binding_filename(recipe, input), place->line, place->column);
}

void plan_uncut_trials(Fit *fit, const Trial *whole, const Trial *sample)
{
    guint serial = 0;
    for (guint input = 0; input < fit->recipe->queries->len; input++) {
        g_autoptr(GArray) cuts = sql_cuts(fit->recipe->queries->pdata[input]);
        for (guint i = 0; i < cuts->len; i++) {
            g_autofree char *description =
                describe_sql_cut(fit->recipe, input, &g_array_index(cuts, SqlCut, i));
            add_check(fit, whole, sample, &(Cut){description, ++serial, .input = input, .number = i});
        }
    }
    json_auto_t *script_cuts = job_read(fit->job, JOB_SCRIPT_CUTS);
    size_t i;
    json_t *cut;
    json_array_foreach (script_cuts, i, cut) {
        g_autofree char *count = text_count(json_count(cut, "rows"));
        g_autofree char *description = g_strdup_printf("the cut of %s rows in the script (line %d)", count,
                                                       (int)json_count(cut, "line"));
        add_check(fit, whole, sample, &(Cut){description, ++serial, .script_rows = json_count(cut, "rows")});
    }
}
