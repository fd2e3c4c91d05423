#include "stages/refute/rankings.h"

#include "core/base/text.h"
#include "postgres/sql/cuts.h"
#include "stages/refute/reader.h"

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
    /* DISTINCT ON sorts by its own columns first, and `x IS NULL` only puts some rows aside. */
    GPtrArray *within = attributes_in(reader, partition);
    while (sql_kind(query, item.end) == ',' &&
           (sql_kind(query, item.end - 1) == TOKEN(NULL_P) ||
            list_has(within, reader->attributes[sql_key_expression(query, item).first])))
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

/* `name(...) OVER (...) AS alias`, perhaps with `alias <= n` or `alias = 1` further on. */
static Ranking *read_window(const Reader *reader, const SqlCall *call)
{
    const SqlQuery *query = reader->query;
    guint open = sql_step(query, call->token + 1) + 1, alias = sql_step(query, open);
    alias += sql_kind(query, alias) == TOKEN(AS);
    SqlSpan partition = sql_kind(query, open + 1) == TOKEN(PARTITION) ? clause_from(query, open + 3)
                                                                      : (SqlSpan){open + 1, open + 1};
    Ranking *ranking =
        sql_kind(query, open) == '(' ? read_ranking(reader, call->token, partition.end, partition) : NULL;
    if (!ranking)
        return NULL;
    ranking->shares_ranks = !g_str_equal(call->name, "row_number");
    ranking->by_chance &= !ranking->shares_ranks;
    for (guint i = alias + 1; word_in(call->name, "row_number rank dense_rank") && sql_kind(query, i + 2);
         i++) {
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

/* The order of all the result's rows. The script may well break its ties. */
static Ranking *read_order(const Reader *reader, guint order)
{
    Ranking *ranking = read_ranking(reader, order, order, (SqlSpan){0});
    if (ranking)
        ranking->by_chance = FALSE;
    return ranking;
}

/* `name(fraction) WITHIN GROUP (ORDER BY ...)`. */
static Ranking *read_percentile(const Reader *reader, const SqlCall *call)
{
    guint within = sql_step(reader->query, call->token + 1);
    Ranking *ranking = read_ranking(reader, call->token, within + 3, (SqlSpan){0});
    if (ranking) {
        ranking->fraction = text_of(reader, (SqlSpan){call->token + 1, within});
        ranking->by_chance = FALSE;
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

void rankings_read(Subject *subject, const SqlQuery *query, GPtrArray *rankings)
{
    Reader reader = reader_of(subject, query);
    g_autoptr(GArray) cuts = sql_cuts(query);
    for (guint i = 0; i < cuts->len; i++)
        list_add(rankings, read_limit(&reader, &g_array_index(cuts, SqlCut, i)));
    for (guint i = 0; i < query->calls->len; i++) {
        const SqlCall *call = &g_array_index(query->calls, SqlCall, i);
        int next = sql_kind(query, sql_step(query, call->token + 1));
        if (next == TOKEN(OVER))
            list_add(rankings, read_window(&reader, call));
        if (next == TOKEN(WITHIN) && g_str_has_prefix(call->name, "percentile_"))
            list_add(rankings, read_percentile(&reader, call));
        if (g_str_equal(call->name, "max") || g_str_equal(call->name, "min"))
            list_add(rankings, read_extreme(&reader, call));
    }
    for (guint i = 0; sql_kind(query, i) && !cuts->len; i = sql_step(query, i))
        if (sql_is_word(query, i, TOKEN(ORDER)))
            list_add(rankings, read_order(&reader, i));
    for (guint i = 1; i < query->tokens->len; i++)
        if (sql_kind(query, i) == TOKEN(ON) && sql_kind(query, i - 1) == TOKEN(DISTINCT))
            list_add(rankings, read_distinct_on(&reader, i));
}
