/* Checks that the database answers, and that its role can read tables but not change them. */
#include "postgres/db/db.h"
#include "service/doctor/checks.h"

/* The columns that rights.sql returns. */
enum {
    RIGHT_SUPERUSER,
    RIGHT_READABLE,
    RIGHT_WRITABLE,
    RIGHT_EXAMPLE
};

#define READER_CURE "Name a role that has only SELECT rights in [database] conninfo."

static void check_role(json_t *checks, Db *db)
{
    g_autoptr(PGresult) rights = db_query_file(db, "pipeline/service/doctor/rights.sql", NULL);
    if (!rights) {
        checks_add(checks, "role", CHECK_FAILED, db->problem.hint, "%s", db->problem.message);
        return;
    }
    const char *role = PQuser(db->connection), *readable = PQgetvalue(rights, 0, RIGHT_READABLE);
    if (g_str_equal(PQgetvalue(rights, 0, RIGHT_SUPERUSER), "on"))
        checks_add(checks, "role", CHECK_WARNING, READER_CURE,
                   "\"%s\" is a superuser, which [database] allow_superuser allows", role);
    else if (!PQgetisnull(rights, 0, RIGHT_EXAMPLE))
        checks_add(checks, "role", CHECK_WARNING, READER_CURE,
                   "\"%s\" can change %s of the tables, such as %s", role,
                   PQgetvalue(rights, 0, RIGHT_WRITABLE), PQgetvalue(rights, 0, RIGHT_EXAMPLE));
    else if (g_str_equal(readable, "0"))
        checks_add(
            checks, "role", CHECK_WARNING,
            "GRANT it USAGE ON SCHEMA, and SELECT ON ALL TABLES IN SCHEMA, for each schema to analyse.",
            "\"%s\" can read no table", role);
    else
        checks_add(checks, "role", CHECK_OK, NULL, "\"%s\" can read %s of the tables, and change none", role,
                   readable);
}

void check_database(json_t *checks, const Spool *spool)
{
    if (!spool) {
        checks_add(checks, "database", CHECK_SKIPPED, NULL, "it is named in the spool's settings");
        checks_add(checks, "role", CHECK_SKIPPED, NULL, "it needs the database");
        return;
    }
    g_autoptr(Db) db = db_new(spool->settings);
    gboolean began = db_begin(db, NULL);
    if (!began && db->problem.code != CODE_SUPERUSER_REFUSED) {
        checks_add(checks, "database", CHECK_FAILED,
                   db->problem.hint ? db->problem.hint
                                    : "Check that PostgreSQL is up, and [database] conninfo in assay.conf.",
                   "%s", db->problem.message);
        checks_add(checks, "role", CHECK_SKIPPED, NULL, "it needs the database");
        return;
    }
    int version = PQserverVersion(db->connection);
    checks_add(checks, "database", CHECK_OK, NULL, "\"%s\" on %s, PostgreSQL %d.%d", PQdb(db->connection),
               PQhost(db->connection), version / 10000, version % 10000);
    if (began)
        check_role(checks, db);
    else
        checks_add(checks, "role", CHECK_FAILED, db->problem.hint, "%s", db->problem.message);
}
