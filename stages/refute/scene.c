#include "stages/refute/scene.h"

#include "postgres/sql/swap.h"

enum {
    MOST_COLUMNS_ADDED = 50,
    MOST_ASKED = 60 /* in one statement */
};

/* The part of one of the scene's mutations that changes the table, or NULL. */
static const Mutation *change_to(const Scene *scene, guint index, const Table *table)
{
    const Mutation *part = scene->mutations[index];
    while (part && part->table != table)
        part = part->with;
    return part;
}

static const Mutation *mutation_of(const Scene *scene, const Table *table, const Row *row)
{
    for (guint i = 0; i < scene->count && !scene->adds; i++) {
        const Mutation *part = change_to(scene, i, table);
        if (part && part->row == row)
            return part;
    }
    return NULL;
}

/* A tie's rows are all that its table holds. */
static const Mutation *tie_in(const Scene *scene, const Table *table)
{
    const Mutation *first = scene->count ? scene->mutations[0] : NULL;
    return first && first->change == CHANGE_TIE && first->table == table ? first : NULL;
}

json_t *scene_rows(const Scene *scene, const Table *table)
{
    if (scene->base == BASE_GIVEN)
        return json_copy(json_object_get(scene->given, table->label));
    if (tie_in(scene, table))
        return json_copy(tie_in(scene, table)->rows);
    json_t *rows = json_array();
    EACH (Row, row, scene->base == BASE_SLOT ? table->slots[scene->slot] : table->rows) {
        const Mutation *mutation = mutation_of(scene, table, row);
        if (mutation)
            json_array_extend(rows, scene->count > 1 && mutation->copies ? mutation->copies : mutation->rows);
        else if (scene->base != BASE_WHOLE)
            json_array_append(rows, row->values);
    }
    for (guint i = 0; i < scene->count && scene->adds; i++)
        if (scene->mutations[i]->table == table)
            json_array_extend(rows, scene->mutations[i]->copies);
    return rows;
}

static void append_value(GString *sql, const json_t *row, const Attribute *attribute)
{
    const char *value = json_text(row, attribute->name);
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, "'", "''", 0);
    g_string_append_printf(sql, value ? "'%s'::%s" : "NULL%s::%s", text->str, attribute->type);
}

/* Each slot stands for a share of the real rows, so that a change can show in a rounded mean or a top ten. */
static void append_real_column(GString *sql, const Subject *subject, const Scene *scene,
                               const Attribute *attribute)
{
    gboolean changed = FALSE;
    for (guint i = 0; i < scene->count && scene->widely && !attribute->constrained; i++) {
        const Mutation *mutation = scene->mutations[i];
        if (mutation->attribute != attribute ||
            (mutation->change != CHANGE_NULL && mutation->change != CHANGE_VALUE))
            continue;
        g_string_append_printf(sql, "%s WHEN %u THEN ", changed ? "" : "CASE assay_slot",
                               mutation->slot % subject->slots);
        append_value(sql, json_array_get(mutation->rows, 0), attribute);
        changed = TRUE;
    }
    g_string_append_printf(sql, changed ? " ELSE %s END AS %s" : "%s AS %s", attribute->sql, attribute->sql);
}

/* The rows travel as one JSON text. A list of VALUES takes ten times as long to parse, and the planner would
 * compute with its constants, which raises errors in branches that are not taken. */
