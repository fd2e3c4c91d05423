#include "core/template/template.h"

#include <string.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/text.h"
#include "core/template/filters.h"

/* The value for a block or an include is the first character of its tag, so that parse_tag() can cast
 * that. */
typedef enum {
    NODE_TEXT = 't',
    NODE_VALUE = 'v',
    NODE_EACH = '#',
    NODE_IF = '?',
    NODE_UNLESS = '^',
    NODE_INCLUDE = '>',
} NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    char *text; /* the text itself, a file to include, or the word that a condition compares with */
    char **path;
    Filter filter;
    Node *body, *otherwise, *next;
};

struct Templates {
    GHashTable *files; /* name to first Node */
};

typedef struct {
    const char *start, *rest;
    const char *problem;
} Parser;

static void nodes_free(gpointer first)
{
    for (Node *node = first, *next; node; node = next) {
        next = node->next;
        nodes_free(node->body);
        nodes_free(node->otherwise);
        g_strfreev(node->path);
        g_free(node->text);
        g_free(node);
    }
}

/* Consumes the tag at the parser's position, and returns the text between its braces. If a block's tag is
 * alone on its line, the newline is consumed too, so that it leaves no blank line. */
static char *take_tag(Parser *parser)
{
    const char *open = parser->rest, *close = strstr(open, "}}");
    if (!close) {
        parser->problem = "a tag is not closed";
        return g_strdup("");
    }
    char *tag = g_strndup(open + 2, (size_t)(close - open - 2));
    gboolean alone = (open == parser->start || open[-1] == '\n') && close[2] == '\n';
    gboolean block = strspn(tag, "#?^>/") > 0 || g_str_equal(tag, "else");
    parser->rest = close + 2 + (alone && block);
    return tag;
}

static Node *parse_nodes(Parser *parser, char **ending);

static void parse_block(Parser *parser, Node *node)
{
    g_autofree char *ending = NULL;
    node->body = parse_nodes(parser, &ending);
    if (g_strcmp0(ending, "else") == 0) {
        g_clear_pointer(&ending, g_free);
        node->otherwise = parse_nodes(parser, &ending);
    }
    if (g_strcmp0(ending, "/") != 0 && !parser->problem)
        parser->problem = "a block has no {{/}}";
}

static Node *parse_tag(Parser *parser, const char *tag)
{
    Node *node = g_new0(Node, 1);
    node->kind = strspn(tag, "#?^>") > 0 ? (NodeKind)*tag++ : NODE_VALUE;
    if (node->kind == NODE_INCLUDE) {
        node->text = g_strdup(tag);
        return node;
    }
    size_t path_length = strcspn(tag, "|=");
    g_autofree char *path = g_strndup(tag, path_length);
    const char *suffix = tag[path_length] ? tag + path_length + 1 : NULL;
    node->path = g_strsplit(g_str_equal(path, ".") ? "" : path, ".", -1);
    if (node->kind != NODE_VALUE) {
        node->text = g_strdup(suffix);
        parse_block(parser, node);
        return node;
    }
    node->filter = filter_named(suffix ? suffix : "");
    if (!node->filter)
        parser->problem = "there is no such filter";
    return node;
}

static Node *parse_text(Parser *parser)
{
    const char *tag = strstr(parser->rest, "{{");
    size_t length = tag ? (size_t)(tag - parser->rest) : strlen(parser->rest);
    Node *node = g_new(Node, 1);
    *node = (Node){.kind = NODE_TEXT, .text = g_strndup(parser->rest, length)};
    parser->rest += length;
    return node;
}

/* Parses up to the end of the text, or up to a {{/}} or {{else}}. It consumes that tag, and puts its text in
 * `ending`. */
static Node *parse_nodes(Parser *parser, char **ending)
{
    Node *first = NULL;
    for (Node **link = &first; *parser->rest && !parser->problem; link = &(*link)->next) {
        g_autofree char *tag = g_str_has_prefix(parser->rest, "{{") ? take_tag(parser) : NULL;
        if (g_strcmp0(tag, "/") == 0 || g_strcmp0(tag, "else") == 0) {
            *ending = g_steal_pointer(&tag);
            break;
        }
        *link = tag ? parse_tag(parser, tag) : parse_text(parser);
    }
    return first;
}

