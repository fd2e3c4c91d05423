/* Traces that divide a whole: pies, trees and flows; and the indicator, which is one number. */
#include "stages/compare/plotly/details.h"
#include "stages/compare/plotly/shares.h"

enum {
    DEEPEST = 32
};

void read_slices(Trace *trace)
{
    const json_t *labels = trace_array(trace, "labels"), *values = trace_array(trace, "values");
    size_t count = json_array_size(values ? values : labels);
    g_autoptr(Details) details = details_new(trace);
    g_autoptr(GHashTable) sums = sums_new();
    const Share share = {"percent", "%{percent", sum_of(values)};
    details_set_total(details, share.whole);
    trace->block->is_parts = TRUE;
    Draft draft;
    for (size_t i = 0; i < count && !report_is_full(trace->report); i++) {
        draft_start(&draft, labels ? label_of_json(trace->report, json_array_get(labels, i))
                                   : label_of_number(trace->report->strings, (double)i));
        draft_add(trace, &draft,
                  value_of_number("value", values ? number_of_json(json_array_get(values, i)) : 1));
        if (!draft.mark.count)
            continue;
        if (g_str_equal(trace->type, "funnelarea"))
            shares_add(trace, &draft, &share, 1);
        details_add(details, &draft, i);
        draft_finish(trace, &draft, sums);
    }
}

typedef struct Node {
    const char *label;
    const char *outside; /* a parent that is not listed itself; else "" */
    struct Node *parent;
    double own, total;
    gboolean has_children;
} Node;

static Node *link_nodes(Trace *trace, size_t count)
{
    const json_t *labels = trace_array(trace, "labels"), *ids = trace_array(trace, "ids");
    Node *nodes = g_new0(Node, count);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        nodes[i].label = label_of_json(trace->report, json_array_get(labels, i)).text;
        const char *id = ids ? label_of_json(trace->report, json_array_get(ids, i)).text : nodes[i].label;
        g_hash_table_insert(by_id, (gpointer)id, &nodes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *parent = json_array_get(trace_array(trace, "parents"), i);
        const char *id = parent && !json_is_null(parent) ? label_of_json(trace->report, parent).text : "";
        nodes[i].parent = *id ? g_hash_table_lookup(by_id, id) : NULL;
        nodes[i].outside = nodes[i].parent ? "" : id;
        if (nodes[i].parent)
            nodes[i].parent->has_children = TRUE;
    }
    return nodes;
}

/* A branch shows the sum of all below it, whether its own value includes that or not. */
static void sum_branches(const Trace *trace, Node *nodes, size_t count)
{
    const json_t *values = trace_array(trace, "values");
    gboolean included = values && trace_says(trace, "branchvalues", "total");
    for (size_t i = 0; i < count; i++) {
        double own = values ? number_of_json(json_array_get(values, i)) : !nodes[i].has_children;
        Node *node = &nodes[i];
        for (int depth = 0; node && !isnan(own) && depth < (included ? 1 : DEEPEST);
             depth++, node = node->parent)
            node->total += own;
    }
}

/* Ids are the author's own, so a node is known by the labels that lead to it. A sole root is a caption. */
static Label path_label(Report *report, const Node *node, const Node *root)
{
    g_autoptr(GString) path = g_string_new(node == root ? "(all)" : node->label);
    for (int depth = 0; node->parent && node->parent != root && depth < DEEPEST; depth++) {
        node = node->parent;
        g_string_prepend(g_string_prepend(path, " / "), node->label);
    }
    if (*node->outside)
        g_string_prepend(g_string_prepend(path, " / "), node->outside);
    return (Label){report_keep(report, path->str), NAN, FALSE};
}

static const Node *find_caption(const Trace *trace, const Node *nodes, size_t count)
{
    const Node *root = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!nodes[i].parent && root)
            return NULL;
        root = nodes[i].parent ? root : &nodes[i];
    }
    return root && root->has_children && wording_has_words(trace->report->wording, root->label, -1) ? root
                                                                                                    : NULL;
}

static void add_tree_shares(Trace *trace, Draft *draft, const Node *node, double whole)
{
    const Share shares[] = {{"percent parent", "%{percentParent", node->parent ? node->parent->total : whole},
                            {"percent root", "%{percentRoot", whole},
                            {"percent entry", "%{percentEntry", whole}};
    shares_add(trace, draft, shares, G_N_ELEMENTS(shares));
}

