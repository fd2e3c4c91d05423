/* The servers for scripts that need more libraries than the first server has (see Tier in protocol.h). Each
 * is a fork of the first, made when a stage first asks for its tier. The first passes those requests on, and
 * so stays small: every library that it held would slow each of its forks. */
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/jail/jail.h"
#include "sandbox/protocol.h"

static int sockets[TIERS]; /* to each tier's server; 0 until it is started */

int tier_forward(int tier, int lease)
{
    int ends[2] = {-1, -1};
    if (!sockets[tier]) {
        require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "make a server's socket");
        sockets[tier] = ends[0];
    }
    /* If that server has died, this one ends too, and its owner starts a new one. */
    require(message_send(sockets[tier], "", 1, &lease, 1), "reach the server that has more libraries");
    close(lease);
    return ends[1];
}
