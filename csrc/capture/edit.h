/* Editing captured frames in place. Good CRCs and checksums stay good, and bad ones bad. */
#ifndef IBW_EDIT_H
#define IBW_EDIT_H

#include "query/filter.h"

/* cffi begin */
typedef struct {
    uint16_t id;
    bool only_if_old;
    uint64_t old_value[2], new_value[2]; /* {high, low} */
    uint64_t uses;                       /* Counts the packets that this edit applied to. */
    uint32_t more;                       /* How many of the next edits are known to be of the same value. */
} ibw_edit;

/* Marks the frames that do not match as dropped, edits the InfiniBand and RoCE frames among the
   rest, and returns how many are left. Edits of one value must be next to each other: the first
   that applies wins, so that two values can be swapped. */
size_t ibw_edit_frames(ibw_frame *frames, size_t count, const ibw_filter *filter, ibw_edit *edits, size_t edit_count);
/* cffi end */

#endif
