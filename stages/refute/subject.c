#include "stages/refute/subject.h"

#include "core/request/parameters.h"
#include "postgres/db/needs.h"
#include "postgres/sql/names.h"
#include "postgres/sql/placeholders.h"

#define LEAST_SECONDS 0.2 /* for a statement, however late it is */

gboolean subject_is_late(const Subject *subject)
{
    return g_get_monotonic_time() > subject->deadline;
}

void subject_keep_time(Subject *subject)
{
    double left = MAX((double)(subject->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC, LEAST_SECONDS);
    if (!subject->lost && subject->db->seconds > left + LEAST_SECONDS / 2)
        subject->lost = !db_set_seconds(subject->db, left);
}

PGresult *subject_ask(Subject *subject, const char *sql)
{
    subject_keep_time(subject);
    PGresult *result = subject->lost ? NULL : db_query(subject->db, sql, NULL);
    if (!result && !subject->lost) {
        g_debug("%s\n%s", subject->db->problem.message, sql);
        subject->lost = !db_recover(subject->db);
    }
    return result;
}

const char *subject_value(Subject *subject, const char *sql)
{
    g_autoptr(PGresult) result = subject_ask(subject, sql);
    return result && PQntuples(result) && !PQgetisnull(result, 0, 0) ? SQL("%s", PQgetvalue(result, 0, 0))
                                                                     : NULL;
}

static Table *table_of(const Subject *subject, const Relation *relation)
{
    EACH (Table, table, subject->tables)
        if (table->own == relation)
            return table;
    return NULL;
}

Table *subject_table(const Subject *subject, const SqlTable *mention)
{
    return mention ? table_of(subject, relations_find(subject->relations, mention)) : NULL;
}

Attribute *table_attribute(const Table *table, const char *name)
{
    EACH (Attribute, attribute, table->attributes)
        if (g_strcmp0(attribute->name, name) == 0)
            return attribute;
    return NULL;
}

Attribute *subject_attribute(const Subject *subject, const char *name, const Table *but)
{
    EACH (Table, table, subject->tables) {
        Attribute *attribute = table == but ? NULL : table_attribute(table, name);
        if (attribute && attribute->used)
            return attribute;
    }
    return NULL;
}

json_t *table_values(const Table *table, const PGresult *result, int row, int first)
{
    json_t *values = json_object();
    EACH (Attribute, attribute, table->attributes) {
        int column = first + (int)attribute_index;
        json_object_set_new(
            values, attribute->name,
            PQgetisnull(result, row, column) ? json_null() : json_from_text(PQgetvalue(result, row, column)));
    }
    return values;
}

const char *sql_columns(Subject *subject, const GPtrArray *attributes, const char *qualifier)
{
    GPtrArray *names = arena_list(subject->arena);
    EACH (Attribute, attribute, attributes)
        list_add(names, qualifier ? SQL("%s.%s", qualifier, attribute->sql) : attribute->sql);
    return arena_join(subject->arena, ", ", names);
}

const char *sql_text(Subject *subject, const char *text)
{
    return text ? SQL("'%s'", arena_replace(subject->arena, text, "'", "''")) : "NULL";
}

const char *sql_number_text(Subject *subject, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return SQL("%s", g_ascii_formatd(text, sizeof text, "%.12g", number + 0.0));
}

const char *sql_constant(Subject *subject, const Attribute *attribute, const char *constant)
{
    EACH (Parameter, parameter, attribute->parameters)
        if (g_str_equal(parameter->value, constant))
            return parameter->sql;
    return attribute->kind == KIND_NUMBER ? constant : sql_text(subject, constant);
}

const char *sql_with_placeholders(Subject *subject, const char *text)
{
    EACH (Parameter, parameter, subject->parameters)
        text = text ? arena_replace(subject->arena, text, parameter->sql, SQL(":%s", parameter->name)) : NULL;
    return text;
}

const char *sql_filters(Subject *subject, const Table *table, gboolean shared)
{
    GPtrArray *filters = arena_list(subject->arena);
    EACH (Term, filter, table->filters)
        if (!shared || filter->mentions == table->mentions)
            list_add(filters, SQL("(%s)", filter->sql));
    return filters->len ? arena_join(subject->arena, " AND ", filters) : "true";
}

const char *link_has_partner(Subject *subject, const Link *link, int side, const char *such)
{
    return SQL("EXISTS (SELECT FROM %s AS partner WHERE (%s) = (%s)%s%s)", link->tables[!side]->label,
               sql_columns(subject, link->columns[!side], "partner"),
               sql_columns(subject, link->columns[side], link->tables[side]->alias), such ? " AND " : "",
               such ? such : "");
}

static gboolean same_members(const GPtrArray *one, const GPtrArray *other)
{
    EACH (void, member, one)
        if (!list_has(other, member))
            return FALSE;
    return one->len == other->len;
}

void table_add_key(Table *table, GPtrArray *key)
{
    EACH (GPtrArray, known, table->keys)
        if (same_members(known, key))
            return;
    if (key->len)
        list_add(table->keys, key);
}

void subject_link(Subject *subject, GPtrArray *one, GPtrArray *other)
{
    EACH (Link, link, subject->links)
        for (int side = 0; side < 2; side++)
            if (same_members(link->columns[side], one) && same_members(link->columns[!side], other))
                return;
    if (!one->len || same_members(one, other))
        return;
    Table *first = ((Attribute *)one->pdata[0])->table, *second = ((Attribute *)other->pdata[0])->table;
    list_add(subject->links, ARENA_NEW(subject->arena, Link, {first, second}, {one, other}));
    /* What a table is joined by makes the best guard against a repeated row. */
    g_ptr_array_insert(first->keys, 0, one);
    g_ptr_array_insert(second->keys, 0, other);
}

static Kind kind_of(const Column *column)
{
    return g_str_equal(column->family, "number") ? KIND_NUMBER
           : g_str_equal(column->family, "text") ? KIND_TEXT
           : g_str_equal(column->family, "date") ? KIND_TIME
                                                 : KIND_OTHER;
}

/* Rows come from the original table, which is small. What they may hold is up to the target, on which the
 * new version will run. */
static Table *add_table(Subject *subject, const Mention *mention)
{
    Arena *arena = subject->arena;
    const Relation *own = mention->own, *target = mention->mapped ? mention->mapped : own;
    Table *table =
        ARENA_NEW(arena, Table, .own = own, .target = target, .label = own->label,
                  .alias = arena_take(arena, sql_name(own->name)),
                  .stand_in = SQL("assay_made_up_%u", subject->tables->len), .attributes = arena_list(arena),
                  .used = arena_list(arena), .unique = arena_list(arena), .keys = arena_list(arena),
                  .breaches = arena_list(arena), .filters = arena_list(arena), .tests = arena_list(arena),
                  .groups = arena_list(arena), .thresholds = arena_list(arena), .rows = arena_list(arena));
    EACH (Column, column, own->columns) {
        const Column *served = relation_column(target, column->name);
        served = served ? served : column;
        if (column->readable)
            list_add(table->attributes,
                     ARENA_NEW(arena, Attribute, .table = table, .name = column->name,
                               .sql = arena_take(arena, sql_name(column->name)), .type = column->type,
                               .target_type = served->type, .kind = kind_of(column),
                               .nullable = served->nullable, .constants = arena_list(arena),
                               .loose = arena_list(arena), .parameters = arena_list(arena),
                               .steps = arena_list(arena), .rivals = arena_list(arena)));
    }
    table->identity = own->kind == 'r' && own->readable && !own->has_children
                          ? "ctid"
                          : SQL("ROW(%s)::text", sql_columns(subject, table->attributes, NULL));
    list_add(subject->tables, table);
    return table;
}

static void add_version(Subject *subject, const Binding *binding)
{
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        Table *table = table_of(subject, mention->own);
        if (mention->own)
            (table ? table : add_table(subject, mention))->mentions++;
    }
    g_autoptr(GArray) needs = needs_of(binding, OWN_TABLES);
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        const Table *table = need->mention ? table_of(subject, need->mention->own) : NULL;
        Attribute *attribute = table && !need->optional ? table_attribute(table, need->name) : NULL;
        if (attribute) {
            attribute->used = TRUE;
            list_add_once(table->used, attribute);
        }
    }
}

