#include "postgres/sql/columns.h"

typedef struct {
    SqlColumnNames names;
    gconstpointer data;
    GArray *uses;
    GHashTable *seen; /* the answer for each scope searched so far, since a CTE may be reached many times */
    SqlUse use;       /* what is looked for; a NULL name is every column */
    gboolean unsure;  /* the search met something whose columns are unknown */
    gboolean quiet;   /* search without adding to `uses` */
} Search;

static gboolean scope_gives(Search *search, const SqlScope *scope);

static gboolean has_name(const GPtrArray *names, const char *name, guint *index)
{
    return name && g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, index);
}

static void note_use(Search *search, const SqlTable *table, const char *name)
{
    SqlUse use = search->use;
    use.table = table;
    use.name = name;
    if (!search->quiet)
        g_array_append_val(search->uses, use);
}

static gboolean table_gives(Search *search, const SqlSource *source)
{
    const GPtrArray *names = search->names(source->table, search->data);
    const char *name = search->use.name;
    search->unsure |= !names;
    for (guint i = 0; names && !name && i < names->len; i++)
        note_use(search, source->table, names->pdata[i]);
    guint index;
    if (!names || !(has_name(source->renames, name, &index) || has_name(names, name, &index)) ||
        index >= names->len)
        return FALSE;
    note_use(search, source->table, names->pdata[index]);
    return TRUE;
}

static gboolean source_gives(Search *search, const SqlSource *source)
{
    if (source->table)
        return table_gives(search, source);
    search->unsure = TRUE; /* PostgreSQL makes up names for outputs that the parse tree does not show */
    return has_name(source->renames, search->use.name, NULL) ||
           (source->query && scope_gives(search, source->query));
}

static gboolean sources_give(Search *search, const SqlScope *scope, const char *qualifier)
{
    gboolean found = FALSE;
    for (guint i = 0; i < scope->sources->len; i++) {
        const SqlSource *source = scope->sources->pdata[i];
        if (!qualifier || g_strcmp0(source->alias, qualifier) == 0)
            found |= source_gives(search, source);
    }
    return found;
}

/* Whether the name is among the scope's outputs. */
static gboolean scope_gives(Search *search, const SqlScope *scope)
{
    gpointer answer;
    if (g_hash_table_lookup_extended(search->seen, scope, NULL, &answer))
        return answer != NULL;
    g_hash_table_insert(search->seen, (gpointer)scope, NULL);
    gboolean found = has_name(scope->outputs, search->use.name, NULL);
    for (guint i = 0; i < scope->stars->len; i++)
        found |= sources_give(search, scope, ((const SqlColumn *)scope->stars->pdata[i])->table);
    for (size_t i = 0; i < G_N_ELEMENTS(scope->arms) && scope->arms[i]; i++)
        found |= scope_gives(search, scope->arms[i]);
    g_hash_table_insert(search->seen, (gpointer)scope, found ? search : NULL);
    return found;
}

static void begin(Search *search, SqlUse use)
{
    g_hash_table_remove_all(search->seen);
    search->use = use;
    search->unsure = FALSE;
}

static gboolean has_alias(const SqlScope *scope, const char *alias)
{
    for (guint i = 0; i < scope->sources->len; i++)
        if (g_strcmp0(((const SqlSource *)scope->sources->pdata[i])->alias, alias) == 0)
            return TRUE;
    return scope->outer && has_alias(scope->outer, alias);
}

/* Whether a name may be valid although no table lists such a column. GROUP BY and ORDER BY may name an
 * output, a table's alias alone stands for its whole row, and every table has system columns. Version 15's
 * parser also takes system_user for a column, though it has been a function since version 16. */
static gboolean may_be_no_column(const SqlColumn *column)
{
    static const char *const SYSTEM[] = {"ctid", "tableoid", "xmin",        "xmax",
                                         "cmin", "cmax",     "system_user", NULL};
    return g_strv_contains(SYSTEM, column->name) ||
           (!column->table &&
            (has_alias(column->scope, column->name) || column->scope->arms[0] ||
             (column->may_be_output && has_name(column->scope->outputs, column->name, NULL))));
}

static void resolve(Search *search, const SqlColumn *column)
{
    begin(search, (SqlUse){.name = column->name, .mention = column});
    /* A qualifier that no source has is a join's alias. */
    const char *qualifier = column->table && has_alias(column->scope, column->table) ? column->table : NULL;
    gboolean must_be_column = !may_be_no_column(column);
    for (const SqlScope *scope = column->scope; scope; scope = scope->outer)
        if (sources_give(search, scope, qualifier))
            return;
    if (!search->unsure && must_be_column)
        note_use(search, NULL, column->name);
}

/* Notes each column of `source` that another source of the scope has too. */
static void resolve_natural_join(Search *search, const SqlScope *scope, const SqlSource *source)
{
    const GPtrArray *names = source->table ? search->names(source->table, search->data) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        begin(search, (SqlUse){.name = names->pdata[i]});
        gboolean shared = FALSE;
        search->quiet = TRUE;
        for (guint j = 0; j < scope->sources->len && !shared; j++)
            shared = scope->sources->pdata[j] != source && source_gives(search, scope->sources->pdata[j]);
        search->quiet = FALSE;
        if (shared)
            note_use(search, source->table, names->pdata[i]);
    }
}

GArray *sql_column_uses(const SqlQuery *query, SqlColumnNames names, gconstpointer data)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {
        .names = names, .data = data, .uses = g_array_new(FALSE, FALSE, sizeof(SqlUse)), .seen = seen};
    for (guint i = 0; i < query->columns->len; i++)
        if (((const SqlColumn *)query->columns->pdata[i])->name)
            resolve(&search, query->columns->pdata[i]);
    for (guint i = 0; i < query->scopes->len; i++) {
        const SqlScope *scope = query->scopes->pdata[i];
        for (guint j = 0; scope->has_natural_join && j < scope->sources->len; j++)
            resolve_natural_join(&search, scope, scope->sources->pdata[j]);
    }
    begin(&search, (SqlUse){.by_star = TRUE});
    if (query->scopes->len)
        scope_gives(&search, query->scopes->pdata[0]);
    return search.uses;
}
