/* Messages that carry descriptors, on a SEQPACKET socket pair. This is also compiled into the interpreter,
 * and so does without GLib. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum {
    MESSAGE_MAX_FDS = 253 /* the kernel's limit */
};

bool message_send(int socket, const void *data, size_t size, const int *fds, int fd_count);

/* Returns the size, 0 once the peer is gone, or -1. `fd_count` holds the room in `fds`, and then how many
 * came. They are close-on-exec. */
ssize_t message_receive(int socket, void *data, size_t size, int *fds, int *fd_count);