/* A guard must follow a parameter to any value, so each has to be known again in the SQL, even beside another
 * with the same default. The Nth therefore repeats its cast N more times. */
static void list_parameters(Subject *subject, const Recipe *recipe)
{
    const char *name;
    json_t *declaration;
    json_object_foreach (recipe->parameters, name, declaration) {
        const json_t *value = json_object_get(recipe->values, name);
        const char *sql = arena_take(subject->arena, parameter_as_sql(declaration, value));
        const char *cast = SQL("%.*s", (int)strlen(strrchr(sql, ':')), strrchr(sql, ':') - 1);
        for (guint i = 0; i <= subject->parameters->len; i++)
            sql = SQL("%.*s%s)", (int)strlen(sql) - 1, sql, cast);
        list_add(subject->parameters,
                 ARENA_NEW(subject->arena, Parameter, name,
                           json_is_string(value) ? json_string_value(value)
                                                 : sql_number_text(subject, json_number_value(value)),
                           json_is_number(value), sql));
    }
}

static Binding *bind_version(Subject *subject, const Recipe *recipe)
{
    Recipe *filled = arena_take(subject->arena, g_memdup2(recipe, sizeof *recipe));
    const Recipe *declaring = subject->task->recipe;
    filled->inputs = arena_list(subject->arena);
    EACH (RecipeInput, input, recipe->inputs) {
        const char *sql = input->sql;
        EACH (Parameter, parameter, subject->parameters) {
            json_t *declaration = json_object_get(declaring->parameters, parameter->name);
            json_auto_t *one = json_pack("{sO}", parameter->name, declaration);
            g_autofree char *with_value = placeholders_fill(sql, one, declaring->values, NULL),
                            *plain = parameter_as_sql(declaration,
                                                      json_object_get(declaring->values, parameter->name));
            sql = arena_replace(subject->arena, with_value, plain, parameter->sql);
        }
        list_add(filled->inputs,
                 ARENA_NEW(subject->arena, RecipeInput, .filename = input->filename, .sql = (char *)sql));
    }
    return binding_new(filled);
}

