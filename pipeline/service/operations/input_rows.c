#include "service/operations/input_rows.h"

#include <fcntl.h>

#include "core/base/install.h"
#include "sandbox/sandbox.h"
#include "service/operations/functions.h"

static gboolean take_rows(Script *script, int outputs, G_GNUC_UNUSED int cwd)
{
    g_auto(Fd) fd = openat(outputs, "rows.json", O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    g_autoptr(GMappedFile) file = fd >= 0 ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
    if (file && script->ending == SCRIPT_SUCCEEDED)
        script->owner = json_loadb(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), 0, NULL);
    return TRUE;
}

json_t *input_rows_read(const Settings *settings, const char *path, GError **error)
{
    g_autofree char *program = install_data("pipeline/service/operations/input_rows.py"), *source = NULL;
    if (!g_file_get_contents(program, &source, NULL, error))
        return NULL;
    g_autoptr(Script) script = script_new_run(source, 0);
    script->collect = take_rows;
    g_ptr_array_add(script->inputs, g_strdup(path));
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    g_ptr_array_add(scripts, script);
    g_autoptr(Sandbox) sandbox = sandbox_new(settings);
    if (!sandbox_run(sandbox, scripts, error))
        return NULL;
    return script->owner ? script->owner
                         : refuse(error, OUTCOME_REJECT,
                                  "its rows cannot be given as text; take the Parquet file, %s\n%s", path,
                                  script->log->str);
}
