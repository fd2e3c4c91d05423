/* Landlock limits the files that a process can open, with no namespace and no privilege. */
#pragma once

#include <linux/landlock.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The version of Landlock that the kernel has, or less than 1 when it has none. */
static inline long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}
