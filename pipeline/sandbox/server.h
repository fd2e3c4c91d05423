/* The sandbox server: a Python interpreter under bubblewrap that runs each script in a freshly jailed fork of
 * itself. A warm one has imported pandas and plotly beforehand; a cold one leaves that to each
 * jail. jail/tiers.c says how a warm one provides matplotlib and the rest. */
#pragma once

#include "core/spool/settings.h"

/* Names the descriptor on which a stage, or a watcher, finds a server that its parent keeps. */
#define SANDBOX_FD_VARIABLE "ASSAY_SANDBOX_FD"

typedef struct SandboxServer SandboxServer;

/* Returns at once: requests queue on the socket while it warms up. The first call takes over the server that
 * this process was handed, if any, so that many short-lived watchers can share one. */
SandboxServer *sandbox_server_start(const Settings *settings, gboolean warm, GError **error);

/* The same, but never the server that SANDBOX_FD_VARIABLE names. */
SandboxServer *sandbox_server_start_own(const Settings *settings, gboolean warm, GError **error);

/* The descriptor that SANDBOX_FD_VARIABLE names, or -1 when there is no such socket. */
int sandbox_server_handed(void);

/* Close-on-exec. It may be handed down to many stages at once. */
int sandbox_server_fd(const SandboxServer *server);

/* Whether it died, its runtime was upgraded or changed, or the settings name another. Cheap enough to ask
 * before each job. */
gboolean sandbox_server_stale(SandboxServer *server, const Settings *settings);

/* For a server that stopped answering: ends it, and says why as an ASSAY_ERROR. That is OUTCOME_FAULT, with
 * the cure, for a host or a runtime that cannot work, and otherwise OUTCOME_RETRY. */
void sandbox_server_explain(SandboxServer *server, GError **error);

/* Ends it and all its scripts promptly, even during warm-up, and reaps it. */
void sandbox_server_free(SandboxServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SandboxServer, sandbox_server_free)
