/* SHA-256 in lower-case hex, as sha256sum prints it. */
#pragma once

#include <glib.h>

enum {
    DIGEST_LENGTH = 64
};

char *digest_bytes(const void *data, size_t size);

/* Fails on anything but a regular file. */
char *digest_file(const char *path, GError **error);