Subject *subject_load(Db *db, const Task *task, const json_t *locks, gint64 deadline)
{
    Arena *arena = arena_new();
    g_autoptr(Subject) subject = g_new(Subject, 1);
    *subject = (Subject){.arena = arena,
                         .db = db,
                         .settings = db->settings,
                         .deadline = deadline,
                         .task = task,
                         .parameters = arena_list(arena),
                         .tables = arena_list(arena),
                         .links = arena_list(arena),
                         .group_sizes = arena_list(arena)};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    list_parameters(subject, task->recipe);
    for (int i = 0; i < 2; i++) {
        subject->versions[i] = bind_version(subject, i ? task->recipe : task->current);
        binding_add_names(subject->versions[i], task_target_here(task), names);
    }
    if (!db_begin(db, locks) || !(subject->relations = relations_load(db, names, FALSE)) || !db_mark(db))
        return NULL;
    for (int i = 0; i < 2; i++) {
        binding_resolve(subject->versions[i], subject->relations, task_target_here(task));
        add_version(subject, subject->versions[i]);
    }
    clues_gather(subject);
    EACH (Table, table, subject->tables)
        constraints_load(subject, table);
    sample_draw(subject);
    return g_steal_pointer(&subject);
}

void subject_free(Subject *subject)
{
    binding_free(subject->versions[0]);
    binding_free(subject->versions[1]);
    g_clear_pointer(&subject->relations, g_ptr_array_unref);
    arena_free(subject->arena);
    g_free(subject);
}
