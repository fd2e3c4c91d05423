/* The brief for a rewrite. It holds everything that an agent needs in order to write a candidate:
 *
 *   analysis    {id, title, version}
 *   finding     the open finding to answer, if there is one
 *   recipe      the current version's
 *   tables      for each table that the SQL names, {table, original, target}. The last two are as
 *               describe_table() gives them, and `target` is there only where it is another table
 *   tables_error   in place of `tables`, when the database could not be asked
 *   rules       the settings that the candidate will be judged by
 *   candidate   a request to fill in
 *   text        all of the above, for the agent to read */
#pragma once

#include "core/spool/spool.h"

/* `finding` is the kind or the job of the open finding to answer. With NULL, summary_finding_to_answer()
 * chooses. */
json_t *brief_new(const Spool *spool, const char *id, const char *finding, GError **error);

/* The text for a further try, after `attempts` (see optimize.h). */
char *brief_text_after(const json_t *brief, const json_t *attempts, GError **error);
