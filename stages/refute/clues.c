/* Reads from both versions where to aim: each column's constants, each table's filters, keys and thresholds,
 * and the joins. It goes by tokens and lines, so it may misread. That costs a change that shows nothing, or
 * one that is not tried, but never a wrong verdict: only a difference between two reports counts. */
#include "postgres/sql/columns.h"
#include "stages/refute/subject.h"

/* One query, with the column that starts at each token. */
typedef struct {
    Subject *subject;
    const SqlQuery *query;
    const SqlColumn **mentions;
    Attribute **attributes;  /* NULL also where a mention is of no table's column */
    const SqlTable **tables; /* NULL where the attribute is a guess by name */
} Reader;

/* Tokens; `end` is the one after the last. */
typedef struct {
    guint first, end;
} Span;

static const int CLAUSES[] = {TOKEN(SELECT),    TOKEN(FROM),   TOKEN(WHERE), TOKEN(GROUP_P),
                              TOKEN(HAVING),    TOKEN(WINDOW), TOKEN(ORDER), TOKEN(LIMIT),
                              TOKEN(OFFSET),    TOKEN(FETCH),  TOKEN(UNION), TOKEN(EXCEPT),
                              TOKEN(INTERSECT), TOKEN(JOIN),   TOKEN(ON),    0};
static const int BETWEEN_TERMS[] = {
    TOKEN(AND), TOKEN(OR), TOKEN(NOT), TOKEN(WHEN), TOKEN(THEN), TOKEN(ELSE), TOKEN(END_P), TOKEN(CASE),
    TOKEN(AS),  ',',       0};

static gboolean is_one_of(const SqlQuery *query, guint token, const int *words)
{
    while (*words && !sql_is_word(query, token, *words))
        words++;
    return *words != 0;
}

static gboolean ends_clause(const SqlQuery *query, guint token)
{
    int kind = sql_kind(query, token);
    return !kind || kind == ')' || kind == ']' ||
           (is_one_of(query, token, CLAUSES) && sql_kind(query, token - 1) != TOKEN(DISTINCT));
}

static guint step_back(const SqlQuery *query, guint token)
{
    return MIN(token - 1, sql_token(query, token - 1)->partner);
}

static gboolean is_first_inside(const SqlQuery *query, guint token)
{
    return token == 0 || sql_token(query, token)->inside == token - 1 || sql_kind(query, token - 1) == '(';
}

static gboolean is_and_of_between(const SqlQuery *query, guint token)
{
    if (sql_kind(query, token) != TOKEN(AND))
        return FALSE;
    while (!is_first_inside(query, token) && sql_kind(query, token = step_back(query, token)) != TOKEN(AND))
        if (sql_kind(query, token) == TOKEN(BETWEEN))
            return TRUE;
    return FALSE;
}

static gboolean ends_term(const SqlQuery *query, guint token)
{
    int next = sql_kind(query, token + 1);
    gboolean in_operator = sql_kind(query, token) == TOKEN(NOT) &&
                           (next == TOKEN(IN_P) || next == TOKEN(BETWEEN) || next == TOKEN(LIKE));
    return ends_clause(query, token) ||
           (is_one_of(query, token, BETWEEN_TERMS) && !in_operator && !is_and_of_between(query, token));
}

/* The comparison or list item around a token, within its brackets. */
static Span term_around(const SqlQuery *query, guint token)
{
    Span span = {token, sql_step(query, token)};
    while (!is_first_inside(query, span.first) && !ends_term(query, step_back(query, span.first)))
        span.first = step_back(query, span.first);
    while (!ends_term(query, span.end))
        span.end = sql_step(query, span.end);
    return span;
}

static Span clause_from(const SqlQuery *query, guint first)
{
    Span span = {first, first};
    while (!ends_clause(query, span.end))
        span.end = sql_step(query, span.end);
    return span;
}

/* The nearest such word before the token, within its brackets, or NO_TOKEN. */
static guint word_before(const SqlQuery *query, guint token, const int *words)
{
    while (!is_first_inside(query, token))
        if (is_one_of(query, token = step_back(query, token), words))
            return token;
    return NO_TOKEN;
}

static guint after_mention(const SqlQuery *query, guint token)
{
    while (sql_kind(query, token + 1) == '.')
        token += 2;
    return token + 1;
}

