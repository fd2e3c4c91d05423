#include "core/base/message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MESSAGE_MAX_FDS * sizeof(int))];
} Rights;

bool message_send(int socket, const void *data, size_t size, const int *fds, int fd_count)
{
    size_t fd_bytes = (size_t)fd_count * sizeof(int);
    Rights rights = {.bytes = {0}};
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    rights.header.cmsg_len = CMSG_LEN(fd_bytes);
    memcpy(CMSG_DATA(&rights.header), fds, fd_bytes);
    struct iovec part = {(void *)data, size};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = CMSG_SPACE(fd_bytes)};
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) >= 0;
}

ssize_t message_receive(int socket, void *data, size_t size, int *fds, int *fd_count)
{
    Rights rights = {.bytes = {0}};
    struct iovec part = {data, size};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = CMSG_LEN((size_t)*fd_count * sizeof(int))};
    ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
    size_t fd_bytes = received > 0 && CMSG_FIRSTHDR(&message) ? rights.header.cmsg_len - CMSG_LEN(0) : 0;
    memcpy(fds, CMSG_DATA(&rights.header), fd_bytes);
    *fd_count = (int)(fd_bytes / sizeof(int));
    return received;
}
