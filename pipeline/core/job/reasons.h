/* Reasons and warnings as text that is safe for a terminal. */
#pragma once

#include "core/request/request.h"

/* The text of reasons.txt: "NOT SAVED: ..." or "NOT RUN: ...", a paragraph for each reason. */
char *reasons_text(RequestKind kind, const char *stage, const json_t *reasons);

/* Appends "LEAD: message (STAGE: code)", its further lines and its hint. `stage` may be NULL. */
void reasons_append_note(GString *text, const char *lead, const char *stage, const json_t *note);

/* Writes reasons.txt and reasons.json. */
gboolean reasons_publish(const char *job_dir, RequestKind kind, const char *stage, const json_t *reasons,
                         GError **error);
