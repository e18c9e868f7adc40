/* Derives every table and constant from the polynomial. Bit 0 is always the highest power of x. */
#include "crc/model.h"

static uint32_t times_x(uint32_t value, uint32_t polynomial)
{
    return (value >> 1) ^ (value & 1 ? polynomial : 0);
}

/* A carry-less product of reflected values comes out multiplied by x, hence the power less one. */
static uint64_t multiplier(unsigned power, uint32_t polynomial)
{
    uint32_t value = 0x80000000u;
    while (--power)
        value = times_x(value, polynomial);
    return value;
}

/* Long division of x^95: each step's carry is the quotient's next coefficient. */
static uint64_t barrett_quotient(uint32_t polynomial)
{
    uint64_t quotient = 0;
    uint32_t remainder = 1;
    for (unsigned bit = 0; bit < 64; bit++) {
        quotient |= (uint64_t)(remainder & 1) << bit;
        remainder = times_x(remainder, polynomial);
    }
    return quotient;
}

void ibw_crc_model_init(ibw_crc_model *model, uint32_t polynomial)
{
    for (unsigned half = 0; half < 2; half++) {
        unsigned within_block = half ? 0 : 64;
        model->to_next_stride[half] = multiplier(128 * IBW_CRC_LANES + within_block, polynomial) << 32;
        /* Left unshifted, these line the 96-bit sum up for a single Barrett step. */
        for (unsigned blocks = 0; blocks < IBW_CRC_SHORT_BLOCKS; blocks++)
            model->to_end[blocks][half] = multiplier(128 * blocks + within_block + 32, polynomial);
    }
    model->polynomial = polynomial;
    model->barrett[0] = barrett_quotient(polynomial);
    model->barrett[1] = (uint64_t)polynomial << 1 | 1;

    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;
        for (unsigned slice = 0; slice < 16; slice++) {
            for (unsigned bit = 0; bit < 8; bit++)
                value = times_x(value, polynomial);
            model->slices[slice][byte] = value;
        }
    }
}
