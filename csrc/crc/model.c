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

static void init_model(ibw_crc_model *model, uint32_t polynomial)
{
    for (unsigned half = 0; half < 2; half++) {
        unsigned within_block = half ? 0 : 64;
        model->to_next_stride[half] = multiplier(128 * IBW_CRC_LANES + within_block, polynomial) << 32;
        /* Left unshifted, these line the 96-bit sum up for a single Barrett step. */
        for (unsigned blocks = 0; blocks < IBW_CRC_SHORT_BLOCKS; blocks++)
            model->to_end[blocks][half] = model->to_end_reversed[IBW_CRC_SHORT_BLOCKS - 1 - blocks][half] =
                multiplier(128 * blocks + within_block + 32, polynomial);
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

    /* A register stands where the first half of the first block does. */
    uint32_t power = (uint32_t)model->to_end[0][0];
    for (unsigned bytes = IBW_CRC_REGISTER_REACH; bytes <= IBW_CRC_MOST_STRIDES * IBW_CRC_STRIDE; bytes++) {
        if (bytes <= 16 * IBW_CRC_SHORT_BLOCKS)
            model->over_bytes[bytes] = power;
        if (bytes % IBW_CRC_STRIDE == 0)
            model->over_strides[bytes / IBW_CRC_STRIDE - 1][0] = power;
        power = power >> 8 ^ model->slices[0][power & 0xFF];
    }
}

/* As `multiplier`, modulo the product, which has degree 48. */
static uint64_t joint_multiplier(unsigned power)
{
    uint64_t whole32 = (uint64_t)IBW_CRC32_POLYNOMIAL << 1 | 1, whole16 = IBW_CRC16_POLYNOMIAL << 1 | 1, product = 0;
    for (unsigned bit = 0; bit <= 16; bit++)
        product ^= whole16 >> bit & 1 ? whole32 << bit : 0;
    uint64_t value = (uint64_t)1 << 47;
    while (--power)
        value = (value ^ (value & 1 ? product : 0)) >> 1;
    return value;
}

void ibw_crc_models_init(ibw_crc_models *models)
{
    init_model(&models->of32, IBW_CRC32_POLYNOMIAL);
    init_model(&models->of16, IBW_CRC16_POLYNOMIAL);
    models->to_next_stride[0] = joint_multiplier(8 * IBW_CRC_STRIDE + 64) << 16;
    models->to_next_stride[1] = joint_multiplier(8 * IBW_CRC_STRIDE) << 16;
}