static const char *text_of(const Reader *reader, Span span)
{
    guint start = sql_token(reader->query, span.first)->start;
    return arena_take(reader->subject->arena, g_strndup(reader->query->text + start,
                                                        sql_token(reader->query, span.end - 1)->end - start));
}

static GPtrArray *attributes_in(const Reader *reader, Span span)
{
    GPtrArray *attributes = arena_list(reader->subject->arena);
    for (guint i = span.first; i < span.end; i++)
        list_add_once(attributes, reader->attributes[i]);
    return attributes;
}

/* The span as SQL on one table's own columns, with no qualifiers. NULL if it reads anything else. */
static const char *on_one_table(const Reader *reader, Span span, Table **table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    *table = NULL;
    for (guint i = span.first; i < span.end;) {
        const Attribute *attribute = reader->attributes[i];
        if (sql_kind(reader->query, i) == TOKEN(SELECT) || (reader->mentions[i] && !attribute) ||
            (attribute && *table && attribute->table != *table))
            return NULL;
        *table = attribute ? attribute->table : *table;
        if (i > span.first && sql_token(reader->query, i)->start > sql_token(reader->query, i - 1)->end)
            g_string_append_c(text, ' ');
        g_string_append(text, attribute ? attribute->sql : text_of(reader, (Span){i, i + 1}));
        i = attribute ? after_mention(reader->query, i) : i + 1;
    }
    return *table ? arena_printf(reader->subject->arena, "%s", text->str) : NULL;
}

static gboolean suits(const Attribute *attribute, const char *constant, gboolean is_number)
{
    gboolean is_date = g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d", constant, 0, 0);
    return attribute->kind == (is_number ? KIND_NUMBER : is_date ? KIND_TIME : KIND_TEXT);
}

/* With no `attributes`, it goes to every column of its kind. */
static void aim(Subject *subject, const GPtrArray *attributes, const char *constant, gboolean is_number)
{
    EACH (Attribute, attribute, attributes)
        if (suits(attribute, constant, is_number))
            list_add_text_once(attribute->constants, constant);
    EACH (Table, table, subject->tables)
        EACH (Attribute, attribute, table->used)
            if (!attributes->len && attribute->kind != KIND_TEXT && suits(attribute, constant, is_number))
                list_add_text_once(attribute->loose, constant);
}

static const char *number_text(Subject *subject, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return SQL("%s", g_ascii_formatd(text, sizeof text, "%.12g", number));
}

static gboolean has_mention(const Reader *reader, Span span)
{
    for (guint i = span.first; i < span.end; i++)
        if (reader->mentions[i])
            return TRUE;
    return FALSE;
}

static void read_constant(const Reader *reader, const SqlLiteral *literal)
{
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    gboolean decides = g_str_equal(literal->role, "condition");
    Span span = term_around(query, literal->token);
    /* An item of IN (...) or a function's argument belongs with what stands around the brackets. */
    for (guint open;
         !has_mention(reader, span) && (open = sql_token(query, span.first)->inside) != NO_TOKEN &&
         sql_kind(query, open + 1) != TOKEN(SELECT) && sql_kind(query, span.first - 1) != TOKEN(THEN) &&
         sql_kind(query, span.first - 1) != TOKEN(ELSE);)
        span = term_around(query, open);
    GPtrArray *attributes = attributes_in(reader, span);
    if (g_str_equal(literal->role, "limit") || (!attributes->len && !decides))
        return;
    const char *text = literal->string ? g_strdelimit((char *)SQL("%s", literal->string), "%", 'x')
                                       : number_text(subject, literal->number);
    if (decides || !literal->string || attributes->len == 1)
        aim(subject, attributes, text, !literal->string);
}

static gboolean is_inequality(int kind)
{
    return kind == '<' || kind == '>' || kind == TOKEN(LESS_EQUALS) || kind == TOKEN(GREATER_EQUALS);
}

