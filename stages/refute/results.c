#include "stages/refute/results.h"

#include "postgres/sql/names.h"
#include "stages/refute/reader.h"

enum {
    TEXT_OID = 25,
    REAL_OID = 700,
    DOUBLE_OID = 701,
    MOST_EDGES = 6
};

static const char *query_words(Subject *subject, guint index)
{
    const RecipeInput *input = subject->task->recipe->inputs->pdata[index];
    return SQL("the query for %s", input->filename);
}

static const char *as_rows(Subject *subject, const char *sql)
{
    return SQL("(\n%s\n) AS result", sql);
}

static PGresult *describe(Subject *subject, const char *sql)
{
    return subject_ask(subject, SQL("SELECT * FROM %s LIMIT 0", as_rows(subject, sql)));
}

void guard_results(Subject *subject, const GPtrArray *queries, GPtrArray *owners)
{
    Mutation *nulls = mutation_for_guards(subject, owners, subject->tables->pdata[0], EMPTY_HINT),
             *repeats = mutation_for_guards(subject, owners, subject->tables->pdata[0], REPEAT_HINT);
    EACH (char, sql, queries) {
        const char *name = query_words(subject, sql_index), *rows = as_rows(subject, sql);
        g_autoptr(PGresult) described = describe(subject, sql);
        for (int i = 0; described && i < PQnfields(described); i++) {
            const char *column = arena_take(subject->arena, sql_name(PQfname(described, i)));
            ADD_GUARD(nulls, SQL("%s never gives a NULL in %s", name, column),
                      .whole = SQL("SELECT * FROM %s WHERE %s IS NULL", rows, column));
            if (PQftype(described, i) == TEXT_OID)
                ADD_GUARD(
                    repeats, SQL("%s never gives the same %s twice", name, column),
                    .whole = SQL("SELECT %s, count(*) FROM %s GROUP BY 1 HAVING count(*) > 1", column, rows));
        }
        ADD_GUARD(nulls, SQL("%s always gives a row", name),
                  .whole = SQL("SELECT 'no row' AS result WHERE NOT EXISTS (SELECT FROM %s)", rows));
    }
}

/* A SELECT of the rows that only one of two queries gives. A sum of floats depends on the order of its terms,
 * so floats count to five digits. */
static const char *select_unlike(Subject *subject, const char *sql, const char *other)
{
    g_autoptr(PGresult) described = describe(subject, sql), described_other = describe(subject, other);
    GPtrArray *columns = arena_list(subject->arena);
    for (int i = 0; described && described_other && i < PQnfields(described); i++) {
        const char *column = arena_take(subject->arena, sql_name(PQfname(described, i)));
        Oid type = PQftype(described, i);
        gboolean rounds = type == REAL_OID || type == DOUBLE_OID || type != PQftype(described_other, i);
        list_add(columns,
                 SQL(rounds ? "to_char(%s::float8, '9.9999EEEE') AS %s" : "%s::text AS %s", column, column));
    }
    const char *list = arena_join(subject->arena, ", ", columns);
    return columns->len ? SQL("WITH assay_one AS (SELECT %s FROM %s), assay_other AS (SELECT %s FROM %s) "
                              "(SELECT * FROM assay_one EXCEPT ALL SELECT * FROM assay_other) UNION ALL "
                              "(SELECT * FROM assay_other EXCEPT ALL SELECT * FROM assay_one)",
                              list, as_rows(subject, sql), list, as_rows(subject, other))
                        : NULL;
}

/* What could stand in the token's place with no one the wiser, on most rows. NULL for nothing. */
static const char *near_sign(int kind)
{
    return kind == '<'                     ? "<="
           : kind == '>'                   ? ">="
           : kind == TOKEN(LESS_EQUALS)    ? "<"
           : kind == TOKEN(GREATER_EQUALS) ? ">"
           : kind == '/'                   ? "* 1.0 /"
                                           : NULL;
}

/* A table's own column has mutations for its edges. A division is of interest where it feeds a comparison. */
static gboolean compares_computed(const Reader *reader, SqlSpan term)
{
    gboolean compares = FALSE, plain = TRUE;
    for (guint i = term.first; i < term.end;) {
        int kind = sql_kind(reader->query, i);
        compares |= kind != '/' && near_sign(kind);
        plain &= reader->mentions[i] ? reader->tables[i] != NULL : kind != '/' && kind != '*' && kind != '(';
        i = reader->mentions[i] ? sql_after_column(reader->query, i) : sql_step(reader->query, i);
    }
    return compares && !plain;
}

void guard_edges(Subject *subject, const GPtrArray *queries, GPtrArray *owners)
{
    guint first = owners->len;
    EACH (char, sql, queries) {
        g_autoptr(SqlQuery) query = sql_parse(sql);
        Reader reader = reader_of(subject, query);
        for (guint i = 0; i < query->tokens->len && owners->len < first + MOST_EDGES; i++) {
            const SqlToken *token = sql_token(query, i);
            const char *sign = near_sign(token->kind);
            SqlSpan term = sign ? term_around(query, i) : (SqlSpan){0};
            const char *unlike = sign && compares_computed(&reader, term)
                                     ? select_unlike(subject, query->text,
                                                     SQL("%.*s%s%s", (int)token->start, query->text, sign,
                                                         query->text + token->end))
                                     : NULL;
            if (!unlike)
                continue;
            Mutation *owner = mutation_for_guards(
                subject, owners, subject->tables->pdata[0],
                token->kind == '/'
                    ? "divide as the current version does: / on two integers drops the remainder."
                    : EDGE_HINT);
            ADD_GUARD(owner,
                      SQL("%s gives the same rows with %s for %s in %s", query_words(subject, sql_index),
                          sign, text_of(&reader, (SqlSpan){i, i + 1}), text_of(&reader, term)),
                      .whole = unlike);
        }
    }
}
