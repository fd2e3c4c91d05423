/* From libpg_query's JSON tree to an SqlQuery's lists. A node is {"Type": body}, except where its type is
 * fixed, and every node is visited: a write or a call can hide at any depth. */
#include <math.h>

#include "postgres/sql/names.h"
#include "postgres/sql/reading.h"

typedef struct Cte {
    const struct Cte *next;
    const char *name;
    const json_t *renames;
    SqlScope *scope;
} Cte;

/* Where in the statement a node is. */
typedef struct {
    SqlQuery *query;
    SqlScope *scope;
    const Cte *ctes; /* those that can be named here, innermost first */
    const char *role;
    const char *at_most; /* see SqlLiteral */
    gboolean in_outputs;
} Place;

static void walk(Place place, const json_t *node);
static void walk_select(Place place, const json_t *select, SqlScope *scope);

static const json_t *member(const json_t *node, const char *key)
{
    return json_object_get(node, key);
}

static const char *keep(Place place, const char *text)
{
    return text ? g_string_chunk_insert_const(place.query->names, text) : NULL;
}

/* The name that is `back` places from the end of a list of String nodes, or NULL. */
static const char *name_from_end(const json_t *list, size_t back)
{
    return json_text(member(json_array_get(list, json_array_size(list) - 1 - back), "String"), "sval");
}

static guint token_of(Place place, const json_t *body)
{
    return tokens_find(place.query->tokens, json_count(body, "location"));
}

static SqlSource *add_source(Place place, const json_t *body, const char *name, const json_t *renames)
{
    const json_t *alias = member(body, "alias");
    SqlSource *source = g_new(SqlSource, 1);
    *source = (SqlSource){.alias = keep(place, json_text_or(alias, "aliasname", name)),
                          .renames = g_ptr_array_new()};
    if (member(alias, "colnames"))
        renames = member(alias, "colnames");
    for (size_t back = json_array_size(renames); back-- > 0;)
        g_ptr_array_add(source->renames, (char *)keep(place, name_from_end(renames, back)));
    g_ptr_array_add(place.scope->sources, source);
    return source;
}

static void on_table(Place place, const json_t *body)
{
    const char *schema = json_text(body, "schemaname"), *name = json_text(body, "relname");
    for (const Cte *cte = place.ctes; cte && !schema; cte = cte->next)
        if (g_str_equal(cte->name, name)) {
            add_source(place, body, name, cte->renames)->query = cte->scope;
            return;
        }
    g_autofree char *written = sql_qualified_name(schema, name);
    SqlTable *table = g_new(SqlTable, 1);
    *table = (SqlTable){.schema = keep(place, schema),
                        .name = keep(place, name),
                        .written = keep(place, written),
                        .first = token_of(place, body),
                        .aliased = member(body, "alias") != NULL};
    sql_find_table_extent(place.query, table, !json_flag(body, "inh"));
    g_ptr_array_add(place.query->tables, table);
    add_source(place, body, name, NULL)->table = table;
}

static void on_subquery(Place place, const json_t *body)
{
    SqlScope *scope =
        sql_add_scope(place.query, json_flag(body, "lateral") ? place.scope : place.scope->outer);
    add_source(place, body, NULL, NULL)->query = scope;
    walk_select(place, member(member(body, "subquery"), "SelectStmt"), scope);
}

static void on_table_function(Place place, const json_t *body)
{
    add_source(place, body, NULL, NULL);
    walk(place, body);
}

static void on_function(Place place, const json_t *body)
{
    const json_t *items = member(member(json_array_get(member(body, "functions"), 0), "List"), "items");
    const json_t *call = member(json_array_get(items, 0), "FuncCall");
    SqlSource *source = add_source(place, body, NULL, NULL);
    source->function = keep(place, name_from_end(member(call, "funcname"), 0));
    source->may_be_scalar = !member(body, "coldeflist");
    walk(place, body);
}

static SqlColumn *add_column(Place place, const char *name, guint token)
{
    SqlColumn *column = g_new(SqlColumn, 1);
    *column = (SqlColumn){
        .name = keep(place, name), .first = token, .scope = place.scope, .may_be_output = !place.in_outputs};
    g_ptr_array_add(place.query->columns, column);
    return column;
}

static void on_join(Place place, const json_t *body)
{
    place.scope->has_natural_join |= json_flag(body, "isNatural");
    walk(place, member(body, "larg"));
    walk(place, member(body, "rarg"));
    for (size_t back = json_array_size(member(body, "usingClause")); back-- > 0;)
        add_column(place, name_from_end(member(body, "usingClause"), back), NO_TOKEN);
    place.role = "condition";
    walk(place, member(body, "quals"));
}

