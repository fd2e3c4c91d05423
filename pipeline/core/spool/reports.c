#include "core/spool/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/digest.h"
#include "core/spool/jobdir.h"

/* The end of a script's start tag, and the comment with which every build of plotly.js begins. */
#define LIBRARY_START ">/**\n* plotly.js "
#define SCRIPT_END "</script>"
/* The way to libraries/ from a trial's folder in history, done/DATE/JOB/trials/T/. */
#define LINK_TARGET "../../../../../libraries/"
#define LOADER_START " charset=\"utf-8\" src=\"../"
#define LOADER_END ".js\">"

enum {
    /* A smaller script is not worth a file of its own. */
    SMALLEST_LIBRARY = 100 * 1000
};

char *reports_library_path(const Spool *spool, const char *digest)
{
    return digest ? g_strconcat(spool->root, "/libraries/", digest, ".js", NULL)
                  : spool_path(spool, "libraries");
}

static gboolean starts_with_digest(const char *text)
{
    return strspn(text, "0123456789abcdef") == DIGEST_LENGTH;
}

char *reports_linked_library(const char *path)
{
    g_autofree char *target = g_file_read_link(path, NULL);
    const char *name = target && g_str_has_prefix(target, LINK_TARGET) ? target + strlen(LINK_TARGET) : "";
    return starts_with_digest(name) && g_str_equal(name + DIGEST_LENGTH, ".js")
               ? g_strndup(name, DIGEST_LENGTH)
               : NULL;
}

/* The attributes that replace the library in the page at `path`, up to where the library's SHA-256 follows.
 * They include a hash of the page's name, so that a script cannot write a page that passes for one whose
 * library was taken out by pointing at another page's link. */
static char *loader_for(const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *tag = digest_bytes(name, strlen(name));
    return g_strdup_printf(LOADER_START REPORTS_LINK_PREFIX "%.12s-", tag);
}

static char *link_path(const char *page, const char *loader, const char *digest)
{
    g_autofree char *outputs = g_path_get_dirname(page), *trial = g_path_get_dirname(outputs);
    return g_strconcat(trial, "/", loader + strlen(LOADER_START), digest, ".js", NULL);
}

/* The offset of `text` in `page`, from `start` on, or -1. */
static gssize find(const GString *page, gssize start, const char *text)
{
    const char *found = memmem(page->str + start, page->len - (size_t)start, text, strlen(text));
    return found ? found - page->str : -1;
}

static GString *read_file(const char *path, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0) {
        file_fail(error, "read", path);
        return NULL;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    return file ? g_string_new_len(g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file))
                : NULL;
}

/* Undoes share_in_page() on `page`, which was read from `path`. Sets `changed` if there was a library to put
 * back. */
static gboolean put_libraries_back(const Spool *spool, const char *path, GString *page, gboolean *changed,
                                   GError **error)
{
    g_autofree char *loader = loader_for(path);
    for (gssize at = 0; (at = find(page, at, loader)) >= 0; at++) {
        const char *rest = page->str + at + strlen(loader);
        if (!starts_with_digest(rest) || strncmp(rest + DIGEST_LENGTH, LOADER_END, strlen(LOADER_END)) != 0)
            continue;
        g_autofree char *digest = g_strndup(rest, DIGEST_LENGTH), *link = link_path(path, loader, digest);
        if (!file_exists(link))
            continue;
        g_autofree char *shared = reports_library_path(spool, digest);
        g_autoptr(GString) library = read_file(shared, error);
        if (!library)
            return FALSE;
        /* The tag's closing bracket stays. */
        g_string_erase(page, at, (gssize)(strlen(loader) + DIGEST_LENGTH + strlen(LOADER_END) - 1));
        g_string_insert_len(page, at + 1, library->str, (gssize)library->len);
        at += (gssize)library->len;
        *changed = TRUE;
    }
    return TRUE;
}

GString *reports_read_whole(const Spool *spool, const char *path, GError **error)
{
    g_autoptr(GString) page = read_file(path, error);
    gboolean changed;
    return page && put_libraries_back(spool, path, page, &changed, error) ? g_steal_pointer(&page) : NULL;
}

/* The paths of a folder's reports. Drafts that a kill left start with a dot, which no report's name does. */
static GPtrArray *list_reports(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(folder, error);
    GPtrArray *paths = names ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (guint i = 0; names && i < names->len; i++)
        if (*(const char *)names->pdata[i] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, names->pdata[i], NULL));
    return paths;
}

