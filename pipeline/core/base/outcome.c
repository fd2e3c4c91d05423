#include "core/base/outcome.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"

GQuark assay_error_quark(void)
{
    return g_quark_from_static_string("assay-error");
}

Outcome outcome_of_error(const GError *error)
{
    if (error->domain == ASSAY_ERROR)
        return (Outcome)error->code;
    return error->domain == G_FILE_ERROR ? OUTCOME_RETRY : OUTCOME_FAULT;
}

G_GNUC_PRINTF(1, 0) static void print_complaint(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *safe = text_printable(message);
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", g_get_prgname() ? g_get_prgname() : "assay", safe);
}

Outcome complain(Outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    return outcome;
}

Outcome complain_error(const GError *error)
{
    return complain(outcome_of_error(error), "%s", error->message);
}

void die(Outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    _exit(outcome);
}

void die_error(const GError *error)
{
    _exit(complain_error(error));
}