static gboolean load_file(Templates *templates, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    Parser parser = {.start = text, .rest = text};
    g_autofree char *ending = NULL;
    g_hash_table_insert(templates->files, g_strdup(name), parse_nodes(&parser, &ending));
    if (!parser.problem && !ending)
        return TRUE;
    g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "%s is damaged before byte %td: %s", path,
                parser.rest - text, parser.problem ? parser.problem : "no block is open");
    return FALSE;
}

Templates *templates_load(const char *folder, GError **error)
{
    g_autofree char *path = install_data(folder);
    g_autoptr(GDir) dir = g_dir_open(path, 0, error);
    if (!dir)
        return NULL;
    g_autoptr(Templates) templates = g_new(Templates, 1);
    templates->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nodes_free);
    for (const char *name = g_dir_read_name(dir); name; name = g_dir_read_name(dir))
        if (*name != '.' && !load_file(templates, path, name, error))
            return NULL;
    return g_steal_pointer(&templates);
}

void templates_free(Templates *templates)
{
    g_hash_table_unref(templates->files);
    g_free(templates);
}

typedef struct {
    const Templates *templates;
    const json_t *root;
    gboolean is_html;
    GString *text;
} Renderer;

static const json_t *look_up(const Renderer *renderer, const json_t *scope, char **path)
{
    for (; *path; path++)
        scope = g_str_equal(*path, "$") ? renderer->root : json_object_get(scope, *path);
    return json_is_null(scope) ? NULL : scope;
}

static gboolean is_set(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) > 0 ||
           json_array_size(value) > 0 || json_object_size(value) > 0;
}

static void render_value(Renderer *renderer, Filter filter, const json_t *value)
{
    if (!value)
        return;
    g_autofree char *text = filter(value);
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = renderer->is_html ? g_markup_escape_text(printable, -1) : NULL;
    g_string_append(renderer->text, escaped ? escaped : printable);
}

static void render_nodes(Renderer *renderer, const Node *node, const json_t *scope);

static void render_file(Renderer *renderer, const char *name, const json_t *scope)
{
    const Node *first = g_hash_table_lookup(renderer->templates->files, name);
    if (!first)
        die(OUTCOME_FAULT, "the template %s is missing: install Assay again", name);
    render_nodes(renderer, first, scope);
}

static void render_block(Renderer *renderer, const Node *node, const json_t *scope)
{
    const json_t *value = look_up(renderer, scope, node->path);
    gboolean holds = node->text ? g_strcmp0(json_string_value(value), node->text) == 0 : is_set(value);
    if (holds == (node->kind == NODE_UNLESS))
        render_nodes(renderer, node->otherwise, scope);
    else if (node->kind != NODE_EACH)
        render_nodes(renderer, node->body, scope);
    else if (!json_is_array(value))
        render_nodes(renderer, node->body, value);
    else
        for (size_t i = 0; i < json_array_size(value); i++)
            render_nodes(renderer, node->body, json_array_get(value, i));
}

static void render_nodes(Renderer *renderer, const Node *node, const json_t *scope)
{
    for (; node; node = node->next) {
        if (node->kind == NODE_TEXT)
            g_string_append(renderer->text, node->text);
        else if (node->kind == NODE_VALUE)
            render_value(renderer, node->filter, look_up(renderer, scope, node->path));
        else if (node->kind == NODE_INCLUDE)
            render_file(renderer, node->text, scope);
        else
            render_block(renderer, node, scope);
    }
}

char *templates_render(const Templates *templates, const char *name, const json_t *data)
{
    Renderer renderer = {templates, data, g_str_has_suffix(name, ".html"), g_string_new(NULL)};
    render_file(&renderer, name, data);
    return g_string_free(renderer.text, FALSE);
}
