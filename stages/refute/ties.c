/* The change that makes rows tie where a query ranks them: at a LIMIT, a cap on a rank, a DISTINCT ON, or a
 * MAX or MIN in a subquery. Its guard is that query, with the ranks added. */
#include "postgres/sql/cuts.h"
#include "stages/refute/mutation.h"
#include "stages/refute/reader.h"

enum {
    MOST_KEPT = 100, /* a longer list is not tried */
    SPARE_ROWS = 4,  /* beyond the cut-off */
    MOST_ROWS = 3000,
    ROWS_READ = 50000
};

typedef struct {
    const char *before, *after; /* a SELECT up to the end of its outputs, and from its FROM on */
    const char *partition;      /* "PARTITION BY ...", or "" */
    const char *key;            /* the first that it sorts by, */
    const char *direction;      /* and which way */
    const char *kept;           /* how many rows it keeps, as SQL; NULL for all */
    gboolean shares_ranks;      /* tied rows get one rank, so a tie above the cut-off counts too */
    gboolean by_chance;         /* nothing breaks a tie */
    GPtrArray *within, *sorted; /* of Attribute: those in `partition`, and in `key` */
} Ranking;

static const int SELECT_WORD[] = {TOKEN(SELECT), 0};

/* `order` is an ORDER, and `token` is in the SELECT that is ranked. NULL if that cannot be read. */
static Ranking *read_ranking(const Reader *reader, guint token, guint order, SqlSpan partition)
{
    static const int DIRECTIONS[] = {TOKEN(ASC), TOKEN(DESC), TOKEN(NULLS_P), 0};
    static const int ENDS[] = {TOKEN(ORDER),     TOKEN(LIMIT), TOKEN(OFFSET),
                               TOKEN(FETCH),     TOKEN(UNION), TOKEN(EXCEPT),
                               TOKEN(INTERSECT), ')',          0};
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    guint select = word_before(query, token, SELECT_WORD);
    if (select == NO_TOKEN || sql_kind(query, order) != TOKEN(ORDER))
        return NULL;
    SqlSpan outputs = clause_from(query, select + 1 + 2 * (sql_kind(query, select + 2) == TOKEN(ON)));
    outputs.first = sql_kind(query, select + 2) == TOKEN(ON) ? sql_step(query, outputs.first) : outputs.first;
    SqlSpan rest = {outputs.end, outputs.end}, item = term_around(query, order + 2);
    while (sql_kind(query, rest.end) && !is_one_of(query, rest.end, ENDS))
        rest.end = sql_step(query, rest.end);
    item.first = order + 2;
    /* DISTINCT ON sorts by its own columns first. */
    GPtrArray *within = attributes_in(reader, partition);
    while (sql_kind(query, item.end) == ',' && list_has(within, reader->attributes[item.first]))
        item = term_around(query, item.end + 1);
    SqlSpan key = {item.first, item.first};
    while (key.end < item.end && !is_one_of(query, key.end, DIRECTIONS))
        key.end = sql_step(query, key.end);
    const char *direction = text_of(reader, (SqlSpan){key.end, item.end});
    key = sql_token(query, order)->inside == sql_token(query, select)->inside ? sql_key_expression(query, key)
                                                                              : key;
    return ARENA_NEW(subject->arena, Ranking,
                     SQL("%sSELECT %s", with_clause(reader), text_of(reader, outputs)), text_of(reader, rest),
                     partition.first < partition.end ? SQL("PARTITION BY %s ", text_of(reader, partition))
                                                     : "",
                     text_of(reader, key), direction, .by_chance = sql_kind(query, item.end) != ',',
                     .within = within, .sorted = attributes_in(reader, key));
}