gboolean reports_copy(const Spool *spool, const char *from, const char *to, gboolean may_link, GError **error)
{
    g_autoptr(GPtrArray) paths = list_reports(from, error);
    if (!paths || !dir_make(to, error))
        return FALSE;
    for (guint i = 0; i < paths->len; i++) {
        const char *source = paths->pdata[i];
        g_autofree char *target = g_strconcat(to, strrchr(source, '/'), NULL);
        g_autoptr(GString) page = read_file(source, error);
        gboolean changed = FALSE;
        if (!page || !put_libraries_back(spool, source, page, &changed, error) ||
            !(may_link && !changed ? link(source, target) == 0 || file_fail(error, "write", target)
                                   : file_publish(target, page->str, page->len, PUBLISH_DURABLE, error)))
            return FALSE;
    }
    return file_sync(to, error);
}

json_t *reports_digests(const Spool *spool, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = list_reports(folder, error);
    json_auto_t *digests = paths ? json_object() : NULL;
    for (guint i = 0; paths && i < paths->len; i++) {
        g_autoptr(GString) page = reports_read_whole(spool, paths->pdata[i], error);
        if (!page)
            return NULL;
        g_autofree char *digest = digest_bytes(page->str, page->len);
        json_put_text(digests, strrchr(paths->pdata[i], '/') + 1, digest);
    }
    return json_incref(digests);
}

/* Stores the library at `shared`, unless a file is there already. Sets `sound` to whether the stored file has
 * the right bytes. A damaged one is not replaced, so that `assay verify` can report it. */
static gboolean store_library(const char *shared, const char *library, size_t size, gboolean *sound,
                              GError **error)
{
    /* Touching the file keeps `assay gc` from removing it before our link exists. */
    if (utimensat(AT_FDCWD, shared, NULL, 0) != 0)
        return *sound = file_publish(shared, library, size, PUBLISH_DURABLE, error);
    g_autoptr(GMappedFile) kept = g_mapped_file_new(shared, FALSE, NULL);
    *sound = kept && g_mapped_file_get_length(kept) == size &&
             memcmp(g_mapped_file_get_contents(kept), library, size) == 0;
    return file_sync_parent(shared, error);
}

/* Replaces each inline plotly.js in the page with a link to the shared copy. A page that has such a link
 * already is left alone. */
static gboolean share_in_page(const Spool *spool, const char *path, GError **error)
{
    g_autofree char *loader = loader_for(path);
    g_autoptr(GString) page = read_file(path, error);
    if (!page || find(page, 0, loader) >= 0)
        return page != NULL;
    size_t whole_size = page->len;
    for (gssize at = 0, end;
         (at = find(page, at, LIBRARY_START)) >= 0 && (end = find(page, at, SCRIPT_END)) >= 0;) {
        size_t size = (size_t)(end - at - 1);
        const char *tag = memrchr(page->str, '<', (size_t)at), *library = page->str + at + 1;
        if (size < SMALLEST_LIBRARY || !tag || strncmp(tag, "<script", strlen("<script")) != 0) {
            at = end;
            continue;
        }
        g_autofree char *digest = digest_bytes(library, size), *shared = reports_library_path(spool, digest);
        g_autofree char *link = link_path(path, loader, digest),
                        *target = g_strconcat(LINK_TARGET, digest, ".js", NULL);
        g_autofree char *replacement = g_strconcat(loader, digest, LOADER_END, NULL);
        gboolean sound = FALSE;
        if (!store_library(shared, library, size, &sound, error))
            return FALSE;
        if (!sound)
            break;
        if (symlink(target, link) != 0 && errno != EEXIST)
            return file_fail(error, "write", link);
        if (!file_sync_parent(link, error))
            return FALSE;
        g_string_insert(g_string_erase(page, at, end - at), at, replacement);
    }
    return page->len == whole_size || file_publish(path, page->str, page->len, PUBLISH_DURABLE, error);
}

gboolean reports_share_library(const Spool *spool, const char *job_dir, GError **error)
{
    g_autofree char *trials = g_build_filename(job_dir, JOB_TRIALS, NULL);
    g_autoptr(GPtrArray) names = tree_list(trials, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(trials, name, NULL);
        if (g_pattern_match_simple("*/" TRIAL_OUTPUTS "/*", name) &&
            !(strstr(name, "/" FILE_DRAFT_PREFIX) ? tree_remove(path, error)
                                                  : share_in_page(spool, path, error)))
            return FALSE;
    }
    return names != NULL;
}
