/* The names and numbers of a recipe's inputs and outputs. */
#pragma once

#include "core/job/task.h"

/* Returns FALSE when there are too many for their code to be worth checking. */
gboolean check_filenames(Job *job, const Recipe *recipe);

/* An optimization may change how a report is made, never which reports exist. */
void check_same_outputs(Job *job, const Task *task);