static void on_column(Place place, const json_t *body)
{
    const json_t *fields = member(body, "fields");
    SqlColumn *column = add_column(place, name_from_end(fields, 0), token_of(place, body));
    column->table = keep(place, name_from_end(fields, 1));
    column->schema = keep(place, name_from_end(fields, 2));
    if (column->table)
        column->table_token = column->first + 2 * ((guint)json_array_size(fields) - 2);
    if (!column->name && place.in_outputs)
        g_ptr_array_add(place.scope->stars, column);
}

/* PostgreSQL reads `(x).f` as the call f(x) when x has no field f. The text alone does not give the type of
 * x, so every such field is checked as a call. */
static void on_indirection(Place place, const json_t *body)
{
    walk(place, body);
    for (size_t back = json_array_size(member(body, "indirection")); back-- > 0;) {
        const char *field = name_from_end(member(body, "indirection"), back);
        if (field)
            sql_check_function(place.query, field, NO_TOKEN);
    }
}

static void on_call(Place place, const json_t *body)
{
    SqlCall call = {keep(place, name_from_end(member(body, "funcname"), 0)), token_of(place, body),
                    keep(place, name_from_end(member(body, "funcname"), 1))};
    g_array_append_val(place.query->calls, call);
    sql_check_function(place.query, call.name, call.token);
    walk(place, body);
}

/* libpg_query's JSON leaves out the value of a negative integer. So numbers are read from the tokens, where
 * the constant's place is that of its sign. */
static void on_constant(Place place, const json_t *body)
{
    SqlLiteral literal = {.token = token_of(place, body), .role = place.role, .at_most = place.at_most};
    double sign = 1;
    for (; sql_kind(place.query, literal.token) == '-' || sql_kind(place.query, literal.token) == '(';
         literal.token++)
        sign = sql_kind(place.query, literal.token) == '-' ? -sign : sign;
    const SqlToken *token = sql_token(place.query, literal.token);
    if (token->kind == TOKEN(SCONST) && member(body, "sval"))
        literal.string = keep(place, json_text_or(member(body, "sval"), "sval", ""));
    else if (token->kind == TOKEN(ICONST) || token->kind == TOKEN(FCONST))
        literal.number = sign * sql_number(place.query, literal.token);
    else
        return;
    if (isfinite(literal.number))
        g_array_append_val(place.query->literals, literal);
}

static const char *column_named(const json_t *node)
{
    return name_from_end(member(member(node, "ColumnRef"), "fields"), 0);
}

/* Walks `bound`. If it is a constant and `node` is a column, the constant is noted as that column's upper
 * bound. */
static void walk_bound(Place place, const json_t *bound, const json_t *node)
{
    place.at_most = member(bound, "A_Const") ? keep(place, column_named(node)) : NULL;
    walk(place, bound);
}

static void on_operator(Place place, const json_t *body)
{
    const char *name = name_from_end(member(body, "name"), 0);
    const json_t *left = member(body, "lexpr"), *right = member(body, "rexpr");
    walk_bound(place, left, g_str_equal(name, ">") || g_str_equal(name, ">=") ? right : NULL);
    if (g_str_equal(name, "BETWEEN")) {
        const json_t *ends = member(member(right, "List"), "items");
        walk(place, json_array_get(ends, 0));
        walk_bound(place, json_array_get(ends, 1), left);
        return;
    }
    walk_bound(place, right, g_str_equal(name, "<") || g_str_equal(name, "<=") ? left : NULL);
}

static void on_when(Place place, const json_t *body)
{
    Place test = place;
    test.role = "condition";
    walk(test, member(body, "expr"));
    walk(place, member(body, "result"));
}

static void on_filter(Place place, const json_t *node)
{
    place.role = "condition";
    walk(place, node);
}

static void on_select(Place place, const json_t *body)
{
    walk_select(place, body, sql_add_scope(place.query, place.scope));
}

static void on_write(Place place, const json_t *body)
{
    sql_add_problem(place.query, token_of(place, member(body, "relation")), CODE_SQL_NOT_READ_ONLY,
                    "it writes to the table %s", json_text(member(body, "relation"), "relname"));
}

static void on_into(Place place, const json_t *body)
{
    sql_add_problem(place.query, token_of(place, member(body, "rel")), CODE_SQL_NOT_READ_ONLY,
                    "SELECT INTO creates a table");
}

static void on_locking(Place place, G_GNUC_UNUSED const json_t *body)
{
    sql_add_problem(place.query, sql_find_locking(place.query), CODE_SQL_NOT_READ_ONLY,
                    "FOR UPDATE and FOR SHARE lock rows");
}

/* The numbers in a type, as in numeric(10, 2), are not literals of the query, so a type is not walked. */
static void on_type(G_GNUC_UNUSED Place place, G_GNUC_UNUSED const json_t *body)
{
}

