#include "stages/fit/fit.h"

#include "stages/fit/order.h"

enum {
    MAX_TABLES_NAMED = 4
};

/* Names the tables that the binding reads, for messages. On the mapped side it names only the replacement
 * tables, if there are any. */
static char *describe(const Binding *binding, Side side)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        const Relation *relation = mention_relation(mention, side);
        if (relation && (side == OWN_TABLES || mention->key) &&
            !g_ptr_array_find(labels, relation->label, NULL))
            g_ptr_array_add(labels, relation->label);
    }
    if (!labels->len && side == MAPPED_TABLES)
        return describe(binding, OWN_TABLES);
    if (!labels->len || labels->len > MAX_TABLES_NAMED)
        return g_strdup(side == OWN_TABLES ? "its own tables" : "the chosen tables");
    GString *text = g_string_new(labels->pdata[0]);
    for (guint i = 1; i < labels->len; i++)
        g_string_append_printf(text, "%s%s", i + 1 < labels->len ? ", " : " and ", (char *)labels->pdata[i]);
    return g_string_free(text, FALSE);
}

void fit_clear(Fit *fit)
{
    g_clear_pointer(&fit->recipe, binding_free);
    g_clear_pointer(&fit->current, binding_free);
}

Data *data_new(const Fit *fit, Side side)
{
    Data *data = g_new(Data, 1);
    *data = (Data){.side = side,
                   .share = 1,
                   .description = fit->dataset && side == MAPPED_TABLES
                                      ? g_strconcat("the dataset ", fit->dataset, NULL)
                                      : describe(fit->recipe, side)};
    return data;
}

void data_free(Data *data)
{
    g_clear_pointer(&data->filters, g_hash_table_unref);
    g_free(data->description);
    g_free(data);
}

GPtrArray *fit_relations_read(const Fit *fit, Side side)
{
    GPtrArray *read = g_ptr_array_new();
    for (guint i = 0; i < fit->relations->len; i++) {
        Relation *relation = fit->relations->pdata[i];
        if (binding_reads(fit->recipe, side, relation) ||
            (fit->current && binding_reads(fit->current, side, relation)))
            g_ptr_array_add(read, relation);
    }
    return read;
}

static gboolean is_listed(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (g_str_equal(json_string_value(json_array_get(names, i)), name))
            return TRUE;
    return FALSE;
}

void fit_lock(const Fit *fit, Side side, gboolean needed)
{
    json_t *locks = plan_locks(fit->plan, fit->database);
    g_autoptr(GPtrArray) read = fit_relations_read(fit, side);
    for (guint i = 0; i < read->len; i++) {
        const Relation *relation = read->pdata[i];
        if ((needed || relation->readable) && !is_listed(locks, relation->qualified))
            json_array_append_new(locks, json_string(relation->qualified));
    }
}

Trial *fit_add_trial(Fit *fit, const char *name, TrialRole role, const Binding *binding, const Data *data)
{
    Trial *trial = plan_add_trial(fit->plan, name, role, data->description);
    trial->runs_current = binding == fit->current;
    trial->share = data->share;
    trial->database = g_strdup(fit->database);
    if (!plan_locks(fit->plan, fit->database))
        json_object_set_new(fit->plan->elsewhere, fit->database, json_array());
    trial->timezone = g_strdup(binding->recipe->timezone);
    trial->parameters = binding->recipe->parameters ? json_incref(binding->recipe->values) : NULL;
    for (guint i = 0; i < binding->queries->len; i++) {
        g_autofree char *sql = binding_sql(binding, i, data->side, data->filters);
        trial_add_input(trial, binding_filename(binding, i), sql)->sort_keys =
            trial->runs_current ? order_sort_keys(binding->queries->pdata[i]) : NULL;
    }
    return trial;
}

gboolean fit_recover(Fit *fit)
{
    if (db_recover(fit->db))
        return TRUE;
    if (fit->job->outcome <= OUTCOME_REJECT)
        db_report(fit->job, fit->db, NULL, NULL);
    return FALSE;
}
