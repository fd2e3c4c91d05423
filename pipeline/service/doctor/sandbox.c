/* Checks that scripts can run, by running a small one in the sandbox. */
#include "sandbox/sandbox.h"

#include "core/base/install.h"
#include "sandbox/runtime.h"
#include "service/doctor/checks.h"

static gboolean keep_nothing(G_GNUC_UNUSED Script *script, G_GNUC_UNUSED int outputs, G_GNUC_UNUSED int cwd)
{
    return TRUE;
}

static Script *run_probe(const Settings *settings, GError **error)
{
    g_autofree char *path = install_data("pipeline/service/doctor/probe.py"), *source = NULL;
    if (!g_file_get_contents(path, &source, NULL, error))
        return NULL;
    g_autoptr(Script) script = script_new_run(source, 0);
    script->collect = keep_nothing;
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    g_ptr_array_add(scripts, script);
    g_autoptr(Sandbox) sandbox = sandbox_new(settings);
    return sandbox_run(sandbox, scripts, error) ? g_steal_pointer(&script) : NULL;
}

static gboolean check_runtime(json_t *checks, const Settings *settings)
{
    g_autofree char *python = runtime_python(settings);
    g_autoptr(GError) error = NULL;
    json_auto_t *runtime = runtime_describe(python, &error);
    g_autofree char *summary = runtime ? runtime_summary(runtime) : g_strdup(error->message);
    checks_add(checks, "runtime", runtime ? CHECK_OK : CHECK_FAILED, NULL, "%s", summary);
    return runtime != NULL;
}

void check_sandbox(json_t *checks, const Settings *settings)
{
    if (!check_runtime(checks, settings)) {
        checks_add(checks, "sandbox", CHECK_SKIPPED, NULL, "it needs the runtime");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Script) script = run_probe(settings, &error);
    if (!script)
        checks_add(checks, "sandbox", CHECK_FAILED, NULL, "%s", error->message);
    else if (script->ending != SCRIPT_SUCCEEDED)
        checks_add(
            checks, "sandbox", CHECK_FAILED,
            "Check the limits under [sandbox] in assay.conf. `assay setup --upgrade` builds the runtime "
            "anew.",
            "a small script that draws a chart %s\n%s",
            script->ending == SCRIPT_TIMED_OUT ? "ran out of time" : "failed", script->log->str);
    else if (g_str_equal(json_text_or(script->about, "isolation", ""), "weak"))
        checks_add(checks, "sandbox", CHECK_WARNING,
                   "Run only scripts that you trust, or allow user namespaces on this host.",
                   "scripts run without namespaces, which this host forbids (sandbox.allow_weak_isolation)");
    else
        checks_add(checks, "sandbox", CHECK_OK, NULL, "a script drew a chart, isolated by namespaces");
}
