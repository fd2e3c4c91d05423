#include "core/request/naming.h"

#include <string.h>

enum {
    MAX_NAME = 63
};

gboolean name_is_valid(const char *text)
{
    return text && g_ascii_isalnum(*text) && strlen(text) <= MAX_NAME &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.")];
}

gboolean timezone_is_known(const char *name)
{
    /* Files in the zoneinfo folder that are not zones, such as "localtime", start in lower case. */
    if (!name || !g_ascii_isupper(*name) ||
        name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+-/")])
        return FALSE;
    g_autofree char *path = g_build_filename("/usr/share/zoneinfo", name, NULL);
    return g_str_equal(name, "UTC") || (!strstr(name, "//") && g_file_test(path, G_FILE_TEST_IS_REGULAR));
}