static void read_threshold(const Reader *reader, const SqlLiteral *literal)
{
    const SqlQuery *query = reader->query;
    Subject *subject = reader->subject;
    Span term = term_around(query, literal->token);
    guint sign = literal->token - 1 - (sql_kind(query, literal->token - 1) == '-');
    if (literal->string || term.end != literal->token + 1 || !is_inequality(sql_kind(query, sign)) ||
        sign <= term.first || (reader->mentions[term.first] && after_mention(query, term.first) == sign))
        return;
    Span left = {term.first, sign};
    Table *table;
    Threshold threshold = {.expression = on_one_table(reader, left, &table),
                           .number = number_text(subject, literal->number),
                           .attributes = attributes_in(reader, left)};
    guint clause = word_before(query, term.first, CLAUSES);
    guint select = word_before(query, term.first, (const int[]){TOKEN(SELECT), 0});
    if (sql_kind(query, clause) == TOKEN(HAVING) && select != NO_TOKEN && subject->tables->len) {
        gboolean outermost = sql_token(query, select)->inside == NO_TOKEN;
        threshold.groups = text_of(reader, (Span){outermost ? 0 : select, clause + 1});
        threshold.expression = text_of(reader, left);
        threshold.counts = g_ascii_strncasecmp(threshold.expression, "count", strlen("count")) == 0;
        for (guint i = select; i < clause && !table; i++)
            table = reader->attributes[i] ? reader->attributes[i]->table : NULL;
    }
    if (threshold.expression && table)
        list_add(table->thresholds, arena_take(subject->arena, g_memdup2(&threshold, sizeof threshold)));
}

static void add_filter(const Reader *reader, Span span)
{
    Table *table;
    const char *sql = on_one_table(reader, span, &table);
    if (!sql)
        return;
    EACH (Filter, filter, table->filters)
        if (g_str_equal(filter->sql, sql)) {
            filter->mentions++;
            return;
        }
    g_autoptr(PGresult) runs =
        subject_ask(reader->subject, arena_printf(reader->subject->arena, "SELECT FROM %s WHERE %s LIMIT 0",
                                                  table->label, sql));
    if (runs)
        list_add(table->filters, ARENA_NEW(reader->subject->arena, Filter, sql, 1));
}

/* An OR at the top makes the whole clause one condition. */
static void read_where(const Reader *reader, Span clause)
{
    const SqlQuery *query = reader->query;
    gboolean splits = TRUE;
    for (guint i = clause.first; i < clause.end; i = sql_step(query, i))
        splits &= sql_kind(query, i) != TOKEN(OR) && sql_kind(query, i) != TOKEN(CASE);
    for (guint i = clause.first, first = i; i <= clause.end; i = i < clause.end ? sql_step(query, i) : i + 1)
        if (i == clause.end || (splits && sql_kind(query, i) == TOKEN(AND) && !is_and_of_between(query, i))) {
            add_filter(reader, (Span){first, i});
            first = i + 1;
        }
}

static void add_keys(const Reader *reader, const GPtrArray *attributes)
{
    EACH (Table, table, reader->subject->tables) {
        GPtrArray *key = arena_list(reader->subject->arena);
        EACH (Attribute, attribute, attributes)
            if (attribute->table == table)
                list_add_once(key, attribute);
        table_add_key(table, key);
    }
}

/* The columns of the GROUP BY of the SELECT that a token is in. A position there stands for a bare column of
 * the select list, so all of those count. */
static void add_grouping(const Reader *reader, guint token, GPtrArray *attributes)
{
    const SqlQuery *query = reader->query;
    guint select;
    while ((select = word_before(query, token, (const int[]){TOKEN(SELECT), 0})) == NO_TOKEN)
        if ((token = sql_token(query, token)->inside) == NO_TOKEN)
            return;
    Span outputs = clause_from(query, select + 1), clause = outputs;
    while (sql_kind(query, clause.end) != TOKEN(GROUP_P)) {
        if (!is_one_of(query, clause.end, CLAUSES) || sql_kind(query, clause.end) == TOKEN(SELECT))
            return;
        clause = clause_from(query, clause.end + 1);
    }
    g_ptr_array_extend(attributes, attributes_in(reader, clause_from(query, clause.end + 1)), NULL, NULL);
    for (guint i = outputs.first; i < outputs.end; i = sql_step(query, i))
        list_add(attributes, reader->attributes[i]);
}

/* DISTINCT, DISTINCT ON, PARTITION BY and GROUP BY each tell rows apart by some columns. */
static void read_key(const Reader *reader, guint token)
{
    const SqlQuery *query = reader->query;
    gboolean is_on = sql_kind(query, token + 1) == TOKEN(ON);
    Span span = is_on ? (Span){token + 2, sql_step(query, token + 2)} : clause_from(query, token + 1);
    GPtrArray *attributes = attributes_in(reader, span);
    if (sql_kind(query, token) == TOKEN(PARTITION)) {
        add_keys(reader, attributes);
        if (sql_kind(query, span.end) == TOKEN(ORDER))
            g_ptr_array_extend(attributes, attributes_in(reader, clause_from(query, span.end + 1)), NULL,
                               NULL);
    } else if (sql_kind(query, token) == TOKEN(GROUP_P) || sql_kind(query, token - 1) == '(') {
        add_grouping(reader, token, attributes);
    }
    add_keys(reader, attributes);
}

