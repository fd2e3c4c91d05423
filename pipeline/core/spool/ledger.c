#include "core/spool/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/digest.h"
#include "core/base/outcome.h"
#include "core/base/text.h"

enum {
    BLOCK = 1 << 14,
    FINGERPRINT_BYTES = 256
};

/* Reads backwards from byte `start`, and visits each piece of text between newlines. The first piece is
 * whatever follows the last newline: nothing, or an incomplete line. */
static gboolean visit_pieces_before(int fd, off_t start, LineVisit visit, gpointer data)
{
    g_autoptr(GString) text = g_string_new(NULL); /* the bytes that have been read but not yet visited */
    while (start > 0) {
        char block[BLOCK];
        size_t size = (size_t)MIN(start, BLOCK);
        start -= (off_t)size;
        ssize_t got = pread(fd, block, size, start);
        if (got < 0)
            return FALSE;
        g_string_prepend_len(text, block, got);
        for (const char *newline; (newline = memrchr(text->str, '\n', text->len));) {
            size_t at = (size_t)(newline - text->str);
            if (!visit(newline + 1, text->len - at - 1, data))
                return TRUE;
            g_string_truncate(text, at);
        }
    }
    if (start == 0)
        visit(text->str, text->len, data);
    return start == 0;
}

static gboolean visit_pieces_back(int fd, LineVisit visit, gpointer data)
{
    return visit_pieces_before(fd, lseek(fd, 0, SEEK_END), visit, data);
}

static gboolean measure_piece(G_GNUC_UNUSED const char *line, size_t size, gpointer length)
{
    *(size_t *)length = size;
    return FALSE;
}

Fd ledger_lock(const Spool *spool, GError **error)
{
    g_autofree char *path = spool_ledger_path(spool);
    g_auto(Fd) fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    size_t torn = 0;
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) != 0 ||
        !visit_pieces_back(fd, measure_piece, &torn) ||
        (torn > 0 && ftruncate(fd, lseek(fd, 0, SEEK_END) - (off_t)torn) != 0)) {
        file_fail(error, "open", path);
        return -1;
    }
    return g_steal_fd(&fd);
}

typedef struct {
    gint64 pieces; /* seen so far */
    gint64 seq;    /* of the last line */
    char *digest;
} Head;

/* Finds the hash and the `seq` of the last line. If that line is damaged, its `seq` is counted on from the
 * last readable one, so that jobs can still be recorded. `assay verify` reports the damage. */
static gboolean find_head(const char *line, size_t size, gpointer data)
{
    Head *head = data;
    if (head->pieces++ == 0)
        return TRUE;
    if (!head->digest)
        head->digest = digest_bytes(line, size);
    json_auto_t *entry = json_loadb(line, size, 0, NULL);
    gint64 seq = json_count(entry, "seq");
    head->seq += seq > 0 ? seq : 1;
    return seq <= 0;
}

gboolean ledger_append(Fd ledger, json_t *entry, GError **error)
{
    Head head = {0};
    gboolean found = visit_pieces_back(ledger, find_head, &head);
    g_autofree char *prev = head.digest ? head.digest : g_strnfill(DIGEST_LENGTH, '0');
    if (!found)
        return file_fail(error, "read", "the ledger");

    g_autofree char *now = text_time_now();
    json_auto_t *ordered = json_pack("{sI ss}", "seq", (json_int_t)head.seq + 1, "time", now);
    json_object_update_missing(ordered, entry);
    json_put_text(ordered, "prev", prev);
    json_object_update(entry, ordered);
    g_autofree char *json = json_line(ordered);
    g_autofree char *line = g_strconcat(json, "\n", NULL);

    off_t end = lseek(ledger, 0, SEEK_END);
    if (fd_write_all(ledger, line, strlen(line)) && fsync(ledger) == 0)
        return TRUE;
    file_fail(error, "append to", "the ledger");
    /* After a failed fsync() the line may exist only in memory, and Linux would not write it on a second try.
     * So it is removed, and the caller's next try appends it again. */
    if (ftruncate(ledger, end) != 0)
        g_prefix_error(error, "the ledger's last line is in doubt: ");
    return FALSE;
}

typedef struct {
    LedgerFilter filter;
    LedgerVisit visit;
    gpointer data;
    gboolean past_tail; /* the piece after the last newline, which is no whole line, has been skipped */
} Scan;

/* Reads `seq` and `time` where ledger_append() puts them, at the start, which is far cheaper than parsing. */
static gboolean is_wanted(const LedgerFilter *filter, const char *line, size_t size)
{
    if (filter->needle && !memmem(line, size, filter->needle, strlen(filter->needle)))
        return FALSE;
    if (filter->before <= 0 && !filter->since && !filter->until)
        return TRUE;
    char start[80] = "", seq[20], time[32];
    memcpy(start, line, MIN(size, sizeof start - 1));
    return sscanf(start, "{\"seq\":%19[0-9],\"time\":\"%31[^\"]", seq, time) != 2 ||
           ((filter->before <= 0 || g_ascii_strtoll(seq, NULL, 10) < filter->before) &&
            (!filter->since || strcmp(time, filter->since) >= 0) &&
            (!filter->until || strcmp(time, filter->until) <= 0));
}

