/* Table look-ups, sixteen bytes at a time. */
#include "crc/model.h"

static inline uint32_t advance_block(const ibw_crc_model *model, uint32_t state, const uint8_t *block)
{
    uint32_t next = 0;
    for (unsigned i = 4; i < 16; i++)
        next ^= model->slices[15 - i][block[i]];
    for (unsigned i = 0; i < 4; i++)
        next ^= model->slices[15 - i][block[i] ^ (uint8_t)(state >> 8 * i)];
    return next;
}

uint32_t ibw_crc_portable(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                          const ibw_crc_model *model)
{
    size_t at = 0;
    for (; at < IBW_CRC_MASK_REACH && len - at >= 16; at += 16) {
        uint8_t block[16];
        for (unsigned i = 0; i < 16; i++)
            block[i] = bytes[at + i] | mask->ones[at + i];
        state = advance_block(model, state, block);
    }
    for (; len - at >= 16; at += 16)
        state = advance_block(model, state, bytes + at);
    for (; at < len; at++) {
        uint8_t byte = bytes[at] | (at < IBW_CRC_MASK_REACH ? mask->ones[at] : 0);
        state = (state >> 8) ^ model->slices[0][byte ^ (uint8_t)state];
    }
    return state;
}
