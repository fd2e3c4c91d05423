#include "stages/fit/elsewhere.h"

#include "core/request/parameters.h"
#include "core/request/tables.h"
#include "postgres/db/casts.h"
#include "postgres/db/placement.h"
#include "stages/fit/databases.h"
#include "stages/fit/texts.h"

enum {
    MAX_VALUE_TRIALS = 20,
    MAX_DATASET_TRIALS = 6,
};

static Recipe *copy_recipe(const Fit *fit, const Recipe *recipe)
{
    json_auto_t *json = recipe_to_json(recipe);
    Recipe *copy = recipe_from_json(json);
    g_ptr_array_add(fit->recipes, copy);
    return copy;
}

/* `name` is one parameter to give `value`, or NULL. */
static Binding *bind_copy(const Fit *fit, const Recipe *recipe, const json_t *dataset, const char *name,
                          const json_t *value, GError **error)
{
    Recipe *copy = copy_recipe(fit, recipe);
    Dataset place = dataset_read(dataset);
    if (dataset_apply(&place, copy, error) && name)
        parameters_set(copy->parameters, copy->values, name, value, NULL);
    return binding_new(copy);
}

Fit fit_on_dataset(const Fit *fit, const json_t *dataset, const json_t *tables, GError **error)
{
    Fit other = *fit;
    other.tables = tables;
    other.dataset = json_text(dataset, "name");
    other.recipe = bind_copy(fit, fit->task->recipe, dataset, NULL, NULL, error);
    other.current = bind_copy(fit, fit->task->current, dataset, NULL, NULL, NULL);
    return other;
}

/* The current version goes first, since the rewrite answers only for what that one can do. It takes
 * `description`, which may be NULL for the usual one. */
static PlanCheck *add_pair(Fit *fit, const char *name, TrialRole role, Side side, char *description)
{
    binding_resolve(fit->recipe, fit->relations, fit->tables);
    binding_resolve(fit->current, fit->relations, fit->tables);
    g_free(casts_apply(fit->recipe));
    g_free(casts_apply(fit->current));
    g_autoptr(Data) data = data_new(fit, side);
    if (description) {
        g_free(data->description);
        data->description = description;
    }
    g_autofree char *reference_name = g_strconcat(name, "-reference", NULL);
    Trial *reference = fit_add_trial(fit, reference_name, role, fit->current, data);
    Trial *trial = fit_add_trial(fit, name, role, fit->recipe, data);
    reference->optional = trial->optional = TRUE;
    PlanCheck *check = plan_add_check(fit->plan, CHECK_AGREES, trial, reference);
    check->if_expected_runs = TRUE;
    fit_lock(fit, side, FALSE);
    return check;
}

static void add_value_pair(Fit *fit, const char *name, json_t *value, int number)
{
    g_auto(Fit) other = *fit;
    other.tables = NULL;
    other.recipe = bind_copy(fit, fit->task->recipe, NULL, name, value, NULL);
    other.current = bind_copy(fit, fit->task->current, NULL, name, value, NULL);
    json_auto_t *changed = json_pack("{sO}", name, value);
    g_autoptr(Data) own = data_new(fit, OWN_TABLES);
    g_autofree char *trial = g_strdup_printf("values-%d", number), *spelled = parameters_describe(changed);
    add_pair(&other, trial, ROLE_COMPARED, OWN_TABLES,
             g_strdup_printf("%s with %s", own->description, spelled))
        ->unlike = plan_first_in_role(fit->plan, ROLE_ORIGINAL);
}

/* {name: [value]} */
static json_t *list_other_values(Fit *fit)
{
    json_t *all = json_object(), *declaration;
    const char *name;
    json_object_foreach (fit->task->current->parameters, name, declaration) {
        json_auto_t *found =
            parameter_is_text(declaration) ? texts_beside(fit, json_text(declaration, "default")) : NULL;
        json_object_set_new(all, name, parameter_other_values(declaration, found));
    }
    return all;
}

/* Each parameter has its first other value tried before any has its second. */
void plan_other_values(Fit *fit)
{
    json_auto_t *all = list_other_values(fit);
    int planned = 0;
    for (size_t round = 0; round < MAX_VALUE_TRIALS; round++) {
        const char *name;
        json_t *values;
        json_object_foreach (all, name, values)
            if (round < json_array_size(values) && planned < MAX_VALUE_TRIALS)
                add_value_pair(fit, name, json_array_get(values, round), ++planned);
    }
}

/* A dataset that the current version serves. */
typedef struct {
    const json_t *json;
    json_t *tables;
    double rows; /* by the planner's estimates */
    gboolean chosen;
} Served;

static void served_clear(gpointer served)
{
    json_decref(((Served *)served)->tables);
}

/* The first table that the inputs would read under that map and that is not there, or NULL. Adds up the rows
 * of the others. */
static const char *find_missing(Binding *binding, const GPtrArray *relations, const json_t *tables,
                                double *rows)
{
    binding_resolve(binding, relations, tables);
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        if (!binding_is_input(binding, mention))
            continue;
        if (!mention->mapped)
            return mention->key ? json_text(tables, mention->key) : mention->table->written;
        *rows += (double)MAX(mention->mapped->rows, 0);
    }
    return NULL;
}

