#include "core/base/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MESSAGE_MAX_FDS * sizeof(int))];
} ControlBuffer;

bool message_send(int socket, const void *data, size_t size, const int *fds, int fd_count)
{
    size_t fd_bytes = (size_t)fd_count * sizeof(int);
    ControlBuffer control = {.bytes = {0}};
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    control.header.cmsg_len = CMSG_LEN(fd_bytes);
    memcpy(CMSG_DATA(&control.header), fds, fd_bytes);
    struct iovec part = {(void *)data, size};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = CMSG_SPACE(fd_bytes)};
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) >= 0;
}

ssize_t message_receive(int socket, void *data, size_t size, int *fds, int *fd_count)
{
    ControlBuffer control = {.bytes = {0}};
    struct iovec part = {data, size};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_LEN((size_t)*fd_count * sizeof(int))};
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
    size_t fd_bytes = received > 0 && CMSG_FIRSTHDR(&message) ? control.header.cmsg_len - CMSG_LEN(0) : 0;
    memcpy(fds, CMSG_DATA(&control.header), fd_bytes);
    *fd_count = (int)(fd_bytes / sizeof(int));
    return received;
}
