/* Frames to arrays. */
#ifndef IBW_GATHER_H
#define IBW_GATHER_H

#include "query/filter.h"

/* cffi begin */
typedef struct {
    uint16_t id;
    uint8_t item_size; /* 1, 2, 4 or 8 in the machine's byte order, or 16 in wire order. */
    void *values;
    bool *absent; /* Starts out false; only what is absent gets written. */
} ibw_column;

/* Appends a row for each frame that matches, while `*rows` is below `capacity`. Returns the number
   of frames that it got through. */
size_t ibw_gather(const ibw_frame *frames, size_t count, const ibw_filter *filter, const ibw_column *columns,
                  size_t column_count, size_t *rows, size_t capacity);
/* cffi end */

#endif
