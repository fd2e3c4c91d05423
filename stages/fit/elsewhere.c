#include "stages/fit/elsewhere.h"

#include "core/request/parameters.h"
#include "core/request/tables.h"
#include "postgres/db/casts.h"
#include "postgres/db/placement.h"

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
    other.recipe = bind_copy(fit, fit->task->recipe, dataset, NULL, NULL, error);
    other.current = bind_copy(fit, fit->task->current, dataset, NULL, NULL, NULL);
    return other;
}

static void lock_what_is_read(const Fit *fit, Side side)
{
    g_autoptr(GPtrArray) read = fit_relations_read(fit, side);
    for (guint i = 0; i < read->len; i++)
        if (((const Relation *)read->pdata[i])->readable)
            json_array_append_new(fit->plan->relations,
                                  json_string(((const Relation *)read->pdata[i])->qualified));
}

/* The current version goes first, since the rewrite answers only for what that one can do. */
static PlanCheck *add_pair(Fit *fit, const char *name, TrialRole role, Side side, char *description)
{
    binding_resolve(fit->recipe, fit->relations, fit->tables);
    binding_resolve(fit->current, fit->relations, fit->tables);
    g_free(casts_apply(fit->recipe));
    g_free(casts_apply(fit->current));
    g_autoptr(Data) data = data_new(fit->recipe, side);
    g_free(data->description);
    data->description = description;
    g_autofree char *reference_name = g_strconcat(name, "-reference", NULL);
    Trial *reference = fit_add_trial(fit, reference_name, role, fit->current, data);
    Trial *trial = fit_add_trial(fit, name, role, fit->recipe, data);
    reference->optional = trial->optional = TRUE;
    PlanCheck *check = plan_add_check(fit->plan, CHECK_AGREES, trial, reference);
    check->if_expected_runs = TRUE;
    return check;
}

static void add_value_pair(Fit *fit, const char *name, json_t *value, int number)
{
    g_auto(Fit) other = *fit;
    other.tables = NULL;
    other.recipe = bind_copy(fit, fit->task->recipe, NULL, name, value, NULL);
    other.current = bind_copy(fit, fit->task->current, NULL, name, value, NULL);
    json_auto_t *changed = json_pack("{sO}", name, value);
    g_autoptr(Data) own = data_new(fit->recipe, OWN_TABLES);
    g_autofree char *trial = g_strdup_printf("values-%d", number), *spelled = parameters_describe(changed);
    add_pair(&other, trial, ROLE_COMPARED, OWN_TABLES,
             g_strdup_printf("%s with %s", own->description, spelled))
        ->unlike = plan_first_in_role(fit->plan, ROLE_ORIGINAL);
}

/* Each parameter has its first other value tried before any has its second. */
void plan_other_values(Fit *fit)
{
    int planned = 0;
    for (size_t round = 0; round < MAX_VALUE_TRIALS; round++) {
        const char *name;
        json_t *declaration;
        json_object_foreach (fit->task->current->parameters, name, declaration) {
            json_auto_t *values = parameter_other_values(declaration);
            if (round < json_array_size(values) && planned < MAX_VALUE_TRIALS)
                add_value_pair(fit, name, json_array_get(values, round), ++planned);
        }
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

/* The first table that the map leads to and that is not there, or NULL. Adds up the rows of the others. */
static const char *find_missing(const Fit *fit, json_t *tables, double *rows)
{
    const char *table;
    json_t *replacement;
    json_object_foreach (tables, table, replacement) {
        const Relation *relation = relations_find_named(fit->relations, json_string_value(replacement));
        if (!relation)
            return json_string_value(replacement);
        *rows += (double)MAX(relation->rows, 0);
    }
    return NULL;
}

static void consider(Fit *fit, Binding *new, Binding *old, const json_t *json, GArray *served, GString *apart)
{
    Dataset dataset = dataset_read(json);
    g_auto(Placement) before = placement_of(old, fit->relations, &dataset, fit->datasets);
    if (before.applies && dataset.database)
        g_string_append_printf(apart, "%s%s", apart->len ? ", " : "", dataset.name);
    double rows = 0, unused = 0;
    if (!before.applies || dataset.database || before.mixed || find_missing(fit, before.tables, &rows))
        return;
    g_auto(Placement) after = placement_of(new, fit->relations, &dataset, fit->datasets);
    const char *missing = find_missing(fit, after.tables, &unused);
    if (missing)
        job_reject(fit->job, CODE_UNKNOWN_TABLE,
                   "the rewrite would fail on the dataset %s, which has no table %s", dataset.name, missing);
    else if (!after.applies)
        job_reject(fit->job, CODE_DATASET_NOT_APPLICABLE,
                   "the dataset %s maps none of the tables that the rewrite reads", dataset.name);
    else if (after.mixed)
        job_reject(fit->job, CODE_MIXED_DATASETS, "with the rewrite, %s", after.mixed);
    json_object_update(after.tables, before.tables);
    /* The target has trials of its own, unless it is only other values or another zone. */
    if (!json_equal(json, fit->task->dataset) || json_object_size(after.tables) == 0)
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
static void choose_spread(const Fit *fit, GArray *served)
{
    g_array_sort(served, smallest_first);
    int count = 0;
    for (guint i = 0; i < served->len; i++) {
        Served *one = &g_array_index(served, Served, i);
        one->chosen = i == 0 || i == served->len / 2 || i == served->len - 1 ||
                      json_equal(one->json, fit->task->dataset);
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
    if (unsuited)
        return;
    g_autofree char *trial = g_strdup_printf("dataset-%d", number);
    add_pair(&other, trial, ROLE_REFERENCE, MAPPED_TABLES,
             g_strconcat("the dataset ", json_text(served->json, "name"), NULL));
    lock_what_is_read(&other, MAPPED_TABLES);
}

void plan_other_datasets(Fit *fit)
{
    g_autoptr(GArray) served = g_array_new(FALSE, FALSE, sizeof(Served));
    g_array_set_clear_func(served, served_clear);
    g_autoptr(GString) apart = g_string_new(NULL);
    g_autoptr(Binding) new = binding_new(fit->task->recipe);
    g_autoptr(Binding) old = binding_new(fit->task->current);
    const char *name;
    json_t *dataset;
    json_object_foreach (fit->datasets, name, dataset)
        if (!job_failed(fit->job))
            consider(fit, new, old, dataset, served, apart);
    if (apart->len)
        job_warn(fit->job, CODE_DATASET_NOT_CHECKED,
                 "the rewrite is not tried on the datasets in other databases: %s", apart->str);
    choose_spread(fit, served);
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
        double rows = 0;
        if (find_missing(fit, tables, &rows))
            continue;
        g_auto(Fit) other = fit_on_dataset(fit, NULL, tables, NULL);
        g_autofree char *trial = g_strdup_printf("tables-%zu", i + 1);
        add_pair(&other, trial, ROLE_REFERENCE, MAPPED_TABLES, tables_describe(tables));
        lock_what_is_read(&other, MAPPED_TABLES);
    }
}
