/* A packet taken apart, so that headers and payload can change size before it is sealed again. */
#ifndef IBW_DRAFT_H
#define IBW_DRAFT_H

#include "fuzz/mutator.h"
#include "wire/seal.h"

#define IBW_DRAFT_HEAD 1024
#define IBW_DRAFT_PAYLOAD 8704
#define IBW_DRAFT_TRAILER 64
_Static_assert(IBW_DRAFT_HEAD + IBW_DRAFT_PAYLOAD + 3 + 6 + IBW_DRAFT_TRAILER <= IBW_LONGEST_CASE, "a draft fits a case");

typedef struct {
    ibw_stack stack;
    uint8_t pins[IBW_MAX_HEADERS];
    uint8_t head[IBW_DRAFT_HEAD];
    uint32_t payload_len, trailer_len;
    int pad_len; /* Negative: as many as make whole words. */
    uint8_t pad_byte;
    bool has_fcs;
    uint8_t payload[IBW_DRAFT_PAYLOAD];
} ibw_draft;

/* False unless the bytes are a whole RDMA packet that fits. Wrong lengths stay wrong; checksums become automatic. */
bool ibw_open_draft(ibw_draft *draft, const uint8_t *bytes, uint32_t len, int link);

/* The index of the innermost header of a kind, or -1. */
int ibw_draft_find(const ibw_draft *draft, unsigned kind);
IBW_INLINE uint8_t *ibw_draft_header(ibw_draft *draft, int index)
{
    return draft->head + draft->stack.at[index];
}

bool ibw_draft_insert(ibw_draft *draft, int index, unsigned kind, const uint8_t *header, uint32_t size);
void ibw_draft_remove(ibw_draft *draft, int index);
/* New bytes continue the old ones' count, so that a misplaced payload shows. */
void ibw_draft_resize(ibw_draft *draft, uint32_t payload_len);

/* Writes the packet with its lengths filled in, but not yet its checksums. Returns its size. */
uint32_t ibw_lay_down(const ibw_draft *draft, uint8_t bytes[IBW_LONGEST_CASE], ibw_layout *layout);

#endif
