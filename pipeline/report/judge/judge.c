#include "report/judge/judge.h"

#include <math.h>
#include <string.h>

#include "report/document/markup.h"
#include "report/document/scripts.h"
#include "report/normal/float_noise.h"
#include "report/normal/tolerance.h"

enum {
    NEIGHBOURS_SEARCHED = 1000
};

typedef struct {
    const Rules *rules;
    GArray *differences;
    Difference here; /* the tokens that are being compared */
    GString *path;
    gboolean has_log_scale;
    guint cells_in_row; /* <td> tags since the last <tr> */
    gboolean in_cell;
} Walk;

/* Where a value of the current page stands. */
typedef struct {
    const json_t *owner;             /* the nearest object around it */
    const char *key;                 /* the key in `owner` under which the value lies */
    const json_t *list, *other_list; /* the array right around it in each page, or NULL */
    const json_t *rows;              /* the array around that array or object, or NULL */
    size_t index;
} Context;

static gboolean is_full(const Walk *walk)
{
    return walk->differences->len >= MAX_DIFFERENCES;
}

static Difference *add(Walk *walk, DifferenceKind kind)
{
    Difference difference = walk->here;
    difference.kind = kind;
    difference.path = g_strdup(walk->path->str);
    g_array_append_val(walk->differences, difference);
    return &g_array_index(walk->differences, Difference, walk->differences->len - 1);
}

static gboolean printed_agree(const Walk *walk, const Printed *a, const Printed *b, const char *start,
                              const char *end)
{
    const Token *token = walk->here.current.token;
    gboolean is_heading = walk->in_cell && walk->cells_in_row <= 1;
    gboolean is_prose = token->kind == TOKEN_TEXT
                            ? !is_heading
                            : g_str_has_suffix(walk->path->str, ".text") || strstr(walk->path->str, ".text[");
    return (a->length == b->length && memcmp(a->text, b->text, a->length) == 0) ||
           noise_divides_printed(a, b) ||
           (is_prose && tolerance_covers_printed(a, b, start, end, walk->in_cell, walk->rules));
}

static void compare_texts(Walk *walk, const char *a, size_t a_length, const char *b, size_t b_length)
{
    if (a_length == b_length && memcmp(a, b, a_length) == 0)
        return;
    const char *start = a, *a_end = a + a_length, *b_end = b + b_length;
    guint before = walk->differences->len;
    for (guint number = 0; a < a_end && b < b_end && !is_full(walk);) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            Printed ours = printed_read(a, a_end), theirs = printed_read(b, b_end);
            if (!printed_agree(walk, &ours, &theirs, start, a_end)) {
                Difference *difference = add(walk, DIFFERENCE_PRINTED);
                difference->number = number;
                difference->current.printed = ours;
                difference->candidate.printed = theirs;
            }
            number++;
            a += ours.length;
            b += theirs.length;
        } else if (*a == *b) {
            a++;
            b++;
        } else {
            break;
        }
    }
    if (a < a_end || b < b_end) {
        g_array_set_size(walk->differences, before);
        add(walk, DIFFERENCE_TEXT);
    }
}

/* The largest magnitude among a value's neighbours. Those are the values of its array or, in a row of
 * customdata or of a dataset, the values of its column. */
static double largest_neighbour(const Context *context)
{
    gboolean by_column = context->rows && (!context->list || g_strcmp0(context->key, "customdata") == 0);
    const json_t *items = by_column ? context->rows : context->list;
    double largest = 0;
    for (size_t i = 0; i < MIN(json_array_size(items), NEIGHBOURS_SEARCHED); i++) {
        const json_t *item = json_array_get(items, i);
        if (by_column)
            item = context->list ? json_array_get(item, context->index) : json_object_get(item, context->key);
        largest = fmax(largest, fabs(json_number_value(item)));
    }
    return largest;
}

static gboolean numbers_agree(const Walk *walk, double a, double b, const Context *context)
{
    if (noise_divides(a, b, walk->rules) ||
        (context->key && tolerance_covers(a, b, context->owner, context->key,
                                          data_is_vega(walk->here.current.token->data) &&
                                              strstr(walk->path->str, ".datasets."),
                                          walk->rules)))
        return TRUE;
    if (walk->has_log_scale || !walk->rules->tolerance || fabs(a) > 1 || fabs(b) > 1)
        return FALSE;
    return noise_makes_specks(a, b, largest_neighbour(context));
}

static void compare_values(Walk *walk, const json_t *a, const json_t *b, const Context *context);

/* Equal numbers, strings and constants are most of a page, and need no path. */
static gboolean plainly_equal(const json_t *a, const json_t *b)
{
    return a && b && !json_is_array(a) && !json_is_object(a) && json_equal(a, b);
}

static void compare_member(Walk *walk, const json_t *a, const json_t *b, const char *key,
                           const Context *context)
{
    if (plainly_equal(json_object_get(a, key), json_object_get(b, key)))
        return;
    size_t length = walk->path->len;
    g_string_append_printf(walk->path, ".%s", key);
    compare_values(walk, json_object_get(a, key), json_object_get(b, key),
                   &(Context){.owner = a, .key = key, .rows = context->list});
    g_string_truncate(walk->path, length);
}

static void compare_objects(Walk *walk, const json_t *a, const json_t *b, const Context *context)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)a, key, value)
        compare_member(walk, a, b, key, context);
    json_object_foreach ((json_t *)b, key, value)
        if (!json_object_get(a, key))
            compare_member(walk, a, b, key, context);
}

