/* The function of each operation in operations.def, and what those functions share. */
#pragma once

#include "service/operations/operation.h"

#define OPERATION(function, ...) OperationRun function;
#define STARTS_DOOR(...)
#include "service/operations/operations.def"
#undef OPERATION
#undef STARTS_DOOR

/* An argument's value; NULL, FALSE or `fallback` when it was not given. */
const char *call_text(const Call *call, const char *name);
gboolean call_flag(const Call *call, const char *name);
gint64 call_number(const Call *call, const char *name, gint64 fallback);

/* Sets Call.text. */
void call_say(Call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets an ASSAY_ERROR and returns NULL. */
gpointer refuse(GError **error, Outcome outcome, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Refuses a --database that libpq cannot read, or that holds a password. */
gboolean check_conninfo(const char *conninfo, GError **error);

/* Reads "2" or "v2". Leaves `version` alone when `text` is NULL. */
gboolean parse_version(const char *text, int *version, GError **error);
