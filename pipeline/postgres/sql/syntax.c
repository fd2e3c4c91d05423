/* Syntax errors, and SQL that is right for a newer server than the parser's. */
#include "config.h"
#include "core/base/text.h"
#include "postgres/sql/reading.h"

/* Syntax of later PostgreSQL versions. Each entry has a pattern for the parser's message, and one for the
 * text around the error, in which "@" marks the error's place. */
static const struct {
    const char *message, *around;
    const char *what;
    int since; /* the first PostgreSQL that has it */
    const char *hint;
} NEWER[] = {
    {"in FROM must have an alias", "", "a subquery in FROM without an alias", 16,
     "give it a name, which every version accepts: FROM (SELECT ...) AS q."},
    {"^trailing junk", "@[\\d.]+_\\d", "a number with underscores", 16, "write 1_000 as 1000."},
    {"^trailing junk", "@0(x_?[0-9a-f]|o_?[0-7]|b_?[01])", "a hexadecimal, octal or binary number", 16,
     "write it in decimal: 0x1F is 31."},
    {"^syntax error", "\\bis\\s+(not\\s+)?@json\\b", "IS JSON", 16,
     "write pg_input_is_valid(value, 'json') instead."},
    {"^syntax error", "\\b(at\\s+@local|@at\\s+local)\\b", "AT LOCAL", 17,
     "write AT TIME ZONE current_setting('TimeZone')."},
    {"^syntax error", "\\bjson_(table|query|value|exists)\\s*\\([^)]*@", "this SQL/JSON form", 17,
     "use jsonb_path_query(), jsonb_path_exists() or jsonb_to_recordset()."},
    {"^syntax error", "\\bjson_(object|array)(agg)?\\s*\\([^)]*@", "this SQL/JSON form", 16,
     "use json_build_object(), json_build_array(), json_object_agg() or json_agg()."},
};

enum {
    CONTEXT = 200 /* characters */
};

static char *text_around(const char *text, long before)
{
    g_autofree char *head = g_utf8_substring(text, MAX(before - CONTEXT, 0), before);
    return g_strdup_printf("%s@%.20s", g_strdelimit(head, "@", ' '), g_utf8_offset_to_pointer(text, before));
}

static SqlProblem *add_problem(SqlQuery *query, const char *message, long before)
{
    g_autofree char *around = text_around(query->text, before);
    for (size_t i = 0; i < G_N_ELEMENTS(NEWER); i++) {
        if (NEWER[i].since <= SQL_PARSER_VERSION || !g_regex_match_simple(NEWER[i].message, message, 0, 0) ||
            !g_regex_match_simple(NEWER[i].around, around, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            continue;
        SqlProblem *problem = sql_add_problem(
            query, NO_TOKEN, CODE_SQL_NEWER_SYNTAX,
            "%s needs PostgreSQL %d or later, and Assay reads SQL with PostgreSQL %d's parser", NEWER[i].what,
            NEWER[i].since, SQL_PARSER_VERSION);
        problem->hint = NEWER[i].hint;
        return problem;
    }
    return sql_add_problem(query, NO_TOKEN, CODE_SQL_SYNTAX, "%s", message);
}

void sql_add_syntax_error(SqlQuery *query, const char *message, int character)
{
    g_autofree char *line = text_one_line(message, CONTEXT);
    long before = MIN(MAX(character - 1, 0), g_utf8_strlen(query->text, -1));
    SqlProblem *problem = add_problem(query, line, before);
    if (character >= 1)
        tokens_locate(query->text, before, &problem->line, &problem->column);
}
