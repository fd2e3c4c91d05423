#include "stages/refute/results.h"

#include "postgres/sql/names.h"
#include "stages/refute/reader.h"

enum {
    TEXT_OID = 25,
    REAL_OID = 700,
    DOUBLE_OID = 701,
    MOST_CHOICES = 8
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
    GPtrArray *columns = arena_list(subject->arena), *names = arena_list(subject->arena);
    for (int i = 0; described && described_other && i < PQnfields(described); i++) {
        const char *column = arena_take(subject->arena, sql_name(PQfname(described, i)));
        list_add(names, column);
        Oid type = PQftype(described, i);
        gboolean rounds = type == REAL_OID || type == DOUBLE_OID || type != PQftype(described_other, i);
        list_add(columns,
                 SQL(rounds ? "to_char(%s::float8, '9.9999EEEE') AS %s" : "%s::text AS %s", column, column));
    }
    const char *list = arena_join(subject->arena, ", ", columns);
    return columns->len
               ? SQL("WITH assay_one AS (SELECT %s FROM %s), assay_other AS (SELECT %s FROM %s) "
                     "(SELECT * FROM assay_one EXCEPT ALL SELECT * FROM assay_other) UNION ALL "
                     "(SELECT * FROM assay_other EXCEPT ALL SELECT * FROM assay_one)",
                     list, as_rows(subject, sql), list,
                     SQL("%s (%s)", as_rows(subject, other), arena_join(subject->arena, ", ", names)))
               : NULL;
}

/* A table's own column has mutations for its edges. A division is of interest where it feeds a comparison. */
static gboolean compares_computed(const Reader *reader, SqlSpan term)
{
    gboolean compares = FALSE, plain = TRUE;
    for (guint i = term.first; i < term.end;) {
        int kind = sql_kind(reader->query, i);
        compares |= is_inequality(kind);
        plain &= reader->mentions[i] ? reader->tables[i] != NULL : kind != '/' && kind != '*' && kind != '(';
        i = reader->mentions[i] ? sql_after_column(reader->query, i) : sql_step(reader->query, i);
    }
    return compares && !plain;
}

/* A word or sign, and another that gives the same on most rows. */
typedef struct {
    const char *word, *other, *hint;
} Choice;

#define ANY_VALUE_HINT                                                                                       \
    "group by the column, as the current version does, rather than take any one of its values."

static const Choice EDGES[] = {
    {"<", "<=", EDGE_HINT},
    {"<=", "<", EDGE_HINT},
    {">", ">=", EDGE_HINT},
    {">=", ">", EDGE_HINT},
    {"/", "* 1.0 /", "divide as the current version does: / on two integers drops the remainder."},
    {0}};
static const Choice WORDS[] = {
    {"JOIN", "LEFT JOIN", JOIN_HINT},
    {"INNER", "LEFT", JOIN_HINT},
    {"DESC", "DESC NULLS LAST",
     "sort NULLs as the current version does: pandas puts them last, and DESC first."},
    {"MIN", "MAX", ANY_VALUE_HINT},
    {"MAX", "MIN", ANY_VALUE_HINT},
    {"RANK", "ROW_NUMBER", TIE_HINT},
    {"UNION", "UNION ALL", REPEAT_HINT},
    {0}};

/* Whether the word starts a phrase of its own: neither LEFT JOIN nor UNION ALL leaves a choice. */
static gboolean stands_alone(const SqlQuery *query, guint token)
{
    return !is_one_of(query, token - 1,
                      (const int[]){TOKEN(LEFT), TOKEN(RIGHT), TOKEN(FULL), TOKEN(CROSS), TOKEN(OUTER_P),
                                    TOKEN(INNER_P), 0}) &&
           !is_one_of(query, token + 1, (const int[]){TOKEN(NULLS_P), TOKEN(ALL), 0});
}

/* Guards that the `index`th query gives the same rows with `other` in the place of a span. */
static void guard_same_with(const Reader *reader, guint index, SqlSpan span, const char *other,
                            const char *words, const char *hint, GPtrArray *owners)
{
    Subject *subject = reader->subject;
    const char *text = reader->query->text;
    const char *unlike = select_unlike(subject, text,
                                       SQL("%.*s%s%s", (int)sql_token(reader->query, span.first)->start, text,
                                           other, text + sql_token(reader->query, span.end - 1)->end));
    Mutation *owner = unlike ? mutation_for_guards(subject, owners, subject->tables->pdata[0], hint) : NULL;
    if (owner)
        ADD_GUARD(owner, SQL("%s gives the same rows %s", query_words(subject, index), words),
                  .whole = unlike);
}

static void guard_choice(const Reader *reader, guint index, guint token, const Choice *choice,
                         GPtrArray *owners)
{
    Subject *subject = reader->subject;
    SqlSpan around =
        is_one_of(reader->query, token, (const int[]){TOKEN(JOIN), TOKEN(INNER_P), TOKEN(UNION), 0})
            ? (SqlSpan){token, MIN(token + 3, reader->query->tokens->len)}
            : term_around(reader->query, token);
    guard_same_with(reader, index, (SqlSpan){token, token + 1}, choice->other,
                    SQL("with %s for %s in %s", choice->other, choice->word, text_of(reader, around)),
                    choice->hint, owners);
}

static void guard_choices(Subject *subject, const GPtrArray *queries, const Choice *choices,
                          GPtrArray *owners)
{
    guint most = owners->len + MOST_CHOICES;
    EACH (char, sql, queries) {
        g_autoptr(SqlQuery) query = sql_parse(sql);
        Reader reader = reader_of(subject, query);
        for (guint i = 0; i < query->tokens->len; i++)
            for (const Choice *choice = choices; choice->word && owners->len < most; choice++)
                if (g_ascii_strcasecmp(text_of(&reader, (SqlSpan){i, i + 1}), choice->word) == 0 &&
                    (choices == EDGES ? compares_computed(&reader, term_around(query, i))
                                      : stands_alone(query, i)))
                    guard_choice(&reader, sql_index, i, choice, owners);
    }
}

void guard_edges(Subject *subject, const GPtrArray *queries, GPtrArray *owners)
{
    guard_choices(subject, queries, EDGES, owners);
}

void guard_words(Subject *subject, const GPtrArray *queries, GPtrArray *owners)
{
    guard_choices(subject, queries, WORDS, owners);
}

void guard_filters(Subject *subject, const GPtrArray *queries, GPtrArray *owners)
{
    guint most = owners->len + MOST_CHOICES;
    EACH (char, sql, queries) {
        g_autoptr(SqlQuery) query = sql_parse(sql);
        Reader reader = reader_of(subject, query);
        for (guint i = 0; i < query->tokens->len && owners->len < most; i++) {
            SqlSpan term = is_inequality(sql_kind(query, i)) ? term_around(query, i) : (SqlSpan){0};
            if (term.end && sql_kind(query, word_before(query, i, CLAUSES)) == TOKEN(WHERE))
                guard_same_with(&reader, sql_index, term, "true", SQL("without %s", text_of(&reader, term)),
                                "leave out only the rows that the current version leaves out, however little "
                                "the others matter today.",
                                owners);
        }
    }
}
