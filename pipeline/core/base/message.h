/* Sends messages with open descriptors attached, over a SEQPACKET socket pair. This file is also compiled
 * into the sandbox's Python interpreter, so it must not use GLib. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum {
    MESSAGE_MAX_FDS = 253 /* the kernel's limit */
};

bool message_send(int socket, const void *data, size_t size, const int *fds, int fd_count);

/* Returns the message's size, 0 when the peer has closed the socket, or -1 on failure. `fd_count` gives the
 * capacity of `fds`, and is set to the number received. The descriptors are close-on-exec. */
ssize_t message_receive(int socket, void *data, size_t size, int *fds, int *fd_count);
