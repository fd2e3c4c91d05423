/* The changes to rows that a query ranks: they tie, or a percentile falls between two of them. The guard is
 * that query, with the ranks added. */
#include "stages/refute/mutation.h"
#include "stages/refute/rankings.h"

enum {
    MOST_KEPT = 100, /* a longer list is not tried */
    SPARE_ROWS = 4,  /* beyond the cut-off */
    MOST_ROWS = 3000,
    ROWS_READ = 50000
};

/* What tells apart the groups that are ranked: a list of SQL, which is empty where plain rows are. */
static GPtrArray *list_group_keys(Subject *subject, const Table *table, const Ranking *ranking,
                                  GPtrArray *attributes)
{
    GPtrArray *keys = arena_list(subject->arena);
    EACH (Term, group, table->groups) {
        if (list_has(ranking->within, group->attributes->pdata[0]))
            continue;
        list_add(keys, group->sql);
        g_ptr_array_extend(attributes, group->attributes, NULL, NULL);
    }
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++)
            if (link->tables[side] == table && link->tables[!side]->groups->len) {
                list_add(keys, sql_columns(subject, link->columns[side], NULL));
                g_ptr_array_extend(attributes, link->columns[side], NULL, NULL);
            }
    return keys;
}

static gboolean is_descending(const Ranking *ranking)
{
    return g_ascii_strncasecmp(ranking->direction, "desc", strlen("desc")) == 0;
}

/* The value that tied rows share. A sum of zeros would show nothing. The row that trails them takes an
 * extreme. */
static json_t *tied_value(const Mutation *mutation, const Ranking *ranking, const Attribute *attribute,
                          gboolean trails)
{
    const char *value = row_value(mutation->row, attribute);
    if (attribute->kind == KIND_NUMBER && attribute->max && !list_has(ranking->within, attribute)) {
        if (trails)
            value = is_descending(ranking) ? attribute->min : attribute->max;
        else if (!value || g_ascii_strtod(value, NULL) <= 0)
            value = attribute->max;
    }
    return value ? json_from_text(value) : json_null();
}

/* Real rows, each of another group, which take the anchor's values in all that they are ranked by. The last
 * trails the rest, to show which place follows a tie. */
static void draw_tied_rows(Subject *subject, Mutation *mutation, const Ranking *ranking, guint count)
{
    const Table *table = mutation->table;
    GPtrArray *grouped = arena_list(subject->arena),
              *keys = list_group_keys(subject, table, ranking, grouped);
    const char *columns = sql_columns(subject, table->attributes, NULL),
               *where = sql_filters(subject, table, FALSE);
    EACH (Attribute, attribute, ranking->within)
        if (keys->len && attribute->table == table)
            where = SQL("%s AND %s = %s", where, attribute->sql,
                        sql_text(subject, row_value(mutation->row, attribute)));
    const char *key = keys->len ? arena_join(subject->arena, ", ", keys) : "assay_id";
    g_autoptr(PGresult) found = subject_ask(
        subject, SQL("SELECT %s FROM (SELECT DISTINCT ON (%s) * FROM (SELECT %s AS assay_id, %s FROM %s "
                     "WHERE %s AND (%s) IS NOT NULL LIMIT %d) AS first ORDER BY %s, assay_id) AS one_each "
                     "ORDER BY hashtext(assay_id::text) LIMIT %u",
                     columns, key, table->identity, columns, table->label, where,
                     sql_columns(subject, table->used, NULL), ROWS_READ, key, count));
    guint least = table_least_group(table);
    mutation->per_place = keys->len && least < MOST_ROWS / count && !table->unique->len ? least + 1 : 1;
    json_t *rows = arena_json(subject->arena, json_array());
    for (int i = 0; found && i < PQntuples(found); i++) {
        json_t *values = table_values(table, found, i, 0);
        gboolean trails = i == PQntuples(found) - 1 && (guint)i > mutation->untied;
        EACH (Attribute, attribute, table->used)
            if (list_has(ranking->within, attribute) ||
                (keys->len ? !list_has(grouped, attribute) &&
                                 (!attribute->constrained || list_has(ranking->sorted, attribute))
                           : list_has(ranking->sorted, attribute)))
                json_object_set_new(values, attribute->name,
                                    tied_value(mutation, ranking, attribute, trails));
        guint copies = mutation->per_place;
        if (trails && copies > 1)
            copies = is_descending(ranking) ? copies - 1 : copies + 1;
        while (copies--)
            json_array_append(rows, values);
        json_decref(values);
    }
    mutation->rows = rows;
}

