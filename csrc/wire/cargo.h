/* Cargo: IPoIB, NVMe-oF or SRP in a payload. No header marks it, so the walker has to be told. Its headers are in the
   stack and are part of the payload too, as those of a MAD are. */
#ifndef IBW_CARGO_H
#define IBW_CARGO_H

#include "wire/mad.h"

/* cffi begin */
/* Wherever a link is given to the walker, a cargo shifted by this much may be added to it. */
#define IBW_CARGO_SHIFT 8

/* A cargo with which the walker finds the headers of this stack, or IBW_CARGO_NONE. */
unsigned ibw_cargo_in(const ibw_stack *stack);

/* Adds to the stack of a payload that has no packet around it. The stack is empty, or that of a MAD. */
void ibw_walk_bare_cargo(const uint8_t *bytes, size_t len, unsigned cargo, ibw_stack *stack);
/* cffi end */

/* Linux's, which is not quite that of RFC 4755. The peer's UD queue pair is in the low 24 bits. */
#define IBW_IPOIB_SERVICE 0x1000000000000000u
#define IBW_NVME_SERVICE (0x01060000u + 4420)

IBW_INLINE bool ibw_starts_send(unsigned opcode)
{
    return opcode == IBW_OP_RC_SEND_FIRST || opcode == IBW_OP_RC_SEND_ONLY ||
           opcode == IBW_OP_RC_SEND_ONLY_WITH_IMMEDIATE || opcode == IBW_OP_RC_SEND_ONLY_WITH_INVALIDATE ||
           opcode == IBW_OP_UC_SEND_FIRST || opcode == IBW_OP_UC_SEND_ONLY || opcode == IBW_OP_UD_SEND_ONLY;
}

/* Adds the cargo's headers to a finished layout, as far as they were captured. */
void ibw_walk_cargo(const uint8_t *bytes, ibw_layout *layout, unsigned cargo);

/* Of the rows that put the header at `index` after the one before it, the first whose matches hold, or else the
   first. NULL if there is none. */
const ibw_step *ibw_step_to(unsigned index, const uint8_t *bytes, const ibw_layout *layout);

#endif
