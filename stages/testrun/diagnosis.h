/* Why a script did not end well, in words that let its author mend it. */
#pragma once

#include "stages/testrun/attempt.h"

/* Adds the failure of a script that has ended other than SUCCEEDED. */
void diagnose_ending(Attempt *attempt);

/* The last lines that the script printed, under a heading. NULL when it printed nothing. */
char *describe_log_tail(const Script *script);
