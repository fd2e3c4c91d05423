#include "core/spool/incoming.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A file that has been unchanged for this long is taken as it is. */
    SETTLE_SECONDS = 10,
    /* When JSON is cut short, the parser reports an error at most this many bytes before the end. */
    LONGEST_CUT_TOKEN = 12,
};

gboolean incoming_is_request_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    return name[0] != '.' && suffix && g_ascii_strcasecmp(suffix, ".json") == 0;
}

/* When a request arrived. This is its ctime, because `cp -p` and rename keep an old mtime. */
static gint64 changed_at(const struct stat *status)
{
    return status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
}

typedef struct {
    gint64 time;
    const char *name;
} Arrival;

static int compare_arrivals(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const Arrival *)a)->time, second = ((const Arrival *)b)->time;
    return (first > second) - (first < second);
}

GPtrArray *incoming_list(const Spool *spool, RequestKind kind, GError **error)
{
    g_autofree char *folder = spool_incoming_path(spool, kind, NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, error);
    if (!names)
        return NULL;
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat status;
        if (incoming_is_request_name(names->pdata[i]) && lstat(path, &status) == 0)
            g_array_append_vals(arrivals, &(Arrival){changed_at(&status), names->pdata[i]}, 1);
    }
    g_array_sort(arrivals, compare_arrivals);
    GPtrArray *requests = g_ptr_array_new_full(arrivals->len, g_free);
    for (guint i = 0; i < arrivals->len; i++)
        g_ptr_array_add(requests, g_strdup(g_array_index(arrivals, Arrival, i).name));
    return requests;
}

/* Whether the sender seems to have finished writing. That is so when the text is valid JSON, and also when it
 * ends in "}" and its error lies too far from the end for more text to mend it. */
static gboolean looks_whole(char *text, size_t size)
{
    json_error_t problem;
    json_auto_t *request = request_parse(text, size, &problem);
    if (request)
        return TRUE;
    return (size_t)problem.position + LONGEST_CUT_TOKEN < size && strlen(text) == size &&
           g_str_has_suffix(g_strchomp(text), "}");
}

IncomingState incoming_state(const Spool *spool, RequestKind kind, const char *name)
{
    g_autofree char *path = spool_incoming_path(spool, kind, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return INCOMING_GONE;
    if (!S_ISREG(status.st_mode) || status.st_size > megabytes(spool->settings->limits.request_mb) ||
        g_str_has_prefix(name, INCOMING_OWN_PREFIX) ||
        ABS(g_get_real_time() - changed_at(&status)) >= (gint64)SETTLE_SECONDS * G_USEC_PER_SEC)
        return INCOMING_READY;

    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    g_autofree char *text = g_malloc0((size_t)status.st_size + 1);
    ssize_t size = fd >= 0 ? read(fd, text, (size_t)status.st_size) : -1;
    return size > 0 && looks_whole(text, (size_t)size) ? INCOMING_READY : INCOMING_UNFINISHED;
}
