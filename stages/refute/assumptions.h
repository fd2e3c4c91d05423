/* Puts what the search found into the words of a reply. */
#pragma once

#include "stages/refute/search.h"

/* A new list of Assumption as JSON. Without a guard, `guard` is left out: the candidate is to be refused. */
json_t *assumptions_from(const Search *search);
