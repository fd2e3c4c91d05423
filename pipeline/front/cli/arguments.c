/* Parses a command's options and arguments, and makes its --help, from its entry in the table of
 * operations. */
#include <string.h>

#include "core/base/json.h"
#include "front/cli/commands.h"

/* Where GLib stores an option's value. Text options are declared as filenames, because GLib then passes their
 * bytes on without converting them from the locale's encoding. */
typedef struct {
    const Argument *argument;
    gboolean flag;
    char **texts;
} OptionValue;

static void add_option(GOptionContext *context, GOptionEntry entry)
{
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, G_OPTION_ENTRY_NULL}, NULL);
}

static void add_argument(GOptionContext *context, OptionValue *value)
{
    const Argument *argument = value->argument;
    gboolean is_flag = argument->type == ARGUMENT_FLAG;
    g_autofree char *name = g_strdelimit(g_strdup(argument->name), "_", '-');
    g_autofree char *choices = argument->choices ? g_strjoinv(", ", (char **)argument->choices) : NULL;
    g_autofree char *help = g_strjoin(": ", argument->help, choices, NULL);
    add_option(context, (GOptionEntry){g_intern_string(name), argument->letter, 0,
                                       is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                       is_flag ? (gpointer)&value->flag : (gpointer)&value->texts,
                                       g_intern_string(help), argument->placeholder});
}

/* GLib reads "-j 4" but not "-j4", so the latter becomes "--jobs=4". */
static void expand_short_number(char **word, const Argument *argument)
{
    if (argument->type != ARGUMENT_NUMBER || !argument->letter || (*word)[0] != '-' ||
        (*word)[1] != argument->letter || !g_ascii_isdigit((*word)[2]))
        return;
    g_autofree char *spelled = g_strdup_printf("--%s=%s", argument->name, *word + 2);
    *word = (char *)g_intern_string(spelled);
}

static char *usage_of(const Operation *operation)
{
    GString *usage = g_string_new(operation->usage);
    for (const Argument *argument = operation->arguments; !operation->usage && argument->name; argument++)
        if (argument->use != OPTION)
            g_string_append_printf(usage, argument->use == REQUIRED ? "%s " : "[%s] ", argument->placeholder);
    return g_strchomp(g_string_free(usage, FALSE));
}

static void set_text(Call *call, const Argument *argument, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!call_set_text(call, argument->name, text, &error))
        die_error(error);
}

/* The first "=" that is not inside a quoted name, or NULL. */
static const char *find_equals(const char *text)
{
    for (gboolean quoted = FALSE; *text; text++) {
        quoted ^= *text == '"';
        if (*text == '=' && !quoted)
            return text;
    }
    return NULL;
}

/* Makes an object from the values of an option such as --table OLD=NEW. Exits on one that is no pair. */
static json_t *parse_pairs(const Argument *argument, char **pairs)
{
    json_t *object = json_object();
    gboolean may_be_empty = g_str_has_suffix(argument->placeholder, "=VALUE");
    for (; *pairs; pairs++) {
        const char *pair = *pairs, *equals = find_equals(pair);
        if (!g_utf8_validate(pair, -1, NULL))
            die(OUTCOME_USAGE, "--%s takes UTF-8 text, not \"%s\"", argument->name, pair);
        if (!equals || equals == pair || (!equals[1] && !may_be_empty))
            die(OUTCOME_USAGE, "--%s takes %s, not \"%s\"", argument->name, argument->placeholder, pair);
        g_autofree char *key = g_strndup(pair, (gsize)(equals - pair));
        if (json_object_get(object, key))
            die(OUTCOME_USAGE, "--%s names \"%s\" twice", argument->name, key);
        json_put_text(object, key, equals + 1);
    }
    return object;
}

/* Of an option that is given twice, the last counts. */
static void set_option(Call *call, OptionValue *value)
{
    g_auto(GStrv) texts = g_steal_pointer(&value->texts);
    if (texts && value->argument->type == ARGUMENT_TABLES)
        json_object_set_new(call->arguments, value->argument->name, parse_pairs(value->argument, texts));
    else if (texts || value->flag)
        set_text(call, value->argument, texts ? texts[g_strv_length(texts) - 1] : "");
}

/* Gives all the remaining words to an argument that takes several. Returns how many that was. */
static int set_repeated(Call *call, const Argument *argument, char **words, int count)
{
    json_t *all = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(all, json_string_nocheck(words[i]));
    json_object_set_new(call->arguments, argument->name, all);
    return count;
}

void parse_arguments(Call *call, int argc, char **argv)
{
    const Operation *operation = call->operation;
    g_autofree char *program = g_strconcat("assay ", operation->name, NULL), *usage = usage_of(operation);
    g_autofree char *summary = g_strjoin(".\n", operation->summary, operation->details, NULL), *spool = NULL;
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);

    size_t count = 0;
    while (operation->arguments[count].name)
        count++;
    g_autofree OptionValue *values = g_new0(OptionValue, count + 1);
    for (size_t i = 0; i < count; i++) {
        values[i].argument = &operation->arguments[i];
        if (values[i].argument->use == OPTION)
            add_argument(context, &values[i]);
        for (int word = 1; word < argc; word++)
            expand_short_number(&argv[word], values[i].argument);
    }
    gboolean json = FALSE, csv = FALSE;
    if (!operation->no_json)
        add_option(context, (GOptionEntry){"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL});
    if (operation->csv)
        add_option(context, (GOptionEntry){"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV", NULL});
    add_option(context, (GOptionEntry){"spool", 0, 0, G_OPTION_ARG_FILENAME, &spool,
                                       "The spool (default: $ASSAY_SPOOL, else ./spool)", "DIR"});
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        die(OUTCOME_USAGE, "%s. See `%s --help`", error->message, program);
    if (json && csv)
        die(OUTCOME_USAGE, "give --json or --csv, not both");
    call->format = json ? FORMAT_JSON : csv ? FORMAT_CSV : FORMAT_TEXT;
    call->spool_dir = spool ? g_intern_string(spool) : call->spool_dir;

    /* GLib does not remove a "--" if an argument after it starts with a dash, as SQL that opens with a
     * comment does. */
    int next = argc > 2 && g_str_equal(argv[1], "--") ? 2 : 1;
    gboolean lacks_one = FALSE;
    for (size_t i = 0; i < count; i++) {
        if (values[i].argument->use == OPTION)
            set_option(call, &values[i]);
        else if (next < argc && values[i].argument->repeats)
            next += set_repeated(call, values[i].argument, argv + next, argc - next);
        else if (next < argc)
            set_text(call, values[i].argument, argv[next++]);
        else
            lacks_one |= values[i].argument->use == REQUIRED;
    }
    if (lacks_one || next < argc)
        die(OUTCOME_USAGE, "usage: %s [OPTIONS] %s. See `%s --help`", program, usage, program);
}