static void compare_arrays(Walk *walk, const json_t *a, const json_t *b, const Context *context)
{
    Context inner = {context->owner, context->key, a, b, context->list, 0};
    for (size_t length = walk->path->len; inner.index < json_array_size(a) && !is_full(walk); inner.index++) {
        const json_t *ours = json_array_get(a, inner.index), *theirs = json_array_get(b, inner.index);
        if (plainly_equal(ours, theirs) ||
            (json_is_number(ours) && json_is_number(theirs) &&
             noise_divides(json_number_value(ours), json_number_value(theirs), walk->rules)))
            continue;
        g_string_append_printf(walk->path, "[%zu]", inner.index);
        compare_values(walk, ours, theirs, &inner);
        g_string_truncate(walk->path, length);
    }
}

static void compare_values(Walk *walk, const json_t *a, const json_t *b, const Context *context)
{
    walk->here.current.value = a;
    walk->here.candidate.value = b;
    walk->here.current.list = context->list;
    walk->here.candidate.list = context->other_list;
    if (is_full(walk))
        return;
    if (json_is_object(a) && json_is_object(b))
        compare_objects(walk, a, b, context);
    else if (json_is_array(a) && json_is_array(b) && json_array_size(a) == json_array_size(b))
        compare_arrays(walk, a, b, context);
    else if (json_is_string(a) && json_is_string(b))
        compare_texts(walk, json_string_value(a), json_string_length(a), json_string_value(b),
                      json_string_length(b));
    else if (json_is_number(a) && json_is_number(b)
                 ? !numbers_agree(walk, json_number_value(a), json_number_value(b), context)
                 : !plainly_equal(a, b))
        add(walk, DIFFERENCE_DATA);
}

/* JavaScript has one kind of number, so 3 equals 3.0, and is allowed the same float noise as 3.0. */
static gboolean same_number(const Token *a, const Token *b)
{
    Printed ours = printed_read(a->text, a->text + a->length),
            theirs = printed_read(b->text, b->text + b->length);
    ours.value = g_ascii_strtod(a->text, NULL);
    theirs.value = g_ascii_strtod(b->text, NULL);
    ours.decimals = theirs.decimals = 1;
    return ours.value == theirs.value || noise_divides_printed(&ours, &theirs);
}

static void compare_tokens(Walk *walk, const Token *a, const Token *b)
{
    if (a->kind == TOKEN_DATA)
        compare_values(walk, a->data, b->data, &(Context){0});
    else if (a->kind == TOKEN_LIBRARY && (a->length != b->length || memcmp(a->text, b->text, a->length) != 0))
        add(walk, DIFFERENCE_TEXT);
    else if (a->kind != TOKEN_LIBRARY && !(a->kind == TOKEN_NUMBER && same_number(a, b)))
        compare_texts(walk, a->text, a->length, b->text, b->length);
}

static void follow_table(Walk *walk, const Token *tag)
{
    gboolean is_data = tag_is(tag, "td"), starts = tag->kind == TOKEN_START_TAG;
    if (is_data || tag_is(tag, "th") || tag_is(tag, "tr") || tag_is(tag, "table")) {
        walk->in_cell = starts && (is_data || tag_is(tag, "th"));
        walk->cells_in_row = is_data ? walk->cells_in_row + starts : 0;
    }
}

/* Whether the page may have a log scale. Any quoted "log" counts, because an axis's type can be set in a
 * layout, in a button's arguments or in a script. */
static gboolean mentions_log(const Document *document)
{
    for (guint i = 0; i < document->tokens->len; i++) {
        const Token *token = document_token(document, i);
        if ((token->kind == TOKEN_DATA || token->kind == TOKEN_SCRIPT) &&
            (memmem(token->text, token->length, "\"log\"", 5) ||
             memmem(token->text, token->length, "'log'", 5)))
            return TRUE;
    }
    return FALSE;
}

static void difference_clear(gpointer difference)
{
    g_free(((Difference *)difference)->path);
}

GArray *judge(const Document *current, const Document *candidate, const Rules *rules)
{
    g_autoptr(GString) path = g_string_new(NULL);
    Walk walk = {.rules = rules,
                 .differences = g_array_new(FALSE, FALSE, sizeof(Difference)),
                 .path = path,
                 .has_log_scale = mentions_log(current)};
    g_array_set_clear_func(walk.differences, difference_clear);
    for (guint i = 0; i < MAX(current->tokens->len, candidate->tokens->len); i++) {
        const Token *a = i < current->tokens->len ? document_token(current, i) : NULL;
        const Token *b = i < candidate->tokens->len ? document_token(candidate, i) : NULL;
        walk.here = (Difference){.token = i, .current.token = a, .candidate.token = b};
        if (a && b && a->kind == b->kind)
            compare_tokens(&walk, a, b);
        if (!a || !b || a->kind != b->kind || is_full(&walk)) {
            add(&walk, DIFFERENCE_STRUCTURE);
            break;
        }
        follow_table(&walk, a);
    }
    return walk.differences;
}

gboolean differences_agree_at(const GArray *differences, const Difference *place)
{
    for (guint i = 0; i < differences->len; i++) {
        const Difference *other = difference_at(differences, i);
        if (other->kind == DIFFERENCE_STRUCTURE)
            return FALSE;
        gboolean other_number = other->kind == DIFFERENCE_PRINTED && other->number != place->number;
        size_t length = strlen(other->path);
        if (other->token == place->token && strncmp(other->path, place->path, length) == 0 &&
            strchr(".[", place->path[length]) && !other_number)
            return FALSE;
    }
    return TRUE;
}
