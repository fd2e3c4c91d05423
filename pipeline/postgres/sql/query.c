#include "postgres/sql/query.h"

#include <pg_query.h>
#include <string.h>

#include "core/base/text.h"
#include "postgres/sql/reading.h"

/* libpg_query recurses once for each level of the tree, and never checks its stack. Each level needs a
 * bracket, an operator or a keyword in the text. So limits on those bound the depth before the parser sees
 * the text. */
enum {
    MAX_TOKENS = 50000,
    MAX_OPERATORS = 10000,
    MAX_NESTING = 200,
    MAX_PROBLEMS = 50,
};

static const char SPLIT_IT[] = "split it into several inputs, or keep long lists in a table.";

SqlProblem *sql_add_problem(SqlQuery *query, guint token, Code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    SqlProblem problem = {.code = code,
                          .message = g_strdup_vprintf(format, arguments),
                          .line = sql_token(query, token)->line,
                          .column = sql_token(query, token)->column};
    va_end(arguments);
    g_array_set_size(query->problems, MIN(query->problems->len, MAX_PROBLEMS - 1));
    g_array_append_val(query->problems, problem);
    return &g_array_index(query->problems, SqlProblem, query->problems->len - 1);
}

static gboolean is_operator(const SqlToken *token)
{
    static const int OTHERS[] = {TOKEN(IDENT), TOKEN(ICONST), TOKEN(FCONST), TOKEN(SCONST),
                                 ',',          '.',           '(',           ')'};
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++)
        if (token->kind == OTHERS[i])
            return FALSE;
    return TRUE;
}

static gboolean check_size(SqlQuery *query)
{
    int operators = 0, nesting = 0;
    for (guint i = 0; i < query->tokens->len; i++) {
        const SqlToken *token = sql_token(query, i);
        operators += is_operator(token);
        nesting += (token->kind == '(' || token->kind == '[') - (token->partner < i);
        const char *excess = nesting > MAX_NESTING       ? "levels of nested brackets"
                             : operators > MAX_OPERATORS ? "operators and keywords"
                             : i >= MAX_TOKENS           ? "tokens"
                                                         : NULL;
        if (!excess)
            continue;
        g_autofree char *limit = text_count(nesting > MAX_NESTING       ? MAX_NESTING
                                            : operators > MAX_OPERATORS ? MAX_OPERATORS
                                                                        : MAX_TOKENS);
        sql_add_problem(query, i, CODE_SQL_TOO_COMPLEX, "it has more than the limit of %s %s", limit, excess)
            ->hint = SPLIT_IT;
        return FALSE;
    }
    return TRUE;
}

/* The scanner does not say where a U& token ends, so the text around one could not be spliced. */
static gboolean check_spelling(SqlQuery *query)
{
    gboolean readable = TRUE;
    for (guint i = 0; i < query->tokens->len; i++) {
        int kind = sql_token(query, i)->kind;
        if (kind == TOKEN(PARAM))
            sql_add_problem(query, i, CODE_SQL_SYNTAX, "nothing supplies a value for this parameter")->hint =
                "write the value in its place.";
        if (kind != TOKEN(UIDENT) && kind != TOKEN(USCONST))
            continue;
        sql_add_problem(query, i, CODE_SQL_UNSUPPORTED, "Assay does not read U& names and strings")->hint =
            "write the characters themselves, or use E'\\u00e9'.";
        readable = FALSE;
    }
    return readable;
}

/* The text with spaces in place of its comments. libpg_query refuses a comment in some places where
 * PostgreSQL allows one, such as between NOT and IN. */
static char *without_comments(const SqlQuery *query)
{
    char *bare = g_strnfill(strlen(query->text), ' ');
    for (guint i = 0; i < query->tokens->len; i++) {
        const SqlToken *token = sql_token(query, i);
        memcpy(bare + token->start, query->text + token->start, token->end - token->start);
    }
    return bare;
}

static json_t *parse_tree(SqlQuery *query)
{
    g_autofree char *bare = without_comments(query);
    PgQueryParseResult result = pg_query_parse(bare);
    json_error_t problem;
    json_t *tree = result.error ? NULL : json_loads(result.parse_tree, 0, &problem);
    if (result.error) {
        /* The parser counts characters of `bare`, where a character of several bytes in a comment has become
         * several spaces. Byte offsets are the same in both texts, so we convert through those. */
        long before = MIN(result.error->cursorpos - 1, g_utf8_strlen(bare, -1));
        long byte = before < 0 ? 0 : g_utf8_offset_to_pointer(bare, before) - bare;
        sql_add_syntax_error(query, result.error->message,
                             before < 0 ? 0 : (int)g_utf8_strlen(query->text, byte) + 1);
    } else if (!tree && json_error_code(&problem) == json_error_stack_overflow) {
        sql_add_problem(query, NO_TOKEN, CODE_SQL_TOO_COMPLEX,
                        "its expressions nest deeper than the limit of about 1,000 levels")
            ->hint = SPLIT_IT;
    } else if (!tree) {
        sql_add_problem(query, NO_TOKEN, CODE_SQL_UNSUPPORTED,
                        "it holds a name or a string that is not text");
    }
    pg_query_free_parse_result(result);
    return tree;
}

static guint first_token(const SqlQuery *query, const json_t *statement)
{
    guint token = tokens_find(query->tokens, json_count(statement, "stmt_location") - 1) + 1;
    while (sql_token(query, token)->kind == ';')
        token++;
    return token;
}

