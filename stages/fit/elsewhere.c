#include "stages/fit/elsewhere.h"

#include "core/request/parameters.h"
#include "core/request/tables.h"
#include "postgres/db/casts.h"
#include "postgres/db/measure.h"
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

/* Binds a copy of `recipe` as `dataset` runs it. Unless `name` is NULL, that parameter is set to `value`. */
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

static void resolve(const Fit *fit)
{
    binding_resolve(fit->recipe, fit->relations, fit->tables);
    binding_resolve(fit->current, fit->relations, fit->tables);
    g_free(casts_apply(fit->recipe));
    g_free(casts_apply(fit->current));
}

/* Adds an optional trial of each version, and a check that the two agree. The current version's trial comes
 * first, because the rewrite has to run only where that one does. Takes ownership of `description`, which may
 * be NULL for the default. */
static PlanCheck *add_pair(Fit *fit, const char *name, TrialRole role, Side side, char *description)
{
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
    resolve(&other);
    json_auto_t *changed = json_pack("{sO}", name, value);
    g_autoptr(Data) own = data_new(fit, OWN_TABLES);
    g_autofree char *trial = g_strdup_printf("values-%d", number), *spelled = parameters_describe(changed);
    add_pair(&other, trial, ROLE_COMPARED, OWN_TABLES,
             g_strdup_printf("%s with %s", own->description, spelled))
        ->unlike = plan_first_in_role(fit->plan, ROLE_ORIGINAL);
}

/* The values to try for each parameter, as {name: [value, ...]}. */
static json_t *list_other_values(Fit *fit)
{
    json_t *all = json_object(), *declaration;
    const char *name;
    json_object_foreach (fit->task->current->parameters, name, declaration) {
        json_auto_t *found = parameter_is_text(declaration)
                                 ? texts_find_alternatives(fit, json_text(declaration, "default"))
                                 : NULL;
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
    Fit fit;
    json_t *tables;
    double cost; /* of the current version's queries, by the planner's estimates */
    gboolean chosen;
} ServedDataset;

static void served_clear(gpointer data)
{
    ServedDataset *served = data;
    fit_clear(&served->fit);
    json_decref(served->tables);
}

/* The first table that the resolved binding would read and that is not there, or NULL. */
static const char *find_missing(const Binding *binding, const json_t *tables)
{
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        if (!mention->mapped)
            return mention->key ? json_text(tables, mention->key) : mention->table->written;
    }
    return NULL;
}

/* The planner's cost of a version's queries, or -1 if one cannot be planned, and then db->problem says why.
 * It always rolls back to the Db's mark to release the tables' locks, because a thousand datasets would
 * otherwise hold too many. */
static double plan_cost(Fit *fit, const Binding *binding)
{
    double cost = 0;
    for (guint i = 0; i < binding->queries->len && cost >= 0; i++) {
        g_autofree char *sql = binding_sql(binding, i, MAPPED_TABLES, NULL);
        Estimate estimate;
        cost = measure_estimate(fit->db, sql, &estimate) ? cost + estimate.cost : -1;
    }
    return fit_recover(fit) ? cost : -1;
}

static void check_rewrite_runs(Fit *there, const Placement *placement)
{
    const char *missing = find_missing(there->recipe, there->tables);
    if (missing)
        job_reject(there->job, CODE_UNKNOWN_TABLE,
                   "the rewrite would fail on the dataset %s, which has no table %s", there->dataset,
                   missing);
    else if (!placement->applies)
        job_reject(there->job, CODE_DATASET_NOT_APPLICABLE,
                   "the dataset %s maps none of the tables that the rewrite reads", there->dataset);
    else if (placement->mixed)
        job_reject(there->job, CODE_MIXED_DATASETS, "with the rewrite, %s", placement->mixed);
    else if (plan_cost(there, there->recipe) < 0 && !job_failed(there->job))
        job_reject(there->job, there->db->problem.code, "the rewrite would fail on the dataset %s: %s",
                   there->dataset, there->db->problem.message);
}

/* Both versions, bound together with their guards, because a dataset must map the guards' tables too. */
typedef struct {
    Binding *recipe, *current;
} Versions;

/* Fills in `served`, whose fit must have entered the dataset's database. Returns whether the current version
 * runs on the dataset. */
