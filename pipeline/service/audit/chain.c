/* A `prev` that does not match shows that something changed, but not what. So the lines are first sorted by
 * `seq`. A missing `seq` then means that a line was removed, and a repeated one that a line was added. A
 * `prev` that does not match the line with the `seq` before means that the earlier line was edited. */
#include "service/audit/chain.h"

#include <string.h>

#include "core/base/digest.h"
#include "service/audit/problem.h"
#include "service/audit/record.h"

#define ZERO_DIGEST "0000000000000000000000000000000000000000000000000000000000000000"

typedef struct {
    guint number; /* in the file, from 1 */
    gint64 seq;   /* 0 when it has none */
    char *digest, *prev, *job;
    char *edit; /* the evidence that it was edited; NULL if there is none */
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

/* Takes ownership of `evidence`. A line keeps only the first evidence against it. */
static void note_edit(Line *line, char *evidence)
{
    if (line->edit)
        g_free(evidence);
    else
        line->edit = evidence;
}

static const Line *last_line(const Chain *chain)
{
    static const Line none = {.digest = ZERO_DIGEST};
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

/* Of lines with the same `seq`, the one with the highest score is taken for the original. It counts most that
 * another line has its hash as `prev`: `referenced` is the set of those hashes. */
static int originality(const Line *line, GHashTable *referenced)
{
    return 4 * g_hash_table_contains(referenced, line->digest) + 2 * !line->added + !line->edit;
}

static int compare_seqs(gconstpointer a, gconstpointer b, gpointer referenced)
{
    const Line *first = *(Line *const *)a, *second = *(Line *const *)b;
    if (first->seq != second->seq)
        return first->seq < second->seq ? -1 : 1;
    return originality(second, referenced) - originality(first, referenced);
}

/* Returns the original lines in the order of their `seq`, and marks all the others as added. */
static GPtrArray *original_lines(const Chain *chain)
{
    g_autoptr(GHashTable) referenced = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < chain->lines->len; i++) {
        Line *line = chain->lines->pdata[i];
        g_ptr_array_add(sorted, line);
        if (line->prev)
            g_hash_table_add(referenced, line->prev);
    }
    g_ptr_array_sort_with_data(sorted, compare_seqs, referenced);
    GPtrArray *originals = g_ptr_array_new();
    gint64 taken = 0;
    for (guint i = 0; i < sorted->len; i++) {
        Line *line = sorted->pdata[i];
        line->added = line->seq == taken || (line->added && !g_hash_table_contains(referenced, line->digest));
        if (line->added)
            continue;
        g_ptr_array_add(originals, line);
        taken = line->seq;
    }
    return originals;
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

static void check_links(const GPtrArray *originals, const char *path, json_t *problems)
{
    for (guint i = 0; i < originals->len; i++) {
        Line *line = originals->pdata[i], *previous = i > 0 ? originals->pdata[i - 1] : NULL;
        gint64 expected = previous ? previous->seq + 1 : 1;
        if (line->seq != expected)
            report_gap(problems, path, line, expected);
        else if (line->prev && !previous && !g_str_equal(line->prev, ZERO_DIGEST))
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
    g_autoptr(GPtrArray) originals = original_lines(chain);
    check_links(originals, path, problems);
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
    return g_str_equal(head, ZERO_DIGEST) ? 0 : -1;
}
