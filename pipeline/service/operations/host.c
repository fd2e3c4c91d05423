/* Operations that set a host up and keep it working: setup, init, doctor, watch and slurm-task. */
#include <libpq-fe.h>
#include <string.h>

#include "core/base/progress.h"
#include "core/spool/access.h"
#include "sandbox/runtime.h"
#include "sandbox/setup.h"
#include "service/doctor/checks.h"
#include "service/nightly/lending.h"
#include "service/operations/functions.h"
#include "service/watcher/watcher.h"

json_t *op_setup(Call *call, GError **error)
{
    SetupOptions wanted = {.upgrade = call_flag(call, "upgrade"), .dev = call_flag(call, "dev")};
    /* No spool is needed, but one that exists may name a Python. */
    g_autoptr(Spool) spool = spool_open(call->spool_dir, NULL);
    g_autoptr(Settings) defaults = settings_new_default();
    g_autofree char *named = runtime_named_python(spool ? spool->settings : defaults);
    json_t *runtime = named ? setup_check(named, wanted, error) : setup_build(wanted, error);
    g_autofree char *summary = runtime ? runtime_summary(runtime) : NULL;
    if (runtime)
        call_say(call, "%s", summary);
    return runtime;
}

/* What is wrong with a connection string, or NULL. */
static const char *fault_in(const char *conninfo)
{
    if (strpbrk(conninfo, "\r\n") || !g_utf8_validate(conninfo, -1, NULL))
        return "must be one line of UTF-8 text";
    /* libpq takes anything else for a database's name. */
    if (!strchr(conninfo, '=') && !strstr(conninfo, "://"))
        return NULL;
    /* libpq's own message is not shown, since it may quote a password. */
    PQconninfoOption *options = PQconninfoParse(conninfo, NULL);
    if (!options)
        return "is not a libpq connection string. Write it as \"host=HOST dbname=NAME user=ROLE\" or "
               "postgresql://ROLE@HOST/NAME";
    gboolean has_password = FALSE;
    for (const PQconninfoOption *option = options; option->keyword; option++)
        has_password |= option->val && *option->val && g_str_has_suffix(option->keyword, "password");
    PQconninfoFree(options);
    return has_password ? "holds a password, which anyone who reads the spool would see. Put it in "
                          "~/.pgpass, a service file or PGPASSWORD"
                        : NULL;
}

gboolean check_conninfo(const char *conninfo, GError **error)
{
    const char *fault = fault_in(conninfo);
    return !fault || refuse(error, OUTCOME_USAGE, "--database %s", fault);
}

json_t *op_init(Call *call, GError **error)
{
    g_autofree char *conninfo = g_strdup(call_text(call, "database"));
    if (conninfo && !check_conninfo(g_strstrip(conninfo), error))
        return NULL;
    if (!spool_create(call->spool_dir, conninfo, error) ||
        !(call->spool = spool_open(call->spool_dir, error)))
        return NULL;
    if (call_text(call, "group") && !access_admit_group(call->spool, call_text(call, "group"), error))
        return NULL;
    g_autofree char *settings = spool_settings_path(call->spool);
    call_say(call,
             "The spool is ready, and its settings are in %s.\n"
             "`assay doctor` checks the database and the sandbox.\n",
             settings);
    return json_object();
}

json_t *op_doctor(Call *call, G_GNUC_UNUSED GError **error)
{
    json_t *checks = json_array();
    g_autoptr(Spool) spool = check_spool(checks, call->spool_dir);
    progress_show("Checking the database");
    check_database(checks, spool);
    progress_show("Checking the sandbox");
    g_autoptr(Settings) defaults = settings_new_default();
    check_sandbox(checks, spool ? spool->settings : defaults);
    call->outcome = checks_passed(checks) ? OUTCOME_OK : OUTCOME_REJECT;
    return json_pack("{sb so}", "ok", call->outcome == OUTCOME_OK, "checks", checks);
}

json_t *op_watch(Call *call, G_GNUC_UNUSED GError **error)
{
    /* One more than the cores, which would otherwise idle while jobs wait for the disk. */
    gint64 workers = call_number(call, "jobs", MIN(g_get_num_processors() + 1, WATCHER_MAX_WORKERS));
    call->outcome = watcher_run(call->spool, &(WatcherOptions){.workers = (int)workers,
                                                               .once = call_flag(call, "once"),
                                                               .prefix = call_text(call, "only"),
                                                               .quiet = call_flag(call, "quiet")});
    return json_object();
}

/* `task` and `cores` come from Slurm's variables: see front/cli/slurm_task.c. */
json_t *op_slurm_task(Call *call, GError **error)
{
    g_auto(GStrv) share =
        lending_share(call->spool, call_text(call, "batch"), (guint)call_number(call, "task", 0), error);
    if (!share)
        return NULL;
    int workers = (int)MIN(call_number(call, "cores", 1), WATCHER_MAX_WORKERS);
    call->outcome =
        watcher_run(call->spool, &(WatcherOptions){.workers = workers, .once = TRUE, .lent = share});
    return json_object();
}
