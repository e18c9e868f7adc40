/* Whole packets to and from flat values, in one call each, for the transport's state machines. */
#ifndef IBW_TRANSPORT_PACKETS_H
#define IBW_TRANSPORT_PACKETS_H

#include "wire/layout.h"

/* cffi begin */
#define IBW_LONGEST_ROUTE 128
#define IBW_LONGEST_BUILT 4352

/* Fields of headers that the packet lacks are 0. */
typedef struct {
    uint64_t broken; /* A bit for each rule. */
    uint64_t va, operand, compare; /* The operand is what an atomic swaps in, adds, or returns. */
    uint32_t dest_qp, psn, key, dma_len, immediate, msn, src_qp, payload_at, size;
    uint16_t pkey, dlid;
    uint8_t opcode;
    bool ack_req, solicited;
    uint8_t syndrome;
    uint8_t source[16], destination[16]; /* A GID; an IP address as one; or else a LID, after zeros. */
} ibw_arrival;

/* False if the bytes have no BTH, or are in a tunnel. */
bool ibw_read_arrival(const uint8_t *bytes, size_t len, int link, ibw_arrival *arrival);

/* What all of a queue pair's packets to one peer start with: the headers through the BTH. */
typedef struct {
    ibw_stack stack;
    uint32_t src_qp;
    uint8_t head[IBW_LONGEST_ROUTE];
} ibw_route;

#define IBW_ACK_REQ 1
#define IBW_SOLICITED 2

/* Writes a sealed packet, with the headers that the opcode calls for. `word` is the ImmDt, IETH or AETH.
   Returns its length, or 0 if it cannot be made. */
size_t ibw_build(const ibw_route *route, uint8_t opcode, uint32_t psn, unsigned flags, uint64_t va, uint32_t key,
                 uint32_t dma_len, uint32_t word, uint64_t operand, uint64_t compare, const uint8_t *payload,
                 size_t size, uint8_t packet[IBW_LONGEST_BUILT]);
/* cffi end */

#endif