/* As the batch decides it, so that a database that has nothing to do with the analysis is left alone. */
static gboolean may_apply(const Fit *fit, Binding *binding, const Dataset *dataset)
{
    g_auto(Placement) placement = placement_of(binding, fit->relations, dataset, NULL);
    return placement.applies;
}

static void consider(const Fit *fit, Binding *new, Binding *old, const json_t *json, GArray *served)
{
    Dataset dataset = dataset_read(json);
    Fit there = *fit;
    if (!may_apply(fit, old, &dataset) || !databases_enter(&there, json))
        return;
    g_auto(Placement) before = placement_of(old, there.relations, &dataset, fit->datasets);
    double rows = 0, unused = 0;
    if (!before.applies || before.mixed || find_missing(old, there.relations, before.tables, &rows))
        return;
    g_auto(Placement) after = placement_of(new, there.relations, &dataset, fit->datasets);
    const char *missing = find_missing(new, there.relations, after.tables, &unused);
    if (missing)
        job_reject(fit->job, CODE_UNKNOWN_TABLE,
                   "the rewrite would fail on the dataset %s, which has no table %s", dataset.name, missing);
    else if (!after.applies)
        job_reject(fit->job, CODE_DATASET_NOT_APPLICABLE,
                   "the dataset %s maps none of the tables that the rewrite reads", dataset.name);
    else if (after.mixed)
        job_reject(fit->job, CODE_MIXED_DATASETS, "with the rewrite, %s", after.mixed);
    json_object_update(after.tables, before.tables);
    g_array_append_val(served,
                       ((Served){.json = json, .tables = g_steal_pointer(&after.tables), .rows = rows}));
}

static int smallest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const Served *)a)->rows, second = ((const Served *)b)->rows;
    return (first > second) - (first < second);
}

static gboolean is_like_a_chosen_one(const GArray *served, const Served *one, const char *key)
{
    for (guint i = 0; i < served->len; i++) {
        const Served *other = &g_array_index(served, Served, i);
        json_t *own = json_object_get(one->json, key), *theirs = json_object_get(other->json, key);
        if (other->chosen && (own == theirs || json_equal(own, theirs)))
            return TRUE;
    }
    return FALSE;
}

/* The smallest, the middle one and the largest, then those of another zone or other values, then any. */
static void choose_spread(GArray *served)
{
    g_array_sort(served, smallest_first);
    int count = 0;
    for (guint i = 0; i < served->len; i++) {
        Served *one = &g_array_index(served, Served, i);
        one->chosen = i == 0 || i == served->len / 2 || i == served->len - 1;
        count += one->chosen;
    }
    const char *const keys[] = {"timezone", "parameters", NULL};
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        for (guint i = 0; i < served->len && count < MAX_DATASET_TRIALS; i++) {
            Served *one = &g_array_index(served, Served, i);
            if (one->chosen || (keys[key] && is_like_a_chosen_one(served, one, keys[key])))
                continue;
            one->chosen = TRUE;
            count++;
        }
    }
}

static void add_dataset_pair(Fit *fit, const Served *served, int number)
{
    g_autoptr(GError) unsuited = NULL;
    g_auto(Fit) other = fit_on_dataset(fit, served->json, served->tables, &unsuited);
    g_autofree char *trial = g_strdup_printf("dataset-%d", number);
    if (!unsuited && databases_enter(&other, served->json))
        add_pair(&other, trial, ROLE_REFERENCE, MAPPED_TABLES, NULL);
}

void plan_other_datasets(Fit *fit)
{
    g_autoptr(GArray) served = g_array_new(FALSE, FALSE, sizeof(Served));
    g_array_set_clear_func(served, served_clear);
    g_autoptr(Binding) new = binding_with_guards(fit->task->recipe);
    g_autoptr(Binding) old = binding_with_guards(fit->task->current);
    const char *name;
    json_t *dataset;
    /* The target has trials of its own. */
    json_object_foreach (fit->datasets, name, dataset)
        if (!job_failed(fit->job) && !json_equal(dataset, fit->task->dataset))
            consider(fit, new, old, dataset, served);
    choose_spread(served);
    int planned = 0;
    for (guint i = 0; i < served->len && !job_failed(fit->job); i++)
        if (g_array_index(served, Served, i).chosen)
            add_dataset_pair(fit, &g_array_index(served, Served, i), ++planned);
}

void plan_other_tables(Fit *fit)
{
    size_t i;
    json_t *tables;
    json_array_foreach (fit->task->also_on, i, tables) {
        /* The new version's own `tables` have trials already. */
        if (json_equal(tables, fit->tables))
            continue;
        g_auto(Fit) other = fit_on_dataset(fit, NULL, tables, NULL);
        g_autofree char *trial = g_strdup_printf("tables-%zu", i + 1);
        double rows = 0;
        if (!find_missing(other.current, fit->relations, tables, &rows))
            add_pair(&other, trial, ROLE_REFERENCE, MAPPED_TABLES, tables_describe(tables));
    }
}