static Ranking *read_limit(const Reader *reader, const SqlCut *cut)
{
    const SqlQuery *query = reader->query;
    guint order = word_before(query, cut->first, (const int[]){TOKEN(ORDER), TOKEN(SELECT), 0});
    Ranking *ranking = cut->is_cap ? NULL : read_ranking(reader, cut->first, order, (SqlSpan){0});
    if (ranking) {
        gboolean is_fetch = sql_kind(query, cut->first) == TOKEN(FETCH);
        ranking->kept =
            cut->rows >= 0
                ? arena_printf(reader->subject->arena, "%d", (int)MIN(cut->rows, G_MAXINT))
                : text_of(reader, is_fetch ? (SqlSpan){cut->first + 2, sql_step(query, cut->first + 2)}
                                           : (SqlSpan){cut->first + 1, cut->last + 1});
        ranking->by_chance &= sql_kind(query, cut->last) != TOKEN(TIES);
    }
    return ranking;
}

/* `name() OVER (...) AS alias`, with `alias <= n` or `alias = 1` further on. */
static Ranking *read_window(const Reader *reader, const SqlCall *call)
{
    const SqlQuery *query = reader->query;
    guint open = call->token + 4, alias = sql_step(query, open);
    alias += sql_kind(query, alias) == TOKEN(AS);
    SqlSpan partition = sql_kind(query, open + 1) == TOKEN(PARTITION) ? clause_from(query, open + 3)
                                                                      : (SqlSpan){open + 1, open + 1};
    Ranking *ranking =
        sql_kind(query, open) == '(' ? read_ranking(reader, call->token, partition.end, partition) : NULL;
    if (!ranking)
        return NULL;
    ranking->shares_ranks = !g_str_equal(call->name, "row_number");
    ranking->by_chance &= !ranking->shares_ranks;
    for (guint i = alias + 1; sql_kind(query, i + 2); i++) {
        int sign = sql_kind(query, i + 1);
        if ((sign == '=' || sign == '<' || sign == TOKEN(LESS_EQUALS)) &&
            g_ascii_strcasecmp(text_of(reader, (SqlSpan){i, i + 1}),
                               text_of(reader, (SqlSpan){alias, alias + 1})) == 0)
            ranking->kept = arena_printf(reader->subject->arena, "%s%s",
                                         text_of(reader, (SqlSpan){i + 2, sql_step(query, i + 2)}),
                                         sign == '<' ? " - 1" : "");
    }
    return ranking;
}

static Ranking *read_distinct_on(const Reader *reader, guint on)
{
    const SqlQuery *query = reader->query;
    guint order = on;
    while (sql_kind(query, order) && sql_kind(query, order) != ')' && sql_kind(query, order) != TOKEN(ORDER))
        order = sql_step(query, order);
    Ranking *ranking = read_ranking(reader, on, order, (SqlSpan){on + 2, sql_step(query, on + 1) - 1});
    if (ranking)
        ranking->kept = "1";
    return ranking;
}

/* A subquery that finds a column's extreme is taken to do so for each value of its other columns. */
static Ranking *read_extreme(const Reader *reader, const SqlCall *call)
{
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    guint open = sql_token(query, call->token)->inside;
    SqlSpan argument = {call->token + 2, sql_step(query, call->token + 1) - 1};
    GPtrArray *sorted = attributes_in(reader, argument), *within = arena_list(subject->arena);
    if (open == NO_TOKEN || sql_kind(query, open + 1) != TOKEN(SELECT) || sorted->len != 1 ||
        sql_after_column(query, argument.first) != argument.end)
        return NULL;
    const Attribute *attribute = sorted->pdata[0];
    const GPtrArray *named = attributes_in(reader, (SqlSpan){open, sql_step(query, open)});
    EACH (Attribute, other, named)
        if (other != attribute && other->table == attribute->table)
            list_add(within, other);
    return ARENA_NEW(
        subject->arena, Ranking, SQL("SELECT %s", sql_columns(subject, attribute->table->used, NULL)),
        SQL("FROM %s", attribute->table->label),
        within->len ? SQL("PARTITION BY %s ", sql_columns(subject, within, NULL)) : "", attribute->sql,
        g_str_equal(call->name, "max") ? "DESC NULLS LAST" : "", "1", .within = within, .sorted = sorted);
}

