#include "stages/fit/sample.h"

#include "postgres/db/measure.h"
#include "stages/fit/features.h"
#include "stages/fit/rare.h"
#include "stages/fit/thinning.h"

enum {
    MAX_RARE_ROWS = 1000,
    LOOKUP_RATIO = 50, /* a table this many times smaller than another in its query is a mere lookup */
};

typedef struct {
    Fit *fit;
    const Load *load;
    GPtrArray *draws;
    char *why_none;
} Sampler;

/* Returns FALSE. */
static gboolean give_up(Sampler *sampler, guint input, const char *problem)
{
    sampler->why_none =
        g_strdup_printf("its query for %s %s", binding_filename(sampler->fit->current, input), problem);
    return FALSE;
}

static Draw *draw_at(const GPtrArray *draws, guint index)
{
    return draws->pdata[index];
}

static GHashTable *make_filters(const Sampler *sampler)
{
    GHashTable *filters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < sampler->draws->len; i++) {
        const Draw *draw = draw_at(sampler->draws, i);
        if (draw->leader->share < 1)
            g_hash_table_insert(filters, (gpointer)draw->relation, draw_condition(draw));
    }
    return filters;
}

static const Draw *leader_of(const Sampler *sampler, const Mention *mention)
{
    const Draw *draw = draws_find(sampler->draws, mention_relation(mention, sampler->load->side));
    return draw ? draw->leader : NULL;
}

static guint count_mentions(const Sampler *sampler, guint input, const Draw *leader)
{
    guint count = 0;
    for (guint i = 0; i < sampler->fit->current->mentions->len; i++) {
        const Mention *mention = binding_mention(sampler->fit->current, i);
        count += mention->input == input && leader_of(sampler, mention) == leader;
    }
    return count;
}

/* The draws that can reduce the input's rows, in the order in which to try them: first the tables that the
 * table map brings in, then the others, each from the largest down. Lookup tables are left out. */
static GPtrArray *draws_of(const Sampler *sampler, guint input)
{
    GPtrArray *draws = g_ptr_array_new();
    gint64 largest = 0;
    for (guint i = 0, targets = 0; i < sampler->draws->len; i++) {
        Draw *draw = draw_at(sampler->draws, i);
        if (!count_mentions(sampler, input, draw) || draw->rows < largest / LOOKUP_RATIO)
            continue;
        largest = MAX(largest, draw->rows);
        gboolean is_target = !binding_reads(sampler->fit->current, OWN_TABLES, draw->relation);
        g_ptr_array_insert(draws, is_target ? (int)targets++ : -1, draw);
    }
    return draws;
}

static gboolean add_rare_rows(Sampler *sampler, const Draw *draw, gint64 most)
{
    Fit *fit = sampler->fit;
    Features features = features_of(fit, sampler->load->side, draw->relation);
    g_autoptr(GPtrArray) values = features.values;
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

/* Adds the rare keys of every relation that follows `leader`, up to a tenth of the keys in the sample. The
 * rows of the smallest of those relations serve as an estimate of the number of keys. */
static gboolean add_rare_keys(Sampler *sampler, Draw *leader)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (guint i = 0; i < sampler->draws->len; i++)
        if (draw_at(sampler->draws, i)->leader == leader)
            g_ptr_array_add(members, draw_at(sampler->draws, i));
    double keys = leader->share * (double)draw_at(members, members->len - 1)->rows;
    gint64 most = (gint64)CLAMP(keys / 10 / members->len, 1, MAX_RARE_ROWS);
    leader->rare_keys = g_string_new(NULL);
    for (guint i = 0; i < members->len; i++)
        if (!add_rare_rows(sampler, draw_at(members, i), most))
            return FALSE;
    return TRUE;
}

/* Returns -1 after a failure. */
static double count_sample(Sampler *sampler, guint input)
{
    for (guint i = 0; i < sampler->draws->len; i++) {
        Draw *draw = draw_at(sampler->draws, i);
        if (draw->share < 1 && !draw->rare_keys && !add_rare_keys(sampler, draw))
            return -1;
    }
    g_autoptr(GHashTable) filters = make_filters(sampler);
    g_autofree char *sql = binding_sql(sampler->fit->current, input, sampler->load->side, filters);
    gint64 rows = measure_all_rows(sampler->fit->db, sql);
    if (rows == COUNT_FAILED)
        load_fail(sampler->fit, input, "a sample");
    return (double)rows;
}

static gboolean find_shares(Sampler *sampler, guint input, const GPtrArray *draws, double rows, double limit)
{
    /* Rows grow as a power of the share where one relation is joined to itself row by row. */
    const Draw *first = draw_at(draws, 0);
    guint mentions = first->joined ? 1 : count_mentions(sampler, input, first);
    g_auto(Thinning) thinning = thinning_begin(draws, rows, limit, mentions);
    while (thinning_next(&thinning)) {
        rows = count_sample(sampler, input);
        if (rows < 0)
            return FALSE;
        thinning_learn(&thinning, rows);
    }
    return thinning.best > 0 || give_up(sampler, input, "gives too many rows or none on every sample tried");
}