static void guard_tie(Subject *subject, Mutation *mutation, const Ranking *ranking, const char *place,
                      const char *condition)
{
    const char *window = SQL("(%sORDER BY %s %s)", ranking->partition, ranking->key, ranking->direction);
    ADD_GUARD(mutation, SQL("there is no tie in %s%s", ranking->key, place),
              .whole = SQL("SELECT * FROM (%s, rank() OVER %s AS tied_rank, row_number() OVER %s AS "
                           "tied_place %s) AS ranked WHERE %s",
                           ranking->before, window, window, ranking->after, condition));
}

static void plan_tie(Planner *planner, const Ranking *ranking)
{
    Subject *subject = planner->subject;
    const char *kept = ranking->kept,
               *count = kept ? subject_value(subject, SQL("SELECT (%s)::int", kept)) : "1";
    guint rows = count ? (guint)g_ascii_strtoull(count, NULL, 10) : 0;
    Table *table =
        ranking->sorted->len ? ((Attribute *)ranking->sorted->pdata[0])->table : subject->tables->pdata[0];
    Mutation *mutation = rows && rows <= MOST_KEPT && table->used->len
                             ? mutation_begin(planner, CHANGE_TIE, table, NULL)
                             : NULL;
    if (!mutation)
        return;
    if (rows > 1 && ranking->within->len && !table->groups->len)
        plan_failing_groups(planner, table, sql_columns(subject, ranking->within, NULL), ranking->within,
                            rows);
    mutation->untied = ranking->shares_ranks ? 1 : rows;
    draw_tied_rows(subject, mutation, ranking, rows + SPARE_ROWS);
    mutation->row = NULL;
    mutation->if_guarded = TRUE;
    mutation->words = SQL("all rows of %s tie in %s", table->label, ranking->key);
    mutation->hint = TIE_HINT;
    if (!kept)
        guard_tie(subject, mutation, ranking, "", "tied_place > tied_rank");
    for (guint i = 0; kept && i < 2; i++)
        if (i == (guint)ranking->shares_ranks)
            guard_tie(subject, mutation, ranking, SQL(" for place %s", kept),
                      SQL("tied_rank <= %s AND tied_place > %s", kept, kept));
        else
            guard_tie(subject, mutation, ranking, SQL(" down to place %s", kept),
                      SQL("tied_rank <= %s AND tied_place > tied_rank", kept));
    if (json_array_size(mutation->rows) > mutation->untied * mutation->per_place)
        list_add(planner->mutations, mutation);
}

/* In a large group of whole numbers, the rows on both sides of a percentile are equal. Here no two are. */
static void plan_percentile(Planner *planner, const Ranking *ranking)
{
    Subject *subject = planner->subject;
    Attribute *attribute = ranking->sorted->pdata[0];
    guint least =
        attribute && attribute->kind == KIND_NUMBER ? table_least_group(attribute->table) : G_MAXUINT;
    Mutation *mutation =
        least <= MOST_KEPT ? mutation_begin(planner, CHANGE_GROUP, attribute->table, attribute) : NULL;
    if (!mutation)
        return;
    for (guint i = 1; i < least + least % 2; i++) {
        mutation_copy_row(subject, mutation, NULL);
        mutation_set(subject, mutation, attribute,
                     SQL("%s::numeric + %u", sql_text(subject, row_value(mutation->row, attribute)), 2 * i));
    }
    const char *call =
        SQL("%s WITHIN GROUP (ORDER BY %s %s)", ranking->fraction, ranking->key, ranking->direction);
    mutation->if_guarded = TRUE;
    mutation->words = SQL("a percentile of %s falls between two different values", ranking->key);
    mutation->hint = "take a percentile as the current version does. pandas' median and quantile go between "
                     "two values, as percentile_cont does, and percentile_disc takes one of them.";
    ADD_GUARD(mutation,
              SQL("the percentile %s of %s never falls between two different values", ranking->fraction,
                  ranking->key),
              .whole = SQL("SELECT * FROM (%s, percentile_cont%s - percentile_disc%s AS past_a_value %s) AS "
                           "percentiles WHERE past_a_value <> 0",
                           ranking->before, call, call, ranking->after));
    list_add(planner->mutations, mutation);
}

/* Where the current version's own SQL leaves a tie to chance, no candidate can be wrong about one. */
void plan_ties(Planner *planner)
{
    Subject *subject = planner->subject;
    GPtrArray *rankings = arena_list(subject->arena);
    for (int version = 0; version < 2; version++) {
        EACH (SqlQuery, query, subject->versions[version]->queries)
            rankings_read(subject, query, rankings);
        EACH (Ranking, ranking, rankings)
            if (!version && ranking->by_chance)
                return;
    }
    for (guint i = rankings->len; i-- > 0 && subject->tables->len;) {
        const Ranking *ranking = rankings->pdata[i];
        (ranking->fraction ? plan_percentile : plan_tie)(planner, ranking);
    }
}
