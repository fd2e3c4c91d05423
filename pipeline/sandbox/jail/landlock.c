/* At the weak level there is no mount namespace to hide the host's files, so Landlock denies access to
 * them. */
#include "sandbox/landlock.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sandbox/jail/jail.h"

/* Landlock's rights, by the version that added them. Those of versions 2 and 3 are spelled out here, since
 * some systems' headers lack them. */
enum {
    RIGHTS_1 = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    RIGHT_2_REFER = 1 << 13,
    RIGHT_3_TRUNCATE = 1 << 14,
    READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR
};

static void allow(int rules, const char *path, uint64_t rights)
{
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = open(path, O_PATH)};
    struct stat status;
    if (rule.parent_fd < 0 || fstat(rule.parent_fd, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode))
        rule.allowed_access &= LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE;
    require(syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0,
            "add a Landlock rule");
    close(rule.parent_fd);
}

void landlock_confine(const char *readable)
{
    long version = landlock_version();
    if (version < 1)
        return;
    uint64_t all = RIGHTS_1 | (version >= 2 ? RIGHT_2_REFER : 0) | (version >= 3 ? RIGHT_3_TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = all};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    char *lines = strdup(readable), *rest = lines;
    require(rules >= 0 && lines, "start the Landlock rules");
    while (rest)
        allow(rules, strsep(&rest, "\n"), READING);
    free(lines);
    allow(rules, "/dev/null", all);
    allow(rules, jail_folder(FOLDER_DATA), READING);
    allow(rules, jail_folder(FOLDER_OUTPUTS), all);
    allow(rules, jail_folder(FOLDER_TEMPORARY), all);
    require(syscall(SYS_landlock_restrict_self, rules, 0) == 0, "apply the Landlock rules");
    close(rules);
}