/* A mention of a subquery's output is taken for the column of that name, in a table other than `but`. */
static Attribute *guess_by_name(const Subject *subject, const char *name, const Table *but)
{
    EACH (Table, table, subject->tables) {
        Attribute *attribute = table == but ? NULL : table_attribute(table, name);
        if (attribute && attribute->used)
            return attribute;
    }
    return NULL;
}

/* The equalities between the same two items of a FROM clause make one link. */
static void read_joins(const Reader *reader)
{
    Subject *subject = reader->subject;
    const SqlQuery *query = reader->query;
    GPtrArray *links = arena_list(subject->arena), *names = arena_list(subject->arena);
    for (guint one = 0; one < query->tokens->len; one++) {
        guint sign = after_mention(query, one), other = sign + 1;
        if (sql_kind(query, sign) == TOKEN(NOT))
            other = ++sign + 1;
        gboolean is_in = sql_kind(query, sign) == TOKEN(IN_P) && sql_kind(query, sign + 2) == TOKEN(SELECT);
        other += is_in ? 2 : 0;
        if (!reader->attributes[one] || (!is_in && sql_kind(query, sign) != '=') ||
            other >= query->tokens->len || !reader->attributes[other])
            continue;
        Attribute *ends[] = {reader->attributes[one], reader->attributes[other]};
        for (int side = 0; side < 2; side++)
            if (ends[0]->table == ends[1]->table && !reader->tables[side ? other : one])
                ends[side] = guess_by_name(subject, ends[side]->name, ends[!side]->table) ?: ends[side];
        const char *aliases[] = {reader->mentions[one]->table ?: "", reader->mentions[other]->table ?: ""};
        gboolean turned = strcmp(aliases[0], aliases[1]) > 0;
        const char *name = SQL("%s %s %s %s", aliases[turned], aliases[!turned], ends[turned]->table->label,
                               ends[!turned]->table->label);
        guint index = names->len;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
            list_add(names, name);
            list_add(links, ARENA_NEW(subject->arena, Link,
                                      .columns = {arena_list(subject->arena), arena_list(subject->arena)}));
        }
        const Link *link = links->pdata[index];
        if (!list_has(link->columns[0], ends[turned])) {
            list_add(link->columns[0], ends[turned]);
            list_add(link->columns[1], ends[!turned]);
        }
    }
    EACH (Link, link, links)
        subject_link(subject, link->columns[0], link->columns[1]);
}

static const GPtrArray *column_names(const SqlTable *mention, gconstpointer subject)
{
    const Table *table = subject_table(subject, mention);
    return table ? table->own->column_names : NULL;
}

static Reader reader_of(Subject *subject, const SqlQuery *query)
{
    guint count = query->tokens->len + 1;
    Reader reader = {subject, query, arena_take(subject->arena, g_new0(gpointer, count)),
                     arena_take(subject->arena, g_new0(gpointer, count)),
                     arena_take(subject->arena, g_new0(gpointer, count))};
    EACH (SqlColumn, column, query->columns)
        if (column->name && column->first != NO_TOKEN) {
            reader.mentions[column->first] = column;
            reader.attributes[column->first] = guess_by_name(subject, column->name, NULL);
        }
    g_autoptr(GArray) uses = sql_column_uses(query, column_names, subject);
    for (guint i = 0; i < uses->len; i++) {
        const SqlUse *use = &g_array_index(uses, SqlUse, i);
        const Table *table = subject_table(subject, use->table);
        if (table && use->mention && use->mention->first != NO_TOKEN) {
            reader.attributes[use->mention->first] = table_attribute(table, use->name);
            reader.tables[use->mention->first] = use->table;
        }
    }
    return reader;
}

