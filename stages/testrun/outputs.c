#include "stages/testrun/outputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "stages/testrun/diagnosis.h"

enum {
    LISTED_FILES = 10,
    LISTED_ENTRIES = 200,
    LISTED_DEPTH = 4
};

#define OPEN_UNTRUSTED (O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)

typedef struct {
    const Recipe *recipe;
    GPtrArray *names;
    int entries;
} Listing;

/* Lists the files in and below a folder that are not declared outputs in OUTPUT_DIR. */
static void list_strays(Listing *listing, int parent, const char *name, const char *shown, int depth)
{
    int fd = openat(parent, name, OPEN_UNTRUSTED | O_DIRECTORY);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; listing->entries++ < LISTED_ENTRIES && (entry = readdir(folder));) {
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, ".."))
            continue;
        g_autofree char *path = g_strconcat(shown, "/", entry->d_name, NULL);
        gboolean declared =
            g_str_equal(shown, "OUTPUT_DIR") &&
            g_ptr_array_find_with_equal_func(listing->recipe->outputs, entry->d_name, g_str_equal, NULL);
        if (entry->d_type == DT_DIR && depth < LISTED_DEPTH)
            list_strays(listing, fd, entry->d_name, path, depth + 1);
        else if (!declared && listing->names->len < LISTED_FILES)
            g_ptr_array_add(listing->names, text_one_line(path, 200));
    }
    closedir(folder);
}

static void fail_missing(Attempt *attempt, const char *filename, int outputs, int cwd)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(LISTED_FILES, g_free, TRUE);
    Listing listing = {.recipe = attempt->recipe, .names = names};
    list_strays(&listing, outputs, ".", "OUTPUT_DIR", 0);
    list_strays(&listing, cwd, ".", ".", 0);
    g_autofree char *strays = g_strjoinv(", ", (GStrv)names->pdata);
    g_autofree char *log_tail = describe_log_tail(attempt->script);
    Failure *failure = attempt_fail(
        attempt, CODE_OUTPUT_MISSING, g_strdup_printf("did not write the output \"%s\"", filename),
        g_strdup_printf("Write it to os.path.join(OUTPUT_DIR, \"%s\"), and let errors end the script.",
                        filename));
    failure->detail = g_strconcat(*strays ? "Instead it wrote " : "It wrote nothing in its place", strays,
                                  log_tail ? "\n" : NULL, log_tail, NULL);
}

static const char *describe_type(mode_t mode)
{
    return S_ISLNK(mode)    ? "a symbolic link"
           : S_ISDIR(mode)  ? "a folder"
           : S_ISFIFO(mode) ? "a FIFO"
                            : "a special file";
}

static gboolean has_hole(int fd, off_t size)
{
    off_t hole = lseek(fd, 0, SEEK_HOLE);
    return hole >= 0 && hole < size;
}

/* Returns whether the output can be kept, and otherwise adds a failure. `fd` is -1 if it could not be
 * opened. */
static gboolean accept_output(Attempt *attempt, const char *filename, int fd, const struct stat *status)
{
    gint64 limit = attempt->job->settings->limits.report_mb;
    const char *oddity = !S_ISREG(status->st_mode)       ? describe_type(status->st_mode)
                         : fd < 0                        ? "an unreadable file"
                         : has_hole(fd, status->st_size) ? "a sparse file"
                                                         : NULL;
    g_autofree char *size = text_count(status->st_size);
    if (S_ISREG(status->st_mode) && status->st_size > megabytes(limit))
        attempt_fail(attempt, CODE_OUTPUT_TOO_LARGE,
                     g_strdup_printf("wrote %s bytes to \"%s\": the limit is %" G_GINT64_FORMAT
                                     " MB (limits.report_mb)",
                                     size, filename, limit),
                     g_strdup("Plot summaries rather than every row, and include plotly.js once or with "
                              "include_plotlyjs=\"cdn\"."));
    else if (oddity)
        attempt_fail(attempt, CODE_OUTPUT_NOT_A_FILE,
                     g_strdup_printf("left %s as the output \"%s\"", oddity, filename),
                     g_strdup("Write each output as an ordinary file."));
    else if (status->st_size == 0)
        attempt_fail(attempt, CODE_OUTPUT_EMPTY, g_strdup_printf("left the output \"%s\" empty", filename),
                     g_strdup("Write the report to it, and let errors end the script."))
            ->detail = describe_log_tail(attempt->script);
    else
        return TRUE;
    return FALSE;
}

static char *output_path(const Attempt *attempt, const char *filename)
{
    return jobdir_trial_path(attempt->job->dir, attempt->name, TRIAL_OUTPUTS, filename);
}

static void keep_output(const Attempt *attempt, const char *filename, int fd, size_t size)
{
    g_autofree char *folder = output_path(attempt, NULL);
    g_autofree char *path = output_path(attempt, filename);
    g_autofree char *draft = file_draft_path(path);
    g_autoptr(GError) error = NULL;
    if (!dir_make(folder, &error) || !file_copy_from(fd, draft, size, &error) ||
        (rename(draft, path) != 0 && !file_fail(&error, "write", path)))
        die_error(error);
}

void outputs_collect(Attempt *attempt, int outputs, int cwd)
{
    for (guint i = 0; i < attempt->recipe->outputs->len; i++) {
        const char *filename = attempt->recipe->outputs->pdata[i];
        g_auto(Fd) fd = openat(outputs, filename, OPEN_UNTRUSTED);
        if (fd < 0 && errno != ENOENT && errno != ELOOP && errno != EACCES && errno != ENXIO)
            die(OUTCOME_RETRY, "cannot read the output %s: %s", filename, g_strerror(errno));
        struct stat status;
        if ((fd >= 0 ? fstat(fd, &status) : fstatat(outputs, filename, &status, AT_SYMLINK_NOFOLLOW)) != 0)
            fail_missing(attempt, filename, outputs, cwd);
        else if (accept_output(attempt, filename, fd, &status))
            keep_output(attempt, filename, fd, (size_t)status.st_size);
    }
}

static GBytes *map_output(const Job *job, const char *trial, const char *filename)
{
    g_autofree char *path = jobdir_trial_path(job->dir, trial, TRIAL_OUTPUTS, filename);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (!file)
        die_error(error);
    return g_mapped_file_get_bytes(file);
}

gboolean outputs_equal(const Job *job, const char *a, const char *b, const char *filename)
{
    g_autoptr(GBytes) first = map_output(job, a, filename), second = map_output(job, b, filename);
    return g_bytes_equal(first, second);
}

gboolean outputs_share_any(const Attempt *a, const Attempt *b)
{
    for (guint i = 0; i < a->recipe->outputs->len; i++)
        if (outputs_equal(a->job, a->name, b->name, a->recipe->outputs->pdata[i]))
            return TRUE;
    return FALSE;
}
