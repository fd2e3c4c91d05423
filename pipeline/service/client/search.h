/* Finding analyses by their words. */
#pragma once

#include "core/spool/catalog.h"

/* The summaries (see spool/catalog.h) whose id, title or description holds every word of `words`, in any
 * case, last saved first. NULL finds them all. */
json_t *search_analyses(const Spool *spool, const char *words, const CatalogFilter *filter, GError **error);