static gboolean thin_input(Sampler *sampler, guint input)
{
    double rows = sampler->load->rows[input];
    double limit = load_limit(sampler->load, input, sampler->fit->current->queries->len);
    g_autoptr(GPtrArray) draws = draws_of(sampler, input);
    if (rows <= limit)
        return TRUE;
    if (!draws->len)
        return give_up(sampler, input, "reads no table that could be sampled");
    gboolean thinned = FALSE;
    for (guint i = 0; i < draws->len; i++)
        thinned |= draw_at(draws, i)->share < 1;
    rows = thinned ? count_sample(sampler, input) : rows;
    return rows >= 0 && (thinning_fits(rows, limit) || find_shares(sampler, input, draws, rows, limit));
}

/* Limits the share of each input's main table to `most_share`. This is needed after an earlier pass ran out
 * of time or memory, which counting rows cannot predict. */
static gboolean cap_shares(Sampler *sampler)
{
    for (guint input = 0; input < sampler->fit->current->queries->len; input++) {
        g_autoptr(GPtrArray) draws = draws_of(sampler, input);
        Draw *draw = draws->len ? draw_at(draws, 0) : NULL;
        if (!draw || draw->share < 1 || draw->rows < draw_at(sampler->draws, 0)->rows / LOOKUP_RATIO)
            continue;
        draw->share = sampler->load->most_share;
        if (!add_rare_keys(sampler, draw))
            return FALSE;
    }
    return TRUE;
}

/* Whether the two versions can be given the same rows of a sampled relation. They cannot if the new recipe
 * reads another table in its place, because that table may be a summary of all the relation's rows. */
static gboolean can_share_rows(Sampler *sampler, const Draw *draw)
{
    const Fit *fit = sampler->fit;
    Side side = sampler->load->side;
    for (guint i = 0; i < fit->recipe->mentions->len && !binding_reads(fit->recipe, side, draw->relation);
         i++) {
        const Mention *mention = binding_mention(fit->recipe, i);
        const Relation *other = mention_relation(mention, side);
        if (binding_reads(fit->current, side, other) || leader_of(sampler, mention) == draw->leader)
            continue;
        sampler->why_none = g_strdup_printf(
            "the new version reads %s instead of %s, so the two cannot be given the same rows", other->label,
            draw->relation->label);
        return FALSE;
    }
    return TRUE;
}

static Data *finish(Sampler *sampler)
{
    json_auto_t *record = json_array();
    g_autoptr(Data) data = data_new(sampler->fit, sampler->load->side);
    g_autoptr(GString) description = g_string_new(NULL);
    for (guint i = 0; i < sampler->draws->len; i++) {
        const Draw *draw = draw_at(sampler->draws, i), *leader = draw->leader;
        if (leader->share >= 1)
            continue;
        if (!can_share_rows(sampler, draw))
            return NULL;
        data->share = MIN(data->share, leader->share);
        g_string_append_printf(description, "%sa %.2g%% sample of %s", description->len ? " and " : "",
                               MIN(100 * leader->share, 99), draw->relation->label);
        json_array_append_new(record,
                              json_pack("{ss sf si ss*}", "table", draw->relation->label, "share",
                                        leader->share, "rare_rows", leader->rare_count, "by", draw->joined));
    }
    if (!description->len) {
        sampler->why_none = g_strdup("it reads no table that could be sampled");
        return NULL;
    }
    data->filters = make_filters(sampler);
    g_free(data->description);
    data->description = g_strdup(description->str);
    json_put(sampler->fit->job->record, data->side == OWN_TABLES ? "original_sample" : "target_sample",
             record);
    return g_steal_pointer(&data);
}

static Data *draw_with(Fit *fit, const Load *load, GPtrArray *draws, char **why_none)
{
    Sampler sampler = {fit, load, draws, NULL};
    gboolean drawn = load->most_share >= 1 || cap_shares(&sampler);
    for (guint i = 0; i < fit->current->queries->len && drawn; i++)
        drawn = thin_input(&sampler, i);
    Data *data = drawn ? finish(&sampler) : NULL;
    *why_none = sampler.why_none;
    return data;
}

static Data *draw_joined_or_not(Fit *fit, const Load *load, char **why_none)
{
    g_autoptr(GPtrArray) draws = draws_new(fit, load->side);
    g_autoptr(GArray) joins = draws ? joins_find(fit, load->side) : NULL;
    if (!joins) {
        load_fail(fit, 0, "a sample");
        return NULL;
    }
    gboolean joined = draws_join(draws, joins, MIN(load->most_share, load->most_rows / MAX(load->total, 1)));
    Data *data = draw_with(fit, load, draws, why_none);
    if (!joined || !*why_none)
        return data;
    /* The joining column has too few values to draw from. */
    g_clear_pointer(why_none, g_free);
    g_autoptr(GPtrArray) apart = draws_new(fit, load->side);
    if (!apart)
        load_fail(fit, 0, "a sample");
    return apart ? draw_with(fit, load, apart, why_none) : NULL;
}

Data *sample_draw(Fit *fit, const Load *load, char **why_none)
{
    const Settings *settings = fit->job->settings;
    if (!db_set_seconds(fit->db, settings->limits.reference_seconds)) {
        db_report(fit->job, fit->db, NULL, NULL);
        return NULL;
    }
    Data *data = draw_joined_or_not(fit, load, why_none);
    if (!job_failed(fit->job) && !db_set_seconds(fit->db, settings->database.count_seconds))
        db_report(fit->job, fit->db, NULL, NULL);
    return data;
}
