/* A broken link alone cannot tell what happened, so each line is first given its place by `seq`. A gap is
 * then a removal, a second claim to a place an addition, and a broken link between neighbours an edit. */
#include "service/audit/chain.h"

#include <string.h>

#include "core/base/digest.h"
#include "service/audit/problem.h"
#include "service/audit/record.h"

#define NO_LINE "0000000000000000000000000000000000000000000000000000000000000000"

typedef struct {
    guint number; /* in the file, from 1 */
    gint64 seq;   /* 0 when it has none */
    char *digest, *prev, *job;
    char *edit; /* how it is known to have been edited */
    gboolean added;
} Line;

struct Chain {
    GPtrArray *lines;
    GHashTable *jobs;
};

static void line_free(gpointer data)
{
    Line *line = data;
    g_free(line->digest);
    g_free(line->prev);
    g_free(line->job);
    g_free(line->edit);
    g_free(line);
}

Chain *chain_new(void)
{
    Chain *chain = g_new(Chain, 1);
    *chain = (Chain){g_ptr_array_new_with_free_func(line_free), g_hash_table_new(g_str_hash, g_str_equal)};
    return chain;
}

void chain_free(Chain *chain)
{
    g_hash_table_unref(chain->jobs);
    g_ptr_array_unref(chain->lines);
    g_free(chain);
}

/* Takes `evidence`. The first is kept. */
static void note_edit(Line *line, char *evidence)
{
    if (line->edit)
        g_free(evidence);
    else
        line->edit = evidence;
}

static const Line *last_line(const Chain *chain)
{
    static const Line none = {.digest = NO_LINE};
    return chain->lines->len ? chain->lines->pdata[chain->lines->len - 1] : &none;
}

json_t *chain_add(Chain *chain, const char *text, size_t size)
{
    const Line *previous = last_line(chain);
    json_auto_t *entry = json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
    Line *line = g_new(Line, 1);
    *line = (Line){.number = previous->number + 1, .digest = digest_bytes(text, size)};
    g_ptr_array_add(chain->lines, line);
    LedgerEntry read = ledger_entry_read(entry);
    if (!record_is_entry(&read)) {
        line->seq = previous->seq + 1;
        note_edit(line, g_strdup("it is not a ledger entry"));
        return NULL;
    }
    line->seq = CLAMP(json_count(entry, "seq"), 1, G_MAXINT);
    line->prev = g_strdup(json_text(entry, "prev"));
    line->job = g_strdup(read.job);
    if (g_str_equal(line->prev, previous->digest) && !previous->edit && line->seq != previous->seq + 1) {
        note_edit(line, g_strdup_printf("its seq is %" G_GINT64_FORMAT, json_count(entry, "seq")));
        line->seq = previous->seq + 1;
    }
    line->added = !g_hash_table_add(chain->jobs, line->job);
    return line->added ? NULL : json_incref(entry);
}

void chain_contradict(Chain *chain, const char *keys)
{
    note_edit(chain->lines->pdata[chain->lines->len - 1],
              g_strdup_printf("its job's manifest gives another %s", keys));
}

/* How good a line's claim to its place is. */
static int claim_strength(const Line *line, GHashTable *vouched)
{
    return 4 * g_hash_table_contains(vouched, line->digest) + 2 * !line->added + !line->edit;
}

static int compare_places(gconstpointer a, gconstpointer b, gpointer vouched)
{
    const Line *first = *(Line *const *)a, *second = *(Line *const *)b;
    if (first->seq != second->seq)
        return first->seq < second->seq ? -1 : 1;
    return claim_strength(second, vouched) - claim_strength(first, vouched);
}

/* The lines in the order in which they were written, without those that are marked as added. */
static GPtrArray *place_lines(const Chain *chain)
{
    g_autoptr(GHashTable) vouched = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < chain->lines->len; i++) {
        Line *line = chain->lines->pdata[i];
        g_ptr_array_add(sorted, line);
        if (line->prev)
            g_hash_table_add(vouched, line->prev);
    }
    g_ptr_array_sort_with_data(sorted, compare_places, vouched);
    GPtrArray *placed = g_ptr_array_new();
    gint64 taken = 0;
    for (guint i = 0; i < sorted->len; i++) {
        Line *line = sorted->pdata[i];
        line->added = line->seq == taken || (line->added && !g_hash_table_contains(vouched, line->digest));
        if (line->added)
            continue;
        g_ptr_array_add(placed, line);
        taken = line->seq;
    }
    return placed;
}

static void report(json_t *problems, const char *code, const char *path, const Line *line, const char *what)
{
    json_t *problem =
        line->job ? problem_add(problems, code, path, "line %u, of job %s, %s", line->number, line->job, what)
                  : problem_add(problems, code, path, "line %u %s", line->number, what);
    json_object_set_new(problem, "line", json_integer(line->number));
    json_put_text(problem, "job", line->job);
}

static void report_gap(json_t *problems, const char *path, const Line *line, gint64 first)
{
    g_autofree char *what =
        first == line->seq - 1
            ? g_strdup_printf("follows a gap: the entry with seq %" G_GINT64_FORMAT " was removed", first)
            : g_strdup_printf("follows a gap: the entries with seq %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                              " were removed",
                              first, line->seq - 1);
    report(problems, "ledger_line_removed", path, line, what);
}

static void check_links(const GPtrArray *placed, const char *path, json_t *problems)
{
    for (guint i = 0; i < placed->len; i++) {
        Line *line = placed->pdata[i], *previous = i > 0 ? placed->pdata[i - 1] : NULL;
        gint64 expected = previous ? previous->seq + 1 : 1;
        if (line->seq != expected)
            report_gap(problems, path, line, expected);
        else if (line->prev && !previous && !g_str_equal(line->prev, NO_LINE))
            note_edit(line, g_strdup("it comes first, but its prev is not all zeros"));
        else if (line->prev && previous && !g_str_equal(line->prev, previous->digest))
            note_edit(previous, g_strdup_printf("its SHA-256 is not the prev of line %u", line->number));
        if (previous && line->number < previous->number) {
            g_autofree char *what =
                g_strdup_printf("is out of order: it was written after line %u", previous->number);
            report(problems, "ledger_line_reordered", path, line, what);
        }
    }
}

void chain_check(Chain *chain, const char *path, json_t *problems)
{
    g_autoptr(GPtrArray) placed = place_lines(chain);
    check_links(placed, path, problems);
    for (guint i = 0; i < chain->lines->len; i++) {
        const Line *line = chain->lines->pdata[i];
        g_autofree char *edited = line->edit ? g_strconcat("was edited: ", line->edit, NULL) : NULL;
        if (line->added)
            report(problems, "ledger_line_added", path, line, "was added: it has no place in the chain");
        else if (edited)
            report(problems, "ledger_line_edited", path, line, edited);
    }
}

gboolean chain_has_job(const Chain *chain, const char *job)
{
    return g_hash_table_contains(chain->jobs, job);
}

guint chain_length(const Chain *chain)
{
    return chain->lines->len;
}

const char *chain_head(const Chain *chain)
{
    return last_line(chain)->digest;
}

gint64 chain_find_head(const Chain *chain, const char *head)
{
    for (guint i = 0; i < chain->lines->len; i++)
        if (g_str_equal(((const Line *)chain->lines->pdata[i])->digest, head))
            return i + 1;
    return g_str_equal(head, NO_LINE) ? 0 : -1;
}
