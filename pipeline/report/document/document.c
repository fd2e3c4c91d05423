#include "report/document/document.h"

#include <string.h>
#include <sys/stat.h>

#include "core/base/outcome.h"
#include "report/document/markup.h"
#include "report/document/scripts.h"

static Document *adopt(char *source, size_t size)
{
    g_autoptr(GArray) markup = markup_split(source, size);
    Document *document = g_new(Document, 1);
    *document = (Document){.source = source,
                           .size = size,
                           .tokens = g_array_sized_new(FALSE, FALSE, sizeof(Token), markup->len),
                           .figures = g_array_new(FALSE, FALSE, sizeof(Figure))};
    scripts_split(document, markup);
    return document;
}

Document *document_new(const char *bytes, size_t size)
{
    return adopt(g_string_free(g_string_new_len(bytes, (gssize)size), FALSE), size);
}

Document *document_load(const char *path, gint64 max_mb, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > max_mb * 1000 * 1000) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "%s is over the limit of %" G_GINT64_FORMAT " MB",
                    path, max_mb);
        return NULL;
    }
    char *source;
    size_t size;
    return g_file_get_contents(path, &source, &size, error) ? adopt(source, size) : NULL;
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
    g_free(document->source);
    g_free(document);
}
