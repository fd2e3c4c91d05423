#include "service/portfolio/readers.h"

#include "postgres/db/needs.h"
#include "postgres/sql/names.h"
#include "service/portfolio/survey.h"

typedef struct {
    const Survey *survey;
    const char *table, *column;
} Question;

/* A name without a schema stands for that table in any schema. */
static gboolean is_asked_for(const Question *question, const Mention *mention, Side side)
{
    const Relation *relation = mention_relation(mention, side);
    SqlTable table =
        relation ? (SqlTable){.schema = relation->schema, .name = relation->name} : *mention->table;
    return (relation || side == OWN_TABLES) && table_name_matches(question->table, &table);
}

static gboolean is_the_column(const Question *question, const char *name)
{
    return !question->column || table_name_matches(question->column, &(SqlTable){.name = name});
}

/* Whether the binding reads the table or column on that side. Adds each column that it reads of the table as
 * a key of `columns`. */
static gboolean reads(const Question *question, const Binding *binding, Side side, json_t *columns)
{
    g_autofree gboolean *inputs = g_new0(gboolean, binding->queries->len + 1);
    gboolean reads_table = FALSE, reads_column = FALSE;
    for (guint i = 0; i < binding->mentions->len; i++)
        if (is_asked_for(question, binding_mention(binding, i), side))
            reads_table = inputs[binding_mention(binding, i)->input] = TRUE;
    g_autoptr(GArray) needs = reads_table ? needs_of(binding, side) : NULL;
    for (guint i = 0; needs && i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        /* A column that no longer exists cannot be traced to a table, so it counts for every table in its
         * query. */
        if (!(need->mention ? is_asked_for(question, need->mention, side) : inputs[need->input]))
            continue;
        json_object_set(columns, need->name, json_true());
        reads_column |= is_the_column(question, need->name);
    }
    return question->column ? reads_column : reads_table;
}

static json_t *datasets_that_read(const Question *question, Binding *binding, json_t *columns)
{
    const Survey *survey = question->survey;
    json_t *names = json_array(), *json;
    const char *name;
    json_object_foreach (survey->datasets, name, json) {
        Dataset dataset = dataset_read(json);
        g_auto(Placement) placement = placement_of(binding, survey->relations, &dataset, NULL);
        json_object_update(placement.tables, placement.guard_tables);
        binding_resolve(binding, survey->relations, placement.tables);
        if (placement.applies && !dataset.database && reads(question, binding, MAPPED_TABLES, columns))
            json_array_append_new(names, json_string(name));
    }
    return names;
}

static json_t *describe_reader(const Question *question, const Surveyed *analysis)
{
    json_auto_t *found = json_object();
    binding_resolve(analysis->binding, question->survey->relations,
                    json_object_get(analysis->summary, "tables"));
    gboolean itself = reads(question, analysis->binding, OWN_TABLES, found) ||
                      reads(question, analysis->binding, MAPPED_TABLES, found);
    json_auto_t *datasets = itself ? NULL : datasets_that_read(question, analysis->binding, found);
    if (!itself && json_array_size(datasets) == 0)
        return NULL;
    json_t *reader = json_object(), *columns = json_array(), *unused;
    const char *name;
    json_object_foreach (found, name, unused)
        json_array_append_new(columns, json_string(name));
    json_copy_keys(reader, analysis->summary, (const char *[]){"id", "name", "title", NULL});
    json_object_set_new(reader, "columns", columns);
    json_put(reader, "datasets", datasets);
    return reader;
}

json_t *readers_of(const Spool *spool, const char *table, const char *column, GError **error)
{
    g_autoptr(Survey) survey = survey_new(spool, error);
    if (!survey || !survey_find_tables(survey, spool, error))
        return NULL;
    json_t *readers = json_array();
    for (guint i = 0; i < survey->analyses->len; i++)
        json_array_append_new(
            readers, describe_reader(&(Question){survey, table, column}, survey->analyses->pdata[i]));
    return readers;
}
