#include "report/typed_in/literals.h"

#include <math.h>
#include <string.h>

#include "report/typed_in/numerals.h"

static const char *code_of(const Recipe *recipe, const char *input)
{
    for (guint i = 0; input && i < recipe->inputs->len; i++)
        if (g_str_equal(((const RecipeInput *)recipe->inputs->pdata[i])->filename, input))
            return ((const RecipeInput *)recipe->inputs->pdata[i])->sql;
    return recipe->script;
}

json_t *literal_to_json(const Literal *literal)
{
    return json_pack("{ss ss so* si si ss* ss}", "kind", isnan(literal->number) ? "string" : "number", "text",
                     literal->text, "value", json_real(literal->number), "line", literal->line, "column",
                     literal->column, "input", literal->input, "role", literal->role);
}

Literal literal_from_json(const json_t *json, const Recipe *recipe)
{
    const char *input = json_text(json, "input"), *role = json_text_or(json, "role", "value");
    gboolean is_string = g_strcmp0(json_text(json, "kind"), "string") == 0;
    return (Literal){json_text_or(json, "text", ""),
                     is_string ? NAN : json_double(json, "value"),
                     input,
                     (int)json_count(json, "line"),
                     (int)json_count(json, "column"),
                     role,
                     .code = recipe ? code_of(recipe, input) : NULL,
                     .is_string = is_string,
                     .selects = !g_str_equal(role, "value"),
                     .is_option = json_text(json, "keyword") != NULL};
}

static void add_constant(Literals *literals, Constant constant)
{
    if (constant.value > 0)
        g_array_append_val(literals->constants, constant);
}

static void add_constants_in_string(Literals *literals, const Literal *literal)
{
    g_autoptr(GArray) numerals = numerals_in(literal->text);
    for (guint i = 0; i < numerals->len; i++) {
        const Numeral *numeral = &g_array_index(numerals, Numeral, i);
        add_constant(literals, (Constant){numeral->value, literal, numeral->start, numeral->size});
        /* In CSV or JSON, "12,345" is two numbers. */
        const char *end = numeral->start + numeral->size;
        for (const char *part = numeral->start; memchr(numeral->start, ',', numeral->size) && part < end;) {
            size_t size = strspn(part, "0123456789.");
            add_constant(literals, (Constant){g_ascii_strtod(part, NULL), literal, part, size});
            part += size + 1;
        }
    }
}

Literals *literals_load(const Job *job, const Recipe *recipe)
{
    Literals *literals = g_new(Literals, 1);
    *literals = (Literals){.all = g_array_new(FALSE, FALSE, sizeof(Literal)),
                           .constants = g_array_new(FALSE, FALSE, sizeof(Constant)),
                           .files = job_read(job, JOB_SCRIPT_LITERALS)};
    json_auto_t *in_sql = job_read(job, JOB_SQL_LITERALS);
    json_array_extend(literals->files, in_sql);
    g_array_set_size(literals->all, (guint)json_array_size(literals->files));
    size_t i;
    json_t *json;
    json_array_foreach (literals->files, i, json) {
        Literal *literal = &g_array_index(literals->all, Literal, i);
        *literal = literal_from_json(json, recipe);
        if (literal->is_string)
            add_constants_in_string(literals, literal);
        else
            add_constant(literals,
                         (Constant){fabs(literal->number), literal, literal->text, strlen(literal->text)});
    }
    g_array_sort(literals->constants, order_numbers);
    return literals;
}

void literals_free(Literals *literals)
{
    g_array_unref(literals->all);
    g_array_unref(literals->constants);
    json_decref(literals->files);
    g_free(literals);
}

enum {
    MAX_ALIKE = 200 /* constants of one value that are looked at */
};

/* The constant at `index`, unless it is past `most`. */
static const Constant *constant_up_to(const Literals *literals, guint index, double most)
{
    const Constant *constant =
        index < literals->constants->len ? &g_array_index(literals->constants, Constant, index) : NULL;
    return constant && constant->value <= most ? constant : NULL;
}

const Constant *literals_find_number(const Literals *literals, double value, double unit)
{
    /* A real in SQL, or a float32 in a chart, keeps seven digits. */
    double slack = MAX(unit * 0.500001, value == trunc(value) ? 0 : value * 1e-7);
    guint first = first_at_least(literals->constants, value - slack);
    const Constant *best = NULL, *constant;
    for (guint i = first; i < first + MAX_ALIKE && (constant = constant_up_to(literals, i, value + slack));
         i++)
        if (!best || fabs(constant->value - value) < fabs(best->value - value) ||
            (constant->value == best->value && best->literal->selects && !constant->literal->selects))
            best = constant;
    return best;
}

gboolean literals_select_by(const Literals *literals, double value)
{
    guint first = first_at_least(literals->constants, value);
    const Constant *constant;
    for (guint i = first; i < first + MAX_ALIKE && (constant = constant_up_to(literals, i, value)); i++)
        if (constant->literal->selects)
            return TRUE;
    return FALSE;
}

gboolean literals_only_in_strings(const Literals *literals, double value)
{
    guint first = first_at_least(literals->constants, value);
    const Constant *constant;
    for (guint i = first; i < first + MAX_ALIKE && (constant = constant_up_to(literals, i, value)); i++)
        if (!constant->literal->is_string)
            return FALSE;
    return TRUE;
}

static const char *start_of(const Literal *literal)
{
    const char *at = literal->code;
    for (int line = 1; line < literal->line && strchr(at, '\n'); line++)
        at = strchr(at, '\n') + 1;
    for (int column = 1; column < literal->column && *at && *at != '\n'; column++)
        at = g_utf8_next_char(at);
    return at;
}

/* A string may span lines and hold escapes, so an offset in its text is not an offset in the code. Instead
 * the part is searched for in the code. If it is the Nth occurrence in the text, the Nth in the code is
 * paired. */
Location literal_location(const Literal *literal, const char *part, size_t size)
{
    Location location = {literal->input ? literal->input : "script", literal->line, literal->column};
    g_autofree char *wanted = g_strndup(part, size);
    const char *start = start_of(literal), *typed = literal->is_string ? strstr(start, wanted) : NULL;
    for (const char *at = literal->text; typed && (at = strstr(at, wanted)) < part; at++)
        typed = strstr(typed + 1, wanted);
    for (const char *at = start; typed && at < typed; at = g_utf8_next_char(at)) {
        location.line += *at == '\n';
        location.column = *at == '\n' ? 1 : location.column + 1;
    }
    return location;
}