static gboolean visit_entry(const char *line, size_t size, gpointer data)
{
    Scan *scan = data;
    if (!scan->past_tail)
        return scan->past_tail = TRUE;
    if (!is_wanted(&scan->filter, line, size))
        return TRUE;
    json_auto_t *entry = json_loadb(line, size, 0, NULL);
    return !json_is_object(entry) || scan->visit(entry, scan->data);
}

gboolean ledger_scan_back(const Spool *spool, const char *needle, LedgerVisit visit, gpointer data,
                          GError **error)
{
    return ledger_scan_matching(spool, &(LedgerFilter){.needle = needle}, visit, data, error);
}

gboolean ledger_scan_matching(const Spool *spool, const LedgerFilter *filter, LedgerVisit visit,
                              gpointer data, GError **error)
{
    g_autofree char *path = spool_ledger_path(spool);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    Scan scan = {*filter, visit, data, FALSE};
    return (fd >= 0 && visit_pieces_back(fd, visit_entry, &scan)) || file_fail(error, "read", path);
}

static gboolean keep_entry(json_t *entry, gpointer kept)
{
    *(json_t **)kept = json_incref(entry);
    return FALSE;
}

typedef struct {
    const char *job;
    json_t **entry;
} Search;

/* A line that contains the job's id may belong to another job, such as the event that accepted it. */
static gboolean keep_if_own(json_t *entry, gpointer data)
{
    const Search *search = data;
    return g_strcmp0(json_text(entry, "job"), search->job) != 0 || keep_entry(entry, search->entry);
}

gboolean ledger_find_job(const Spool *spool, const char *job, json_t **entry, GError **error)
{
    return ledger_scan_back(spool, job, keep_if_own, &(Search){job, entry}, error);
}

gint64 ledger_last_seq(const Spool *spool, GError **error)
{
    json_auto_t *last = NULL;
    return ledger_scan_back(spool, NULL, keep_entry, &last, error) ? json_count(last, "seq") : -1;
}

json_t *ledger_entry_before(const Spool *spool, gint64 offset)
{
    g_autofree char *path = spool_ledger_path(spool);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    json_t *entry = NULL;
    if (fd >= 0)
        visit_pieces_before(fd, MIN(offset, lseek(fd, 0, SEEK_END)), visit_entry,
                            &(Scan){.visit = keep_entry, .data = &entry});
    return entry;
}

/* Visits the complete lines that start at or after `*offset` and before `end`. During a visit, `*offset` is
 * already past that line. */
static gboolean visit_lines(const char *path, gint64 *offset, gint64 end, LineVisit visit, gpointer data,
                            GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return file_fail(error, "read", path);
    char *line = NULL;
    size_t capacity = 0;
    gboolean more = fseeko(file, *offset, SEEK_SET) == 0;
    for (ssize_t size;
         more && *offset < end && (size = getline(&line, &capacity, file)) > 0 && line[size - 1] == '\n';) {
        *offset += size;
        more = visit(line, (size_t)size - 1, data);
    }
    gboolean ok = !ferror(file) || file_fail(error, "read", path);
    free(line);
    fclose(file);
    return ok;
}

gboolean ledger_scan_from(const Spool *spool, gint64 *offset, LedgerVisit visit, gpointer data,
                          GError **error)
{
    g_autofree char *path = spool_ledger_path(spool);
    Scan scan = {.visit = visit, .data = data, .past_tail = TRUE};
    return visit_lines(path, offset, G_MAXINT64, visit_entry, &scan, error);
}

gboolean ledger_read_lines(const Spool *spool, LineVisit visit, gpointer data, size_t *torn, GError **error)
{
    g_autofree char *path = spool_ledger_path(spool);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_SH)) != 0 || !visit_pieces_back(fd, measure_piece, torn))
        return file_fail(error, "read", path);
    gint64 offset = 0, end = lseek(fd, 0, SEEK_END) - (off_t)*torn;
    flock(fd, LOCK_UN);
    return visit_lines(path, &offset, end, visit, data, error);
}

char *ledger_fingerprint(const Spool *spool, gint64 offset)
{
    g_autofree char *path = spool_ledger_path(spool);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    char text[FINGERPRINT_BYTES];
    ssize_t size = CLAMP(offset, 0, FINGERPRINT_BYTES);
    if (fd < 0 || pread(fd, text, (size_t)size, offset - size) != size)
        return NULL;
    return digest_bytes(text, (size_t)size);
}
