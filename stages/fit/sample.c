#include "stages/fit/sample.h"

#include "stages/fit/features.h"
#include "stages/fit/measure.h"
#include "stages/fit/rare.h"
#include "stages/fit/thinning.h"

enum {
    MAX_RARE_ROWS = 1000,
    LOOKUP_RATIO = 50, /* a table this many times smaller than another in its query is a mere lookup */
};

typedef struct {
    Fit *fit;
    Side side;
    GPtrArray *draws; /* of Draw: each relation that an oversized input reads */
    Sample *sample;
} Sampler;

/* One input of the current version. */
typedef struct {
    guint index;
    double limit; /* rows, fewer when they are wide */
    double rows;  /* on the whole tables; a guess when they were not all counted */
} Load;

static void give_up(Sampler *sampler, guint input, const char *problem)
{
    sampler->sample->why = g_strdup_printf("the current version's query for %s %s",
                                           binding_filename(sampler->fit->current, input), problem);
}

/* For a statement that failed. Returns FALSE. */
static gboolean fail(Sampler *sampler, guint input)
{
    g_autofree char *problem =
        g_strconcat("could not be measured: ", sampler->fit->db->problem.message, NULL);
    if (fit_recover(sampler->fit))
        give_up(sampler, input, problem);
    return FALSE;
}

/* NULL while every relation is whole. */
static GHashTable *make_filters(const Sampler *sampler)
{
    g_autoptr(GHashTable) filters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < sampler->draws->len; i++) {
        const Draw *draw = sampler->draws->pdata[i];
        if (draw->share < 1)
            g_hash_table_insert(filters, (gpointer)draw->relation, draw_condition(draw));
    }
    return g_hash_table_size(filters) ? g_steal_pointer(&filters) : NULL;
}

static gboolean measure_whole(Sampler *sampler, Load *load)
{
    Db *db = sampler->fit->db;
    const Settings *settings = db->settings;
    g_autofree char *sql = binding_sql(sampler->fit->current, load->index, sampler->side, NULL);
    Estimate estimate;
    if (!measure_estimate(db, sql, &estimate))
        return fail(sampler, load->index);
    /* Rows take more room on their way than in the planner's reckoning. */
    double width = 2 * estimate.bytes / (double)MAX(estimate.rows, 1) + 1;
    load->limit =
        MIN((double)settings->limits.input_rows, (double)megabytes(settings->limits.input_mb) / width);
    gboolean countable = estimate.rows <= MOST_WORTH_COUNTING;
    gint64 rows = countable ? measure_all_rows(db, sql) : COUNT_FAILED;
    if (rows != COUNT_FAILED) {
        load->rows = (double)rows;
        sampler->sample->whole_rows += sampler->sample->whole_rows < 0 ? 0 : rows;
        return TRUE;
    }
    /* Too many, too slow or in error: a sample may still do. */
    sampler->sample->whole_rows = -1;
    load->rows = MAX((double)estimate.rows, 10 * load->limit);
    return !countable || fit_recover(sampler->fit);
}

static Draw *find_draw(Sampler *sampler, const Relation *relation)
{
    for (guint i = 0; i < sampler->draws->len; i++)
        if (((Draw *)sampler->draws->pdata[i])->relation == relation)
            return sampler->draws->pdata[i];
    g_autofree char *sql = g_strconcat("SELECT FROM ", relation->qualified, NULL);
    Estimate estimate;
    if (!measure_estimate(sampler->fit->db, sql, &estimate))
        return NULL;
    Draw *draw = draw_new(relation, estimate.rows);
    g_ptr_array_add(sampler->draws, draw);
    return draw;
}

static int larger_first(gconstpointer a, gconstpointer b)
{
    gint64 one = (*(Draw *const *)a)->rows, other = (*(Draw *const *)b)->rows;
    return (one < other) - (one > other);
}

static gboolean is_target(const Sampler *sampler, const Draw *draw)
{
    return !binding_reads(sampler->fit->current, OWN_TABLES, draw->relation);
}

/* Drops the lookups, and puts the target's own tables first, then the larger. */
static void order_draws(const Sampler *sampler, GPtrArray *draws)
{
    g_ptr_array_sort(draws, larger_first);
    gint64 least = draws->len ? ((const Draw *)draws->pdata[0])->rows / LOOKUP_RATIO : 0;
    for (guint i = 0, targets = 0; i < draws->len; i++) {
        if (((const Draw *)draws->pdata[i])->rows < least)
            g_ptr_array_set_size(draws, (int)i);
        else if (is_target(sampler, draws->pdata[i]))
            g_ptr_array_insert(draws, (int)targets++, g_ptr_array_steal_index(draws, i));
    }
}

/* The draws that may thin the input, in the order in which to try them. */
static GPtrArray *draws_of(Sampler *sampler, guint input)
{
    const Binding *current = sampler->fit->current;
    g_autoptr(GPtrArray) draws = g_ptr_array_new();
    for (guint i = 0; i < current->mentions->len; i++) {
        const Mention *mention = binding_mention(current, i);
        const Relation *relation = mention_relation(mention, sampler->side);
        if (mention->input != input || !relation)
            continue;
        Draw *draw = find_draw(sampler, relation);
        if (!draw)
            return NULL;
        if (!g_ptr_array_find(draws, draw, NULL))
            g_ptr_array_add(draws, draw);
    }
    order_draws(sampler, draws);
    return g_steal_pointer(&draws);
}

