/* Every report is hashed, so speed matters. Nettle uses the processor's SHA instructions, and GLib's
 * GChecksum does not. */
#include "core/base/digest.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

static char *finish_as_hex(struct sha256_ctx *context)
{
    uint8_t raw[SHA256_DIGEST_SIZE];
    sha256_digest(context, sizeof raw, raw);
    char *hex = g_malloc0(DIGEST_LENGTH + 1);
    base16_encode_update(hex, sizeof raw, raw);
    return hex;
}

char *digest_bytes(const void *data, size_t size)
{
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, size, data);
    return finish_as_hex(&context);
}

static gboolean hash_regular_file(struct sha256_ctx *context, int fd)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return FALSE;
    if (!S_ISREG(status.st_mode)) {
        errno = EINVAL;
        return FALSE;
    }
    uint8_t block[1 << 16];
    ssize_t size;
    while ((size = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0)
        sha256_update(context, (size_t)size, block);
    return size == 0;
}

char *digest_file(const char *path, GError **error)
{
    struct sha256_ctx context;
    sha256_init(&context);
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (!hash_regular_file(&context, fd)) {
        file_fail(error, "read", path);
        return NULL;
    }
    return finish_as_hex(&context);
}