static void append_rows(GString *sql, const Scene *scene, const Table *table)
{
    json_auto_t *rows = scene_rows(scene, table);
    g_autoptr(GString) declared = g_string_new(NULL);
    g_string_append(sql, " UNION ALL (SELECT ");
    EACH (Attribute, attribute, table->attributes) {
        g_string_append_printf(sql, "%s%s::%s", attribute_index ? ", " : "", attribute->sql, attribute->type);
        g_string_append_printf(declared, "%s text, ", attribute->sql);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *line = json_line(rows);
    g_string_replace(g_string_append(text, line), "'", "''", 0);
    gboolean repeats = scene->base == BASE_GIVEN && !scene->once;
    g_string_append_printf(
        sql, " FROM json_to_recordset('%s') AS made_up (%s" SCENE_TIMES " int)%s OFFSET 0)", text->str,
        declared->str,
        repeats ? ", unnest(array_fill(0, ARRAY[coalesce(" SCENE_TIMES ", 1)])) AS assay_each" : "");
}

/* The real table comes first even where it gives no row, for its columns' names and collations. */
static void append_table(GString *sql, Subject *subject, const Scene *scene, const Table *table)
{
    g_string_append_printf(sql, "%s AS (SELECT * FROM (SELECT ", table->stand_in);
    EACH (Attribute, attribute, table->attributes) {
        g_string_append(sql, attribute_index ? ", " : "");
        append_real_column(sql, subject, scene, attribute);
    }
    g_string_append_printf(
        sql, " FROM (SELECT %s, abs(hashtext(%s::text) %% %u) AS assay_slot FROM %s WHERE %s",
        sql_columns(subject, table->attributes, NULL), table->identity, subject->slots, table->own->qualified,
        scene->base == BASE_WHOLE && !tie_in(scene, table) ? "true" : "false");
    EACH (Row, row, table->rows)
        if (mutation_of(scene, table, row))
            g_string_append_printf(sql, " AND %s <> %s", table->identity, sql_text(subject, row->id));
    g_string_append(sql, ") AS real_rows");
    append_rows(sql, scene, table);
    g_string_append(sql, ") AS all_rows WHERE true");
    for (guint i = 0; i < scene->count; i++)
        if (scene->base != BASE_GIVEN && scene->mutations[i]->table == table && scene->mutations[i]->removed)
            g_string_append_printf(sql, " AND (%s) IS NOT TRUE", scene->mutations[i]->removed);
    g_string_append_c(sql, ')');
}

static gboolean is_made_up(const Scene *scene, const Table *table)
{
    for (guint i = 0; i < scene->count; i++)
        if (change_to(scene, i, table))
            return TRUE;
    return scene->base < BASE_WHOLE;
}

char *scene_sql(Subject *subject, const Scene *scene, const char *sql)
{
    g_autoptr(SqlQuery) query = sql_parse(sql);
    if (query->problems->len)
        return NULL;
    g_autofree SqlSwap *swaps = g_new0(SqlSwap, query->tables->len + 1);
    g_autoptr(GPtrArray) made_up = g_ptr_array_new();
    EACH (SqlTable, mention, query->tables) {
        const Table *table = subject_table(subject, mention);
        if (table && scene->base == BASE_TARGET && table->target != table->own)
            swaps[mention_index] = (SqlSwap){.schema = table->target->schema, .name = table->target->name};
        if (table && is_made_up(scene, table)) {
            swaps[mention_index] = (SqlSwap){.name = table->stand_in, .on_path = TRUE};
            list_add_once(made_up, table);
        }
    }
    g_autofree char *swapped = sql_swap(query, swaps);
    GString *text = g_string_new(NULL);
    EACH (Table, table, made_up) {
        g_string_append(text, table_index ? ", " : "WITH ");
        append_table(text, subject, scene, table);
    }
    /* A bare projection keeps the order of the rows. The query starts a line, for an error's position. */
    g_string_append_printf(text, " SELECT * FROM (\n%s\n) AS query", swapped);
    return g_string_free(text, FALSE);
}

Answer scene_has_rows(Subject *subject, const Scene *scene, const char *sql)
{
    g_autofree char *made = scene_sql(subject, scene, sql),
                    *first = made ? g_strconcat(made, " LIMIT 1", NULL) : NULL;
    g_autoptr(PGresult) result = first ? subject_ask(subject, first) : NULL;
    if (result)
        return PQntuples(result) ? ANSWER_YES : ANSWER_NO;
    return first && subject->db->problem.code == CODE_QUERY_TIMEOUT ? ANSWER_TOO_SLOW : ANSWER_FAILED;
}

void scene_ask_all(Subject *subject, const Scene *scene, const char *const *sqls, guint count,
                   Answer *answers)
{
    g_autoptr(GString) all = g_string_new("SELECT ");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(all, "%sEXISTS (\n%s\n)", i ? ", " : "", sqls[i]);
    g_autofree char *made = count && count <= MOST_ASKED ? scene_sql(subject, scene, all->str) : NULL;
    g_autoptr(PGresult) result = made ? subject_ask(subject, made) : NULL;
    for (guint i = 0; i < count; i++)
        answers[i] = !result ? ANSWER_FAILED : *PQgetvalue(result, 0, (int)i) == 't' ? ANSWER_YES : ANSWER_NO;
    if (result || count < 2 || (made && subject_is_late(subject)))
        return;
    scene_ask_all(subject, scene, sqls, count / 2, answers);
    scene_ask_all(subject, scene, sqls + count / 2, count - count / 2, answers + count / 2);
}

/* Sampled rows may break a constraint already, as when a row's parent is in the same table. */
gboolean scene_is_allowed(Subject *subject, const Scene *scene)
{
    Scene unchanged = scene->base == BASE_GIVEN ? (Scene){.base = BASE_SAMPLE} : scene_with(*scene, NULL, 0);
    Scene changed = *scene;
    changed.once = TRUE;
    EACH (Table, table, subject->tables)
        EACH (char, breach, table->breaches) {
            Answer answer = scene_has_rows(subject, &changed, breach);
            if (answer == ANSWER_NO)
                continue;
            g_autofree char *after = scene_sql(subject, &changed, breach),
                            *before = scene_sql(subject, &unchanged, breach);
            if (answer != ANSWER_YES ||
                !subject_value(
                    subject,
                    SQL("SELECT 1 WHERE (SELECT count(*) FROM (%s) AS a) <= (SELECT count(*) FROM (%s) AS b)",
                        after, before)))
                return FALSE;
        }
    return TRUE;
}

/* The BY of the GROUP BY that the token is under, or NO_TOKEN. */
static guint find_grouping(const SqlQuery *query, guint token)
{
    for (; token != NO_TOKEN; token = sql_token(query, token)->inside) {
        guint found = NO_TOKEN, open = sql_token(query, token)->inside;
        for (guint i = open + 1; sql_kind(query, i) && sql_kind(query, i) != ')'; i = sql_step(query, i)) {
            if (sql_is_word(query, i, TOKEN(SELECT)) && i > token)
                break;
            if (sql_is_word(query, i, TOKEN(GROUP_P)) && sql_kind(query, i + 1) == TOKEN(BY))
                found = i + 1;
        }
        if (found != NO_TOKEN)
            return found;
    }
    return NO_TOKEN;
}

/* The server names each missing column in turn, by its place in the statement. */
const char *scene_spell_out_groups(Subject *subject, const char *sql)
{
    const DbProblem *problem = &subject->db->problem;
    for (int added = 0; added < MOST_COLUMNS_ADDED && !subject->lost; added++) {
        g_autofree char *made = scene_sql(subject, &(Scene){.base = BASE_SAMPLE}, sql);
        g_autoptr(PGresult) described = made ? db_describe(subject->db, made) : NULL;
        if (described || !made)
            break;
        gboolean ungrouped = g_str_equal(problem->sqlstate, "42803");
        int line = problem->line, character = problem->column;
        subject->lost = !db_recover(subject->db);
        g_autoptr(SqlQuery) query = sql_parse(sql), whole = sql_parse(made);
        /* The query's own mentions of columns are the last in the statement, and in the same order. */
        const SqlColumn *missing = NULL;
        guint later = 0;
        EACH (SqlColumn, column, whole->columns) {
            const SqlToken *token = sql_token(whole, column->first);
            later += token->line > line || (token->line == line && token->column > character);
        }
        EACH (SqlColumn, column, query->columns) {
            guint after = 0;
            EACH (SqlColumn, other, query->columns)
                after += other->first != NO_TOKEN && other->first > column->first;
            missing = column->first != NO_TOKEN && after == later ? column : missing;
        }
        guint by = ungrouped && missing && missing->name ? find_grouping(query, missing->first) : NO_TOKEN;
        if (by == NO_TOKEN)
            break;
        guint start = sql_token(query, missing->first)->start, place = sql_token(query, by)->end;
        guint end = sql_token(query, missing->table ? missing->table_token + 2 : missing->first)->end;
        sql = SQL("%.*s %.*s,%s", (int)place, query->text, (int)(end - start), query->text + start,
                  query->text + place);
    }
    return sql;
}
