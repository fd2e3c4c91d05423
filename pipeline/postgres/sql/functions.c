/* The functions that a query may not call. A READ ONLY transaction stops few of them. */
#include <string.h>

#include "postgres/sql/reading.h"

/* Each name has a space on both sides, and one that ends in "*" is a prefix. */
static const struct {
    const char *names, *harm;
} FORBIDDEN[] = {
    {" pg_sleep pg_sleep_for pg_sleep_until ", "sleeps"},
    {" set_config pg_reload_conf ", "changes settings"},
    {" pg_terminate_backend pg_cancel_backend pg_notify pg_log_backend_memory_contexts ",
     "signals other sessions"},
    {" pg_advisory_* pg_try_advisory_* ", "takes or frees locks"},
    {" lo_creat lo_create lo_import lo_export lo_unlink lo_open lo_close lo_put lo_get lo_from_bytea "
     "lo_truncate lo_truncate64 loread lowrite ",
     "works on large objects"},
    {" dblink dblink_* ", "connects to another database"},
    {" query_to_xml* cursor_to_xml* table_to_xml* schema_to_xml* database_to_xml* ts_stat ts_rewrite "
     "crosstab crosstab2 crosstab3 crosstab4 connectby xpath_table ",
     "runs SQL that Assay cannot check"},
    {" pg_read_file* pg_read_binary_file pg_stat_file pg_ls_* pg_file_* pg_logdir_ls ",
     "reaches the server's files"},
    {" nextval setval txid_current pg_current_xact_id pg_logical_* pg_import_system_collations "
     "brin_summarize_* brin_desummarize_range gin_clean_pending_list ",
     "writes to the database"},
    {" pg_stat_reset* pg_stat_statements_reset pg_switch_wal pg_promote pg_rotate_logfile* pg_backup_* "
     "pg_start_backup pg_stop_backup pg_create_* pg_copy_* pg_drop_replication_slot pg_replication_* "
     "pg_wal_replay_* pg_export_snapshot pg_log_standby_snapshot pg_restore_* pg_clear_* pg_prewarm ",
     "administers the server"},
};

static gboolean is_listed(const char *names, const char *name)
{
    for (const char *word = names + 1; *word; word = strchr(word, ' ') + 1) {
        size_t length = strcspn(word, " *");
        if (strncmp(word, name, length) == 0 && (word[length] == '*' || !name[length]))
            return TRUE;
    }
    return FALSE;
}

static const char *find_harm(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORBIDDEN); i++)
        if (is_listed(FORBIDDEN[i].names, name))
            return FORBIDDEN[i].harm;
    return NULL;
}

void sql_check_function(SqlQuery *query, const char *name, guint token)
{
    const char *harm = find_harm(name);
    if (harm)
        sql_add_problem(query, token == NO_TOKEN ? sql_find_field(query, name) : token,
                        CODE_SQL_FORBIDDEN_FUNCTION, "%s() %s", name, harm)
            ->hint =
            token == NO_TOKEN
                ? "PostgreSQL reads (x).name as a call when x has no such field. If it is a field, select "
                  "(x).* in a subquery, and take the column from that."
                : "a query may only read tables. Leave the call out.";
}

/* PostgreSQL reads `x.name` as the call name(x) when x has no such column. No forbidden function takes a row
 * as its argument, so this matters only when x is a function in FROM, which may give a plain value. */
static gboolean may_be_call(const SqlQuery *query, const SqlColumn *column)
{
    for (guint i = 0; i < query->scopes->len; i++) {
        const GPtrArray *sources = ((const SqlScope *)query->scopes->pdata[i])->sources;
        for (guint j = 0; j < sources->len; j++) {
            const SqlSource *source = sources->pdata[j];
            const char *name = source->alias ? source->alias : source->function;
            if (source->may_be_scalar && (!name || g_str_equal(name, column->table)))
                return TRUE;
        }
    }
    return FALSE;
}

void sql_check_qualified_names(SqlQuery *query)
{
    for (guint i = 0; i < query->columns->len; i++) {
        const SqlColumn *column = query->columns->pdata[i];
        if (column->name && column->table && find_harm(column->name) && may_be_call(query, column))
            sql_check_function(query, column->name, column->first);
    }
}
