#include "report/document/document.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/outcome.h"
#include "report/document/markup.h"
#include "report/document/scripts.h"

enum {
    WORTH_MAPPING = 1 << 18
};

static Document *adopt(char *source, size_t size, GMappedFile *mapping)
{
    g_autoptr(GArray) markup = markup_split(source, size);
    Document *document = g_new(Document, 1);
    *document = (Document){.source = source,
                           .size = size,
                           .mapping = mapping,
                           .tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), markup->len),
                           .figures = g_array_new(FALSE, FALSE, sizeof(Figure))};
    scripts_split(document, markup);
    return document;
}

Document *document_new(const char *bytes, size_t size)
{
    return adopt(g_string_free(g_string_new_len(bytes, (gssize)size), FALSE), size, NULL);
}

/* Maps the file privately, because copying plotly.js would take longer than comparing it. The source must end
 * in a NUL, which the zeros that fill the last memory page provide. So this returns NULL if the file's size
 * is an exact multiple of the page size. */
static GMappedFile *map_file(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, TRUE, NULL);
    close(fd);
    return file && g_mapped_file_get_length(file) % (size_t)getpagesize() ? g_steal_pointer(&file) : NULL;
}

Document *document_load(const char *path, gint64 max_mb, GError **error)
{
    struct stat status = {0};
    if (stat(path, &status) == 0 && status.st_size > max_mb * 1000 * 1000) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "%s is over the limit of %" G_GINT64_FORMAT " MB",
                    path, max_mb);
        return NULL;
    }
    GMappedFile *file = status.st_size >= WORTH_MAPPING ? map_file(path) : NULL;
    if (file)
        return adopt(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), file);
    char *source;
    size_t size;
    return g_file_get_contents(path, &source, &size, error) ? adopt(source, size, NULL) : NULL;
}

void document_free(Document *document)
{
    for (guint i = 0; i < document->tokens->len; i++)
        json_decref(document_token(document, i)->data);
    for (guint i = 0; i < document->figures->len; i++) {
        json_decref(document_figure(document, i)->traces);
        json_decref(document_figure(document, i)->layout);
        json_decref(document_figure(document, i)->frames);
    }
    g_array_unref(document->tokens);
    g_array_unref(document->figures);
    if (document->mapping)
        g_mapped_file_unref(document->mapping);
    else
        g_free(document->source);
    g_free(document);
}
