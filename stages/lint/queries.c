/* Checks that each query is one read-only SELECT that reads tables. */
#include <math.h>

#include "postgres/sql/names.h"
#include "postgres/sql/placeholders.h"
#include "report/typed_in/literals.h"
#include "stages/lint/checks.h"

static void report_problem(Job *job, const char *filename, const SqlProblem *problem)
{
    json_t *note = problem->line
                       ? job_reject(job, problem->code, "the query for %s, line %d, column %d: %s", filename,
                                    problem->line, problem->column, problem->message)
                       : job_reject(job, problem->code, "the query for %s: %s", filename, problem->message);
    json_put_text(job_locate(note, filename, problem->line, problem->column), "hint", problem->hint);
}

static json_t *describe_literal(const SqlQuery *query, const SqlLiteral *literal, const char *filename)
{
    const SqlToken *token = sql_token(query, literal->token);
    g_autofree char *text = literal->string
                                ? g_strdup(literal->string)
                                : g_strndup(query->text + token->start, token->end - token->start);
    return literal_to_json(&(Literal){text, literal->string ? NAN : literal->number, filename, token->line,
                                      token->column, .role = literal->role});
}

/* A function in FROM may read tables of its own. */
static gboolean may_read_data(const SqlQuery *query)
{
    for (guint i = 0; i < query->scopes->len; i++) {
        const GPtrArray *sources = ((const SqlScope *)query->scopes->pdata[i])->sources;
        for (guint j = 0; j < sources->len; j++)
            if (!((const SqlSource *)sources->pdata[j])->query)
                return TRUE;
    }
    return !query->parsed;
}

static gboolean lists_numbers(const SqlQuery *query)
{
    for (guint i = 0; i < query->literals->len; i++)
        if (!g_array_index(query->literals, SqlLiteral, i).string)
            return !sql_find_call(query, "generate_series");
    return FALSE;
}

static void report_no_table(Job *job, const char *filename, const SqlQuery *query)
{
    const SqlToken *start = sql_token(query, 0);
    json_t *note = job_reject(
        job, CODE_SQL_READS_NO_TABLE,
        "the query for %s reads no table, so its result is typed in and can never change", filename);
    job_hint(job_locate(note, filename, start->line, start->column), "select the values from a table.");
}

/* Parses the query with NULL for each parameter, so that a parameter's value is not taken for a literal. */
static SqlQuery *parse_input(const Recipe *recipe, guint index)
{
    g_autofree char *sql = placeholders_fill(((const RecipeInput *)recipe->inputs->pdata[index])->sql,
                                             recipe->parameters, NULL, NULL);
    return sql_parse(sql);
}

void check_queries(Job *job, const Recipe *recipe)
{
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)sql_query_free);
    gboolean reads_data = FALSE;
    for (guint i = 0; i < recipe->inputs->len; i++) {
        SqlQuery *query = parse_input(recipe, i);
        reads_data |= may_read_data(query);
        g_ptr_array_add(queries, query);
    }
    json_auto_t *literals = json_array();
    for (guint i = 0; i < queries->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        const SqlQuery *query = queries->pdata[i];
        for (guint j = 0; *input->sql && j < query->problems->len; j++)
            report_problem(job, input->filename, &g_array_index(query->problems, SqlProblem, j));
        if (query->problems->len)
            continue;
        /* If any query reads real data, a query of constants may be a lookup table. The altered trial will
         * show whether it holds typed-in results. */
        if (!reads_data && lists_numbers(query))
            report_no_table(job, input->filename, query);
        for (guint j = 0; j < query->literals->len; j++)
            json_array_append_new(
                literals,
                describe_literal(query, &g_array_index(query->literals, SqlLiteral, j), input->filename));
    }
    job_write(job, JOB_SQL_LITERALS, literals);
}

json_t *tables_still_read(const Recipe *recipe, const json_t *tables)
{
    json_t *read = json_object();
    for (guint i = 0; json_object_size(tables) && i < recipe->inputs->len; i++) {
        g_autoptr(SqlQuery) query = parse_input(recipe, i);
        const char *key;
        json_t *replacement;
        json_object_foreach ((json_t *)tables, key, replacement)
            for (guint j = 0; j < query->tables->len; j++)
                if (table_name_matches(key, query->tables->pdata[j]))
                    json_object_set(read, key, replacement);
    }
    return read;
}
