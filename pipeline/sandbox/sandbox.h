/* How a stage runs scripts: on the server that it was handed, or failing that on one of its own. */
#pragma once

#include "core/job/job.h"
#include "sandbox/script.h"

typedef struct Sandbox Sandbox;

/* Starts nothing yet. `settings` must outlive it. */
Sandbox *sandbox_new(const Settings *settings);

/* Runs each Script, side by side and starting in order, until none is PENDING. FALSE means that the sandbox
 * failed, never that a script did. */
gboolean sandbox_run(Sandbox *sandbox, const GPtrArray *scripts, GError **error);

/* The same for a stage, where a failure is a job_wait() or a job_fault(). */
gboolean sandbox_run_for_job(Sandbox *sandbox, const GPtrArray *scripts, Job *job);

void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)