static const struct {
    const char *key;
    void (*handle)(Place, const json_t *);
} HANDLERS[] = {
    {"A_Const", on_constant},
    {"ColumnRef", on_column},
    {"A_Expr", on_operator},
    {"FuncCall", on_call},
    {"RangeVar", on_table},
    {"RangeSubselect", on_subquery},
    {"RangeFunction", on_function},
    {"JsonTable", on_table_function},
    {"RangeTableFunc", on_table_function},
    {"JoinExpr", on_join},
    {"A_Indirection", on_indirection},
    {"CaseWhen", on_when},
    {"agg_filter", on_filter},
    {"SelectStmt", on_select},
    {"InsertStmt", on_write},
    {"UpdateStmt", on_write},
    {"DeleteStmt", on_write},
    {"MergeStmt", on_write},
    {"LockingClause", on_locking},
    {"typeName", on_type},
};

static void walk(Place place, const json_t *node)
{
    for (size_t i = 0; i < json_array_size(node); i++)
        walk(place, json_array_get(node, i));
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)node, key, value) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(HANDLERS) && !g_str_equal(key, HANDLERS[i].key))
            i++;
        (i < G_N_ELEMENTS(HANDLERS) ? HANDLERS[i].handle : walk)(place, value);
    }
}

/* A CTE hides a table in the statement and in later CTEs; under RECURSIVE, in every CTE. */
static void walk_with(Place *place, const json_t *with, Cte *ctes)
{
    const json_t *list = member(with, "ctes");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *body = member(json_array_get(list, i), "CommonTableExpr");
        ctes[i] = (Cte){place->ctes, keep(*place, json_text(body, "ctename")), member(body, "aliascolnames"),
                        sql_add_scope(place->query, place->scope->outer)};
        g_hash_table_add(place->query->ctes, (char *)ctes[i].name);
        place->ctes = &ctes[i];
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *node = member(member(json_array_get(list, i), "CommonTableExpr"), "ctequery");
        Place inside = *place;
        inside.ctes = json_flag(with, "recursive") ? place->ctes : ctes[i].next;
        if (member(node, "SelectStmt"))
            walk_select(inside, member(node, "SelectStmt"), ctes[i].scope);
        else
            walk(inside, node);
    }
}

static void walk_outputs(Place place, const json_t *targets)
{
    static const char *const RANKS[] = {"row_number", "rank", "dense_rank", NULL};
    place.in_outputs = TRUE;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = member(json_array_get(targets, i), "ResTarget"),
                     *value = member(target, "val");
        walk(place, value);
        while (member(value, "TypeCast"))
            value = member(member(value, "TypeCast"), "arg");
        const char *function = name_from_end(member(member(value, "FuncCall"), "funcname"), 0);
        const char *name =
            keep(place, json_text_or(target, "name", function ? function : column_named(value)));
        if (name)
            g_ptr_array_add(place.scope->outputs, (char *)name);
        if (function && g_strv_contains(RANKS, function))
            g_hash_table_add(place.query->ranks, (char *)name);
    }
}

/* Walks the keys of GROUP BY or ORDER BY. It skips a number, which is an output's position, and a bare name
 * in ORDER BY that is an output's name, since PostgreSQL prefers that to a table's column. */
static void walk_keys(Place place, const json_t *keys)
{
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *sort = member(json_array_get(keys, i), "SortBy");
        const json_t *key = sort ? member(sort, "node") : json_array_get(keys, i);
        gboolean bare = json_array_size(member(member(key, "ColumnRef"), "fields")) == 1;
        gboolean output =
            sort && bare && g_ptr_array_find(place.scope->outputs, keep(place, column_named(key)), NULL);
        if (!output && !member(key, "A_Const"))
            walk(place, key);
    }
}

static void walk_clause(Place place, const char *key, const json_t *value)
{
    if (g_str_equal(key, "larg") || g_str_equal(key, "rarg")) {
        SqlScope *arm = sql_add_scope(place.query, place.scope->outer);
        place.scope->arms[*key == 'r'] = arm;
        walk_select(place, value, arm);
    } else if (g_str_equal(key, "targetList")) {
        walk_outputs(place, value);
    } else if (g_str_equal(key, "groupClause") || g_str_equal(key, "sortClause")) {
        walk_keys(place, value);
    } else if (g_str_equal(key, "whereClause") || g_str_equal(key, "havingClause")) {
        on_filter(place, value);
    } else if (g_str_equal(key, "intoClause")) {
        on_into(place, value);
    } else if (!g_str_equal(key, "withClause")) {
        place.role = g_str_has_prefix(key, "limit") ? "limit" : place.role;
        walk(place, value);
    }
}

static void walk_select(Place place, const json_t *select, SqlScope *scope)
{
    g_assert(scope);
    place.scope = scope;
    place.role = "value";
    place.in_outputs = FALSE;
    const json_t *with = member(select, "withClause");
    g_autofree Cte *ctes = g_new0(Cte, json_array_size(member(with, "ctes")));
    walk_with(&place, with, ctes);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)select, key, value)
        walk_clause(place, key, value);
}

void sql_walk(SqlQuery *query, const json_t *select)
{
    on_select((Place){.query = query}, select);
    sql_check_qualified_names(query);
}