static gboolean try_dataset(ServedDataset *served, const Versions *versions)
{
    Fit *there = &served->fit;
    Dataset dataset = dataset_read(served->json);
    g_auto(Placement) before = placement_of(versions->current, there->relations, &dataset, there->datasets);
    g_auto(Placement) after = placement_of(versions->recipe, there->relations, &dataset, there->datasets);
    there->tables = served->tables = json_incref(after.tables);
    json_object_update(served->tables, before.tables);
    resolve(there);
    if (!before.applies || before.mixed || find_missing(there->current, there->tables) ||
        (served->cost = plan_cost(there, there->current)) < 0)
        return FALSE;
    check_rewrite_runs(there, &after);
    return TRUE;
}

static void add_if_served(const Fit *fit, const Versions *versions, const json_t *json, GArray *all,
                          GString *broken)
{
    /* Decide whether the dataset applies as the nightly batch does, in the job's own database. That avoids
     * connecting to a database that has nothing to do with the analysis. */
    Dataset dataset = dataset_read(json);
    g_auto(Placement) here = placement_of(versions->current, fit->relations, &dataset, NULL);
    if (!here.applies)
        return;
    g_autoptr(GError) unsuited = NULL;
    ServedDataset served = {.json = json, .fit = fit_on_dataset(fit, json, NULL, &unsuited)};
    gboolean runs = !unsuited && databases_enter(&served.fit, json) && try_dataset(&served, versions);
    databases_leave(&served.fit);
    if (runs) {
        g_array_append_val(all, served);
        return;
    }
    g_string_append_printf(broken, "%s%s", broken->len ? ", " : "", dataset.name);
    served_clear(&served);
}

static int smallest_first(gconstpointer a, gconstpointer b)
{
    double first = ((const ServedDataset *)a)->cost, second = ((const ServedDataset *)b)->cost;
    return (first > second) - (first < second);
}

static gboolean is_like_a_chosen_one(const GArray *served, const ServedDataset *one, const char *key)
{
    for (guint i = 0; i < served->len; i++) {
        const ServedDataset *other = &g_array_index(served, ServedDataset, i);
        json_t *own = json_object_get(one->json, key), *theirs = json_object_get(other->json, key);
        if (other->chosen && (own == theirs || json_equal(own, theirs)))
            return TRUE;
    }
    return FALSE;
}

/* Chooses the datasets to compare on: the cheapest, the median and the most costly, then those with a time
 * zone or parameter values that no chosen one has, and then any others up to the limit. */
static void choose_spread(GArray *served)
{
    g_array_sort(served, smallest_first);
    int count = 0;
    for (guint i = 0; i < served->len; i++) {
        ServedDataset *one = &g_array_index(served, ServedDataset, i);
        one->chosen = i == 0 || i == served->len / 2 || i == served->len - 1;
        count += one->chosen;
    }
    const char *const keys[] = {"timezone", "parameters", NULL};
    for (size_t key = 0; key < G_N_ELEMENTS(keys); key++) {
        for (guint i = 0; i < served->len && count < MAX_DATASET_TRIALS; i++) {
            ServedDataset *one = &g_array_index(served, ServedDataset, i);
            if (one->chosen || (keys[key] && is_like_a_chosen_one(served, one, keys[key])))
                continue;
            one->chosen = TRUE;
            count++;
        }
    }
}

void plan_other_datasets(Fit *fit)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ServedDataset));
    g_array_set_clear_func(all, served_clear);
    g_autoptr(Binding) recipe = binding_with_guards(fit->task->recipe);
    g_autoptr(Binding) current = binding_with_guards(fit->task->current);
    g_autoptr(GString) broken = g_string_new(NULL);
    const char *name;
    json_t *dataset;
    /* The target has trials of its own. */
    json_object_foreach (fit->datasets, name, dataset)
        if (!job_failed(fit->job) && !json_equal(dataset, fit->task->dataset))
            add_if_served(fit, &(Versions){recipe, current}, dataset, all, broken);
    if (job_failed(fit->job))
        return;
    if (broken->len)
        job_warn(fit->job, CODE_DATASET_NOT_CHECKED,
                 "the rewrite is not compared on the datasets where the current version cannot run: %s",
                 broken->str);
    choose_spread(all);
    for (guint i = 0, planned = 0; i < all->len; i++) {
        ServedDataset *served = &g_array_index(all, ServedDataset, i);
        g_autofree char *trial = served->chosen ? g_strdup_printf("dataset-%u", ++planned) : NULL;
        if (trial)
            add_pair(&served->fit, trial, ROLE_REFERENCE, MAPPED_TABLES, NULL);
    }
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
        resolve(&other);
        if (!find_missing(other.current, tables))
            add_pair(&other, trial, ROLE_REFERENCE, MAPPED_TABLES, tables_describe(tables));
    }
}
