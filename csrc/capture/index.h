/* What Python needs to make Packet objects of a batch of frames, in one call. */
#ifndef IBW_INDEX_H
#define IBW_INDEX_H

#include "query/filter.h"

/* cffi begin */
typedef struct {
    uint64_t number;
    int64_t time_ns;
    uint32_t interface, link_type, link;
    uint32_t uncaptured;
    uint32_t start, end; /* Of the frame's bytes, from `base`. */
    ibw_stack stack;     /* Unused entries are zero, so that equal stacks are equal bytes. */
} ibw_entry;

/* Fills an entry for each frame that matches, and returns how many. `entries` holds `count`. */
size_t ibw_index(const ibw_frame *frames, size_t count, const ibw_filter *filter, const uint8_t *base,
                 ibw_entry *entries);
/* cffi end */

#endif