void read_tree(Trace *trace)
{
    size_t count = MIN(json_array_size(trace_array(trace, "labels")), REPORT_VALUES);
    g_autofree Node *nodes = link_nodes(trace, count);
    sum_branches(trace, nodes, count);
    const Node *root = find_caption(trace, nodes, count);
    double whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += nodes[i].parent ? 0 : nodes[i].total;
    g_autoptr(Details) details = details_new(trace);
    trace->block->is_parts = TRUE;
    Draft draft;
    for (size_t i = 0; i < count && !report_is_full(trace->report); i++) {
        draft_start(&draft, path_label(trace->report, &nodes[i], root));
        draft.mark.optional = &nodes[i] == root;
        draft_add(trace, &draft, value_of_number("value", nodes[i].total));
        add_tree_shares(trace, &draft, &nodes[i], whole);
        details_add(details, &draft, i);
        draft_finish(trace, &draft, NULL);
    }
}

static const char *node_label(Trace *trace, const char *end, size_t link)
{
    const json_t *index = json_array_get(trace_array(trace, end), link);
    size_t node = (size_t)CLAMP(json_number_value(index), 0, G_MAXINT);
    const json_t *label = json_array_get(trace_array(trace, "node.label"), node);
    return label_of_json(trace->report, label ? label : index).text;
}

void read_flows(Trace *trace)
{
    Trace links = *trace;
    links.json = json_object_get(trace->json, "link");
    g_autoptr(Details) details = details_new(&links);
    trace->block->is_parts = TRUE;
    g_autoptr(GHashTable) sums = sums_new();
    Draft draft;
    size_t i;
    json_t *value;
    json_array_foreach (trace_array(trace, "link.value"), i, value) {
        if (!(number_of_json(value) > 0) || report_is_full(trace->report))
            continue;
        draft_start(&draft, label_join(trace->report, node_label(trace, "link.source", i), " → ",
                                       node_label(trace, "link.target", i)));
        draft_add(trace, &draft, value_of_number("value", number_of_json(value)));
        draft_add(trace, &draft,
                  value_of_json(trace->report, "label", json_array_get(trace_array(trace, "link.label"), i)));
        details_add(details, &draft, i);
        const char *colour = json_string_value(json_array_get(trace_array(trace, "link.color"), i));
        if (colour)
            draft.mark.style = report_keep(trace->report, colour);
        draft_finish(trace, &draft, sums);
    }
}

/* Rows that take the same path in the same colour are drawn as one ribbon. */
void read_paths(Trace *trace)
{
    const json_t *dimensions = trace_array(trace, "dimensions"), *counts = trace_array(trace, "counts");
    size_t count = json_array_size(json_object_get(json_array_get(dimensions, 0), "values"));
    g_autoptr(GHashTable) sums = sums_new();
    g_autoptr(GString) path = g_string_new(NULL);
    Draft draft;
    for (size_t row = 0; row < count && !report_is_full(trace->report); row++) {
        size_t i;
        json_t *dimension;
        g_string_truncate(path, 0);
        json_array_foreach (dimensions, i, dimension) {
            const json_t *category = json_array_get(json_object_get(dimension, "values"), row);
            g_string_append_printf(path, "%s%s", i ? " → " : "", label_of_json(trace->report, category).text);
        }
        trace->report->values += (guint)i;
        const json_t *colour = json_array_get(trace_array(trace, "line.color"), row);
        if (json_is_number(colour))
            g_string_append_printf(path, " (colour %.3g)", json_number_value(colour));
        draft_start(&draft, (Label){report_keep(trace->report, path->str), NAN, FALSE});
        if (json_is_string(colour))
            draft.mark.style = report_keep(trace->report, json_string_value(colour));
        draft_add(trace, &draft,
                  value_of_number("value", counts ? number_of_json(json_array_get(counts, row)) : 1));
        if (draft.mark.count)
            draft_finish(trace, &draft, sums);
    }
}

static const char *text_at(const Trace *trace, const char *path)
{
    const char *text = json_string_value(member(trace->json, path));
    return text ? text : "";
}

void read_indicator(Trace *trace)
{
    Draft draft;
    draft_start(&draft, (Label){"", NAN, FALSE});
    draft.mark.style =
        label_join(trace->report, text_at(trace, "gauge.bar.color"), " ", text_at(trace, "number.font.color"))
            .text;
    draft_add(trace, &draft, value_of_json(trace->report, "value", member(trace->json, "value")));
    draft_add(trace, &draft,
              value_of_json(trace->report, "reference", member(trace->json, "delta.reference")));
    draft_add(trace, &draft,
              value_of_json(trace->report, "threshold", member(trace->json, "gauge.threshold.value")));
    if (draft.mark.count)
        draft_finish(trace, &draft, NULL);
    add_marked_up(trace->report, json_string_value(member(trace->json, "number.prefix")), FALSE);
    add_marked_up(trace->report, json_string_value(member(trace->json, "number.suffix")), FALSE);
}