static void read_rankings(Subject *subject, const SqlQuery *query, GPtrArray *rankings)
{
    Reader reader = reader_of(subject, query);
    g_autoptr(GArray) cuts = sql_cuts(query);
    for (guint i = 0; i < cuts->len; i++)
        list_add(rankings, read_limit(&reader, &g_array_index(cuts, SqlCut, i)));
    for (guint i = 0; i < query->calls->len; i++) {
        const SqlCall *call = &g_array_index(query->calls, SqlCall, i);
        if (g_strv_contains((const char *const[]){"row_number", "rank", "dense_rank", NULL}, call->name))
            list_add(rankings, read_window(&reader, call));
        if (g_str_equal(call->name, "max") || g_str_equal(call->name, "min"))
            list_add(rankings, read_extreme(&reader, call));
    }
    for (guint i = 1; i < query->tokens->len; i++)
        if (sql_kind(query, i) == TOKEN(ON) && sql_kind(query, i - 1) == TOKEN(DISTINCT))
            list_add(rankings, read_distinct_on(&reader, i));
}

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

/* Real rows, each of another group, which take the anchor's values in all that they are ranked by. */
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
    double least = 1; /* rows in a group, for it to count */
    EACH (Threshold, threshold, table->thresholds)
        least = MAX(least, threshold->counts ? g_ascii_strtod(threshold->number, NULL) + 1 : 1);
    json_t *rows = arena_json(subject->arena, json_array());
    for (int i = 0; found && i < PQntuples(found); i++) {
        json_t *values = table_values(table, found, i, 0);
        EACH (Attribute, attribute, table->used)
            if (list_has(ranking->within, attribute) ||
                (keys->len ? !list_has(grouped, attribute) &&
                                 (!attribute->constrained || list_has(ranking->sorted, attribute))
                           : list_has(ranking->sorted, attribute)))
                json_object_set(values, attribute->name,
                                json_object_get(mutation->row->values, attribute->name));
        for (int copy = 0; copy < (least * count <= MOST_ROWS && !table->unique->len ? least : 1); copy++)
            json_array_append(rows, values);
        json_decref(values);
    }
    mutation->untied *=
        found && PQntuples(found) ? (guint)json_array_size(rows) / (guint)PQntuples(found) : 1;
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
    mutation->untied = ranking->shares_ranks ? 1 : rows;
    draw_tied_rows(subject, mutation, ranking, rows + SPARE_ROWS);
    mutation->row = NULL;
    mutation->if_guarded = TRUE;
    mutation->words = SQL("all rows of %s tie in %s", table->label, ranking->key);
    mutation->hint = "break a tie as the current version does, with the same further keys in ORDER BY. RANK "
                     "and WITH TIES keep all "
                     "tied rows, and ROW_NUMBER and LIMIT do not.";
    if (!kept)
        guard_tie(subject, mutation, ranking, "", "tied_place > tied_rank");
    if (kept && ranking->shares_ranks)
        guard_tie(subject, mutation, ranking, SQL(" down to place %s", kept),
                  SQL("tied_rank <= %s AND tied_place > tied_rank", kept));
    if (kept)
        guard_tie(subject, mutation, ranking, SQL(" for place %s", kept),
                  SQL("tied_rank <= %s AND tied_place > %s", kept, kept));
    if (json_array_size(mutation->rows) > mutation->untied)
        list_add(planner->mutations, mutation);
}

/* Where the current version's own SQL leaves a tie to chance, no candidate can be wrong about one. */
void plan_ties(Planner *planner)
{
    Subject *subject = planner->subject;
    GPtrArray *rankings = arena_list(subject->arena);
    for (int version = 0; version < 2; version++) {
        EACH (SqlQuery, query, subject->versions[version]->queries)
            read_rankings(subject, query, rankings);
        EACH (Ranking, ranking, rankings)
            if (!version && ranking->by_chance)
                return;
    }
    for (guint i = rankings->len; i-- > 0 && subject->tables->len;)
        plan_tie(planner, rankings->pdata[i]);
}
