/* The one walker: it checks every bound and records where each part of a frame lies. */
#ifndef IBW_WALK_H
#define IBW_WALK_H

#include "wire/layout.h"

/* cffi begin */
enum ibw_link {
    IBW_LINK_UNKNOWN,
    IBW_LINK_INFINIBAND,
    IBW_LINK_FLOW_CONTROL,
    IBW_LINK_ETHERNET,
    IBW_LINK_IP,
    IBW_LINK_SLL,
    IBW_LINK_SLL2
};

/* `cap_len` bytes were captured of the `wire_len` that were sent. */
void ibw_walk(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_layout *layout);
/* cffi end */

/* The same result, without the short cut for ordinary packets. */
void ibw_walk_any(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_layout *layout);

#endif
