/* The headers within a management datagram. They are in the stack, and are part of the payload too. */
#ifndef IBW_MAD_H
#define IBW_MAD_H

#include "wire/layout.h"

/* cffi begin */
/* The stack of a MAD that has no packet around it. Returns the pins of what is not automatic in its first header. */
uint8_t ibw_walk_bare_mad(const uint8_t *bytes, size_t len, ibw_stack *stack);
/* cffi end */

IBW_INLINE bool ibw_is_to_management_qp(const uint8_t *bth)
{
    return ibw_get(bth, IBW_BTH_OPCODE) == IBW_OP_UD_SEND_ONLY && ibw_get(bth, IBW_BTH_DEST_QP) <= 1;
}

/* How many headers come before those that are part of the payload. */
IBW_INLINE unsigned ibw_count_outside_payload(const ibw_stack *stack)
{
    unsigned count = stack->count;
    while (count && stack->kind[count - 1] >= IBW_FIRST_IN_PAYLOAD)
        count--;
    return count;
}

/* If the payload is a MAD, adds its headers to a finished layout, as far as they were captured. */
void ibw_walk_mad(const uint8_t *bytes, ibw_layout *layout);

/* The hops in a DirectedPaths: the place of the last port in its initial path. */
unsigned ibw_hops_in(const uint8_t *paths);

/* Whether the stack has the match's field, with the value that it asks for. */
bool ibw_match_holds(const ibw_match *match, const uint8_t *bytes, const ibw_layout *layout);

/* The first row that leads on from a kind of header and whose matches hold, or NULL. */
const ibw_succession *ibw_succession_from(unsigned kind, const uint8_t *bytes, const ibw_layout *layout);

#endif
