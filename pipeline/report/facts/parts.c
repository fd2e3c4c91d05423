/* Traces that divide a whole: pies, trees and flows; and the indicator, which is one number. */
#include "report/facts/trace.h"

enum {
    DEEPEST = 32
};

void read_slices(Trace *trace)
{
    const json_t *labels = trace_array(trace, "labels"), *values = trace_array(trace, "values");
    g_autoptr(GHashTable) sums = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(values); i++)
        trace->total += json_number_value(json_array_get(values, i));
    for (size_t i = 0; i < json_array_size(values ? values : labels) && trace->page->budget > 0; i++) {
        mark_start(trace, labels ? label_of_json(trace->page, json_array_get(labels, i))
                                 : label_of_number(trace->page->strings, (double)i));
        if (mark_add(trace, "value", value_of_number(values ? number_of_json(json_array_get(values, i)) : 1)))
            details_add(trace, i, -1);
        mark_stack(trace, sums);
    }
}

typedef struct Node {
    const char *label;
    const char *outside; /* a parent that is not listed itself; else "" */
    struct Node *parent;
    double total;
    gboolean has_children;
} Node;

static Node *link_nodes(Trace *trace, size_t count)
{
    Node *nodes = g_new0(Node, count);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        const json_t *id = trace_item(trace, "ids", i);
        nodes[i].label = label_of_json(trace->page, trace_item(trace, "labels", i)).text;
        g_hash_table_insert(by_id, (gpointer)(id ? label_of_json(trace->page, id).text : nodes[i].label),
                            &nodes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *parent = trace_item(trace, "parents", i);
        const char *id = parent && !json_is_null(parent) ? label_of_json(trace->page, parent).text : "";
        nodes[i].parent = *id ? g_hash_table_lookup(by_id, id) : NULL;
        nodes[i].outside = nodes[i].parent ? "" : id;
        if (nodes[i].parent)
            nodes[i].parent->has_children = TRUE;
    }
    return nodes;
}

/* Labels a node by the path of labels that leads to it. Ids are not used, because no reader sees them. */
static Label path_label(Page *page, const Node *node, const Node *caption)
{
    const char *path = node->label;
    for (int depth = 0; node->parent && node->parent != caption && depth < DEEPEST; depth++) {
        node = node->parent;
        path = page_join(page, node->label, " / ", path);
    }
    return label_of_words(*node->outside ? page_join(page, node->outside, " / ", path) : path);
}

/* A branch shows the sum of all below it. A sole root that the script names is only a caption. */
void read_tree(Trace *trace)
{
    size_t count = json_array_size(trace_array(trace, "labels")), roots = 0;
    g_autofree Node *nodes = link_nodes(trace, count);
    const json_t *values = trace_array(trace, "values");
    int reach = values && trace_says(trace, "branchvalues", "total") ? 1 : DEEPEST;
    gboolean has_values = FALSE; /* a tree of zeros draws nothing */
    const Node *root = NULL;
    for (size_t i = 0; i < count; i++) {
        double own = values ? number_of_json(json_array_get(values, i)) : !nodes[i].has_children;
        Node *node = &nodes[i];
        has_values |= own > 0;
        roots += !node->parent;
        root = node->parent ? root : node;
        for (int depth = 0; node && !isnan(own) && depth < reach; depth++, node = node->parent)
            node->total += own;
    }
    const Node *caption =
        roots == 1 && root->has_children && wording_has_words(trace->page->wording, root->label, -1) ? root
                                                                                                     : NULL;
    for (size_t i = 0; i < count && has_values && trace->page->budget > 0; i++) {
        mark_start(trace, &nodes[i] == caption ? label_of_words("(all)")
                                               : path_label(trace->page, &nodes[i], caption));
        mark_add(trace, "value", value_of_number(nodes[i].total));
        details_add(trace, i, -1);
    }
}

static const char *node_label(Trace *trace, const char *end, size_t link)
{
    const json_t *index = trace_item(trace, end, link);
    const json_t *label =
        trace_item(trace, "node.label", (size_t)CLAMP(json_number_value(index), 0, G_MAXINT));
    return label_of_json(trace->page, label ? label : index).text;
}

void read_flows(Trace *trace)
{
    g_autoptr(GHashTable) sums = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; trace_item(trace, "link.value", i) && page_spend(trace->page, ITEM_COST); i++) {
        double flow = number_of_json(trace_item(trace, "link.value", i));
        if (!(flow > 0))
            continue;
        mark_start(trace, label_of_words(page_join(trace->page, node_label(trace, "link.source", i), " → ",
                                                   node_label(trace, "link.target", i))));
        mark_add(trace, "value", value_of_number(flow));
        mark_add(trace, "label", value_of_json(trace->page, trace_item(trace, "link.label", i)));
        mark_stack(trace, sums);
    }
}

void read_indicator(Trace *trace)
{
    mark_start(trace, label_of_words(""));
    mark_add(trace, "value", value_of_json(trace->page, json_at(trace->json, "value")));
    mark_add(trace, "reference", value_of_json(trace->page, json_at(trace->json, "delta.reference")));
    mark_add(trace, "threshold", value_of_json(trace->page, json_at(trace->json, "gauge.threshold.value")));
}
