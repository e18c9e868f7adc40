/* Where the parts of a packet lie. Offsets count from the start of the frame as it was on the wire,
   so they may point past what was captured; the headers in the stack never do. */
#ifndef IBW_LAYOUT_H
#define IBW_LAYOUT_H

#include "wire/field.h"

/* cffi begin */
#define IBW_MAX_HEADERS 31
#define IBW_MAX_HEADER_BYTES 65535
#define IBW_MAX_PACKET_BYTES 1073741824

typedef struct {
    uint8_t count;
    uint8_t kind[IBW_MAX_HEADERS];
    uint16_t at[32]; /* One more than the kinds: at[count] is where the headers end. */
} ibw_stack;

enum ibw_wholeness {
    IBW_WHOLE,
    IBW_CUT,  /* By a snap length or a mirror: the packet itself may have been fine. */
    IBW_SHORT /* The frame ends before the packet does. */
};

#define IBW_MAX_FAULTS 6

/* Something wrong with the packet's structure. wire/problems.c puts it into words. */
typedef struct {
    uint8_t code, kind;
    uint16_t field;
    uint32_t at;
    uint32_t found, expected;
} ibw_fault;

typedef struct {
    ibw_stack stack;
    uint32_t end[IBW_MAX_HEADERS]; /* Of all that each header encloses. */
    uint32_t cap_len;
    uint32_t payload_at, payload_len, pad_len; /* All of a MAD is payload, though the stack has its headers. */
    uint32_t icrc_at, vcrc_at; /* 0 if there is none. */
    uint32_t packet_end;       /* After the last CRC. What follows is trailer. */
    uint8_t wholeness;
    bool is_rdma;
    uint8_t icrc_form;
    uint16_t icrc_from, bth_at;
    uint8_t innermost[IBW_KIND_COUNT]; /* One more than the index in the stack; 0 if absent. */
    uint8_t fault_count;
    ibw_fault faults[IBW_MAX_FAULTS];
} ibw_layout;
/* cffi end */

enum ibw_fault_code {
    IBW_FAULT_TRUNCATED_HEADER,
    IBW_FAULT_TRUNCATED_PACKET,
    IBW_FAULT_NO_ROOM_FOR_ICRC,
    IBW_FAULT_WRONG_LENGTH,
    IBW_FAULT_TRAILING_BYTES,
    IBW_FAULT_BAD_IP_HEADER,
    IBW_FAULT_PAD_TOO_LONG,
    IBW_FAULT_UNDEFINED_OPCODE,
    IBW_FAULT_TOO_DEEP,
    IBW_FAULT_BAD_ICRC,
    IBW_FAULT_BAD_VCRC,
    IBW_FAULT_BAD_LPCRC,
    IBW_FAULT_BAD_IP_CHECKSUM,
    IBW_FAULT_BAD_UDP_CHECKSUM
};

IBW_INLINE bool ibw_is_captured(const ibw_layout *layout, uint32_t at, uint32_t size)
{
    return at && at + size <= layout->cap_len;
}

#endif
