/* Plotly copies its 5 MB library several times to put it in a page. Left alone, malloc() maps each copy anew,
 * and the page faults take longer than the copying. */
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "sandbox/jail/jail.h"

enum {
    HUGE_PAGE = 2 << 20,
    ROOM = 32 << 20 /* also the most that M_MMAP_THRESHOLD can be */
};

void heap_prepare(void)
{
    mallopt(M_MMAP_THRESHOLD, ROOM);
    mallopt(M_TRIM_THRESHOLD, 2 * ROOM);
    mallopt(M_TOP_PAD, ROOM);
    /* Allocating this block grows the heap by ROOM more than its size, and the heap stays that large after
     * free(). */
    void *block = aligned_alloc(HUGE_PAGE, ROOM / 2);
    if (block)
        madvise(block, ROOM / 2 + ROOM, MADV_HUGEPAGE);
    free(block);
}