static void read_statement(SqlQuery *query, const json_t *statement, gboolean is_first)
{
    guint token = first_token(query, statement);
    if (!is_first)
        sql_add_problem(query, token, CODE_SQL_SEVERAL_STATEMENTS, "a second statement starts here")->hint =
            "an input is one SELECT. Give each query an input of its own, or join them with WITH.";
    const json_t *select = json_object_get(json_object_get(statement, "stmt"), "SelectStmt");
    if (select) {
        sql_walk(query, select);
        return;
    }
    const SqlToken *word = sql_token(query, token);
    g_autofree char *verb = g_ascii_strup(query->text + word->start, word->end - word->start);
    sql_add_problem(query, token, CODE_SQL_NOT_READ_ONLY, "this %s statement is not a read-only SELECT",
                    verb);
}

/* Blanks the semicolons before the only statement, and cuts the text at the first one after it. */
static void drop_semicolons(SqlQuery *query)
{
    guint i = 0;
    for (; sql_token(query, i)->kind == ';'; i++)
        query->text[sql_token(query, i)->start] = ' ';
    while (i < query->tokens->len && sql_token(query, i)->kind != ';')
        i++;
    if (i == query->tokens->len)
        return;
    query->text[sql_token(query, i)->start] = '\0';
    g_array_set_size(query->tokens, i);
}

static int compare_problems(gconstpointer a, gconstpointer b)
{
    const SqlProblem *one = a, *other = b;
    return one->line != other->line ? one->line - other->line : one->column - other->column;
}

static void read_tree(SqlQuery *query, const json_t *tree)
{
    const json_t *statements = json_object_get(tree, "stmts");
    if (!json_array_size(statements))
        sql_add_problem(query, NO_TOKEN, CODE_SQL_SYNTAX, "it holds no statement");
    size_t i;
    json_t *statement;
    json_array_foreach (statements, i, statement)
        read_statement(query, statement, i == 0);
    query->parsed = query->scopes->len > 0;
    if (!query->problems->len)
        drop_semicolons(query);
    g_array_sort(query->problems, compare_problems);
}

static void problem_clear(gpointer problem)
{
    g_free(((SqlProblem *)problem)->message);
}

static void source_free(gpointer source)
{
    g_ptr_array_unref(((SqlSource *)source)->renames);
    g_free(source);
}

SqlScope *sql_add_scope(SqlQuery *query, const SqlScope *outer)
{
    SqlScope *scope = g_new(SqlScope, 1);
    *scope = (SqlScope){.outer = outer,
                        .sources = g_ptr_array_new_with_free_func(source_free),
                        .outputs = g_ptr_array_new(),
                        .stars = g_ptr_array_new()};
    g_ptr_array_add(query->scopes, scope);
    return scope;
}

static void scope_free(gpointer data)
{
    SqlScope *scope = data;
    g_ptr_array_unref(scope->sources);
    g_ptr_array_unref(scope->outputs);
    g_ptr_array_unref(scope->stars);
    g_free(scope);
}

SqlQuery *sql_parse(const char *text)
{
    SqlQuery *query = g_new(SqlQuery, 1);
    *query = (SqlQuery){
        .text = sql_without_comments_in_strings(text_without_bom(text)),
        .problems = g_array_new(FALSE, FALSE, sizeof(SqlProblem)),
        .tables = g_ptr_array_new_with_free_func(g_free),
        .columns = g_ptr_array_new_with_free_func(g_free),
        .scopes = g_ptr_array_new_with_free_func(scope_free),
        .literals = g_array_new(FALSE, FALSE, sizeof(SqlLiteral)),
        .calls = g_array_new(FALSE, FALSE, sizeof(SqlCall)),
        .ctes = g_hash_table_new(g_str_hash, g_str_equal),
        .ranks = g_hash_table_new(g_str_hash, g_str_equal),
        .names = g_string_chunk_new(256),
    };
    g_array_set_clear_func(query->problems, problem_clear);

    ScanFailure failure = {0};
    query->tokens = tokens_scan(query->text, &failure);
    g_autofree char *complaint = failure.message;
    if (!query->tokens) {
        query->tokens = g_array_new(FALSE, FALSE, sizeof(SqlToken));
        sql_add_syntax_error(query, complaint, failure.character);
        return query;
    }
    json_auto_t *tree = check_size(query) && check_spelling(query) ? parse_tree(query) : NULL;
    if (tree)
        read_tree(query, tree);
    return query;
}

void sql_query_free(SqlQuery *query)
{
    g_free(query->text);
    g_array_unref(query->tokens);
    g_array_unref(query->problems);
    g_ptr_array_unref(query->tables);
    g_ptr_array_unref(query->columns);
    g_ptr_array_unref(query->scopes);
    g_array_unref(query->literals);
    g_array_unref(query->calls);
    g_hash_table_unref(query->ctes);
    g_hash_table_unref(query->ranks);
    g_string_chunk_free(query->names);
    g_free(query);
}

double sql_number(const SqlQuery *query, guint token)
{
    const SqlToken *number = sql_token(query, token);
    g_autoptr(GString) digits = g_string_new_len(query->text + number->start, number->end - number->start);
    g_string_replace(g_string_ascii_down(digits), "_", "", 0);
    guint base = g_str_has_prefix(digits->str, "0b") ? 2 : g_str_has_prefix(digits->str, "0o") ? 8 : 0;
    /* strtod() reads hexadecimal too. */
    return base ? (double)g_ascii_strtoull(digits->str + 2, NULL, base) : g_ascii_strtod(digits->str, NULL);
}

const SqlCall *sql_find_call(const SqlQuery *query, const char *name)
{
    for (guint i = 0; i < query->calls->len; i++)
        if (g_str_equal(g_array_index(query->calls, SqlCall, i).name, name))
            return &g_array_index(query->calls, SqlCall, i);
    return NULL;
}