static void read_query(Subject *subject, const SqlQuery *query)
{
    Reader reader = reader_of(subject, query);
    read_joins(&reader);
    for (guint i = 0; i < query->literals->len; i++) {
        read_constant(&reader, &g_array_index(query->literals, SqlLiteral, i));
        read_threshold(&reader, &g_array_index(query->literals, SqlLiteral, i));
    }
    for (guint i = 0; i < query->tokens->len; i++) {
        if (sql_is_word(query, i, TOKEN(WHERE)) && sql_kind(query, i - 1) != '(')
            read_where(&reader, clause_from(query, i + 1));
        if (is_one_of(query, i, (const int[]){TOKEN(DISTINCT), TOKEN(PARTITION), TOKEN(GROUP_P), 0}) &&
            sql_kind(query, i + 1) != TOKEN(FROM))
            read_key(&reader, i);
    }
}

void clues_from_check(Subject *subject, const char *sql)
{
    g_autoptr(SqlQuery) query = sql_parse(sql);
    Reader reader = query->parsed ? reader_of(subject, query) : (Reader){0};
    for (guint i = 0; query->parsed && i < query->literals->len; i++)
        read_constant(&reader, &g_array_index(query->literals, SqlLiteral, i));
}

/* A line's constants go to the columns that it names. A line that both scripts have is no part of the
 * rewrite. */
static void read_script(Subject *subject, const char *script, const char *other)
{
    g_autoptr(GRegex) pieces = g_regex_new(
        "#.*|\"([^\"\\\\]*)\"|'([^'\\\\]*)'|\\.([A-Za-z_]\\w*)|[A-Za-z_]\\w*|(-?\\d[\\d_]*(?:\\.\\d+)?)", 0,
        0, NULL);
    g_auto(GStrv) lines = g_strsplit(script, "\n", -1), shared = g_strsplit(other, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_strv_contains((const char *const *)shared, *line))
            continue;
        GPtrArray *attributes = arena_list(subject->arena), *numbers = arena_list(subject->arena),
                  *strings = arena_list(subject->arena);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(pieces, *line, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int group = g_match_info_get_match_count(match) - 1;
            char *text = arena_take(subject->arena, g_match_info_fetch(match, group));
            Attribute *named = group && group < 4 ? guess_by_name(subject, text, NULL) : NULL;
            list_add_once(attributes, named);
            g_autoptr(GString) digits = g_string_new(text);
            g_string_replace(digits, "_", "", 0);
            if (group == 4)
                list_add(numbers, number_text(subject, g_ascii_strtod(digits->str, NULL)));
            else if ((group == 1 || group == 2) && !named)
                list_add(strings, text);
        }
        gboolean tests_text = g_regex_match_simple(
            "[=!<>]=|[<>]|\\b(isin|map|replace|between|\\w+with|contains)\\(", *line, 0, 0);
        EACH (char, number, numbers)
            aim(subject, attributes, number, TRUE);
        EACH (char, string, strings)
            if (tests_text || g_ascii_isdigit(*string))
                aim(subject, attributes, string, FALSE);
        if (g_regex_match_simple("\\b(drop_duplicates|duplicated|groupby|pivot|set_index)\\(", *line, 0, 0))
            add_keys(&(Reader){.subject = subject}, attributes);
    }
}

static gboolean are_linked(const Subject *subject, const Table *one, const Table *other)
{
    EACH (Link, link, subject->links)
        if ((link->tables[0] == one && link->tables[1] == other) ||
            (link->tables[0] == other && link->tables[1] == one))
            return TRUE;
    return FALSE;
}

/* Tables that no equality joins are taken to join by the names that they share, as USING and merge() do. */
static void link_by_names(Subject *subject, Table *one, Table *other)
{
    GPtrArray *columns[] = {arena_list(subject->arena), arena_list(subject->arena)};
    EACH (Attribute, attribute, one->used) {
        const Attribute *same = table_attribute(other, attribute->name);
        if (same && same->used && same->kind == attribute->kind) {
            list_add(columns[0], attribute);
            list_add(columns[1], same);
        }
    }
    subject_link(subject, columns[0], columns[1]);
}

void clues_gather(Subject *subject)
{
    for (int i = 2; i-- > 0;) {
        EACH (SqlQuery, query, subject->versions[i]->queries)
            read_query(subject, query);
        read_script(subject, subject->versions[i]->recipe->script, subject->versions[!i]->recipe->script);
    }
    EACH (Table, one, subject->tables)
        EACH (Table, other, subject->tables)
            if (one_index < other_index && !are_linked(subject, one, other))
                link_by_names(subject, one, other);
}