static gboolean add_rare_rows(Sampler *sampler, Draw *draw)
{
    Fit *fit = sampler->fit;
    Features features = features_of(fit, sampler->side, draw->relation);
    g_autoptr(GPtrArray) values = features.values;
    gint64 most = (gint64)CLAMP(draw->share * (double)draw->rows / 10, 1, MAX_RARE_ROWS);
    gboolean found = rare_find(fit->db, draw, values, most);
    /* A computed key may fail on the rows that its query leaves out. */
    if (!found && features.columns < values->len && fit_recover(fit)) {
        g_ptr_array_set_size(values, (int)features.columns);
        found = rare_find(fit->db, draw, values, most);
    }
    if (found)
        return TRUE;
    if (!fit_recover(fit))
        return FALSE;
    job_warn(fit->job, CODE_NO_RARE_ROWS,
             "the sample of %s may lack its rare rows, since the search for them failed: %s",
             draw->relation->label, fit->db->problem.message);
    return TRUE;
}

/* Returns -1 after a failure. */
static double count_sample(Sampler *sampler, const Load *load)
{
    for (guint i = 0; i < sampler->draws->len; i++) {
        Draw *draw = sampler->draws->pdata[i];
        if (draw->share < 1 && !draw->rare_keys && !add_rare_rows(sampler, draw))
            return -1;
    }
    g_autoptr(GHashTable) filters = make_filters(sampler);
    g_autofree char *sql = binding_sql(sampler->fit->current, load->index, sampler->side, filters);
    gint64 rows = measure_all_rows(sampler->fit->db, sql);
    if (rows == COUNT_FAILED)
        fail(sampler, load->index);
    return (double)rows;
}

static guint count_mentions(const Sampler *sampler, guint input, const Draw *draw)
{
    guint count = 0;
    for (guint i = 0; i < sampler->fit->current->mentions->len; i++) {
        const Mention *mention = binding_mention(sampler->fit->current, i);
        count += mention->input == input && mention_relation(mention, sampler->side) == draw->relation;
    }
    return count;
}

static gboolean find_shares(Sampler *sampler, const Load *load, const GPtrArray *draws, double rows)
{
    guint mentions = count_mentions(sampler, load->index, draws->pdata[0]);
    g_auto(Thinning) thinning = thinning_begin(draws, rows, load->limit, mentions);
    while (thinning_next(&thinning)) {
        rows = count_sample(sampler, load);
        if (rows < 0)
            return FALSE;
        thinning_learn(&thinning, rows);
    }
    if (!thinning.best)
        give_up(sampler, load->index, "gives too many rows or none on every sample tried");
    return thinning.best > 0;
}

static gboolean thin_input(Sampler *sampler, const Load *load)
{
    g_autoptr(GPtrArray) draws = draws_of(sampler, load->index);
    if (!draws)
        return fail(sampler, load->index);
    if (!draws->len) {
        give_up(sampler, load->index, "reads no table that could be sampled");
        return FALSE;
    }
    gboolean thinned = FALSE;
    for (guint i = 0; i < draws->len; i++)
        thinned |= ((const Draw *)draws->pdata[i])->share < 1;
    double rows = thinned ? count_sample(sampler, load) : load->rows;
    return rows >= 0 && (thinning_fits(rows, load->limit) || find_shares(sampler, load, draws, rows));
}

/* A table that only the candidate reads, in place of a sampled one, may sum up all that one's rows. */
static void check_both_read(Sampler *sampler, const Draw *draw)
{
    const Fit *fit = sampler->fit;
    if (binding_reads(fit->recipe, sampler->side, draw->relation))
        return;
    for (guint i = 0; i < fit->recipe->mentions->len && !sampler->sample->why; i++) {
        const Relation *other = mention_relation(binding_mention(fit->recipe, i), sampler->side);
        if (!binding_reads(fit->current, sampler->side, other))
            sampler->sample->why = g_strdup_printf(
                "the candidate reads %s instead of %s, so the two versions cannot be given the same rows",
                other->label, draw->relation->label);
    }
}

static void finish(Sampler *sampler)
{
    json_auto_t *record = json_array();
    g_autoptr(GString) description = g_string_new(NULL);
    for (guint i = 0; i < sampler->draws->len; i++) {
        const Draw *draw = sampler->draws->pdata[i];
        if (draw->share >= 1)
            continue;
        check_both_read(sampler, draw);
        g_string_append_printf(description, "%sa %.2g%% sample of %s", description->len ? " and " : "",
                               MIN(100 * draw->share, 99), draw->relation->label);
        json_array_append_new(record, json_pack("{ss sf si}", "table", draw->relation->label, "share",
                                                draw->share, "rare_rows", draw->rare_count));
    }
    if (sampler->sample->why)
        return;
    Data *data = sampler->sample->data = data_new(sampler->fit->recipe, sampler->side);
    data->filters = make_filters(sampler);
    if (data->filters) {
        g_free(data->description);
        data->description = g_strdup(description->str);
    }
    json_put(sampler->fit->job->record, sampler->side == OWN_TABLES ? "original_sample" : "target_sample",
             record);
}

Sample sample_draw(Fit *fit, Side side)
{
    Sample sample = {0};
    g_autoptr(GPtrArray) draws = g_ptr_array_new_with_free_func((GDestroyNotify)draw_free);
    Sampler sampler = {fit, side, draws, &sample};
    for (guint i = 0; i < fit->current->queries->len; i++) {
        Load load = {.index = i};
        if (!measure_whole(&sampler, &load) || (load.rows > load.limit && !thin_input(&sampler, &load))) {
            sample.whole_rows = -1;
            return sample;
        }
    }
    finish(&sampler);
    return sample;
}

void sample_clear(Sample *sample)
{
    g_clear_pointer(&sample->data, data_free);
    g_clear_pointer(&sample->why, g_free);
}
