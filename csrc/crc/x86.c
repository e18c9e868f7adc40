/* Carry-less multiplication. The input is cut into 16-byte blocks counted from its end, so that the
   odd bytes come first, where leading zeros change nothing. Each block is then multiplied straight
   to the end of the input; long inputs are first folded down to eight lanes. */
#include "crc/model.h"

#ifdef __x86_64__
#include <immintrin.h>

#define NARROW __attribute__((target("pclmul,sse4.1")))
#define STRIDE (16 * IBW_CRC_LANES)

/* IBW_EMULATE_VPCLMULQDQ lets a test build run the wide path on a CPU that lacks that instruction. */
#ifdef IBW_EMULATE_VPCLMULQDQ
#define WIDE __attribute__((target("pclmul,avx2")))
#define WIDE_FEATURE "pclmul"
#define HALF_PRODUCT(a, b, which, half) \
    _mm_clmulepi64_si128(_mm256_extracti128_si256(a, half), _mm256_extracti128_si256(b, half), which)
#define WIDE_PRODUCT(a, b, which) _mm256_set_m128i(HALF_PRODUCT(a, b, which, 1), HALF_PRODUCT(a, b, which, 0))
#else
#define WIDE __attribute__((target("pclmul,avx2,vpclmulqdq")))
#define WIDE_FEATURE "vpclmulqdq"
#define WIDE_PRODUCT _mm256_clmulepi64_epi128
#endif

#define INLINE static inline __attribute__((always_inline))

bool ibw_cpu_has_pclmulqdq(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("sse4.1");
}

bool ibw_cpu_has_vpclmulqdq(void)
{
    return ibw_cpu_has_pclmulqdq() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports(WIDE_FEATURE);
}

/* Sixteen bytes from offset n shuffle a block up by 16 - n bytes, or from 16 + n down by n. */
static const int8_t shifts[48] = {
    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
};

NARROW INLINE __m128i load(const void *from)
{
    return _mm_loadu_si128(from);
}

NARROW INLINE __m128i multiply(__m128i block, __m128i by)
{
    return _mm_clmulepi64_si128(block, by, 0x00) ^ _mm_clmulepi64_si128(block, by, 0x11);
}

NARROW INLINE __m128i masked_block(const uint8_t *bytes, const ibw_crc_mask *mask, size_t at)
{
    return load(bytes + at) | load(mask->ones + at);
}

/* The first two blocks, with the register folded in. `lead` (1 to 16) bytes make up the first. */
NARROW INLINE void first_blocks(__m128i blocks[2], uint32_t state, const uint8_t *bytes, size_t lead,
                                const ibw_crc_mask *mask)
{
    __m128i seed = _mm_cvtsi32_si128((int)state);
    blocks[0] = _mm_shuffle_epi8(masked_block(bytes, mask, 0) ^ seed, load(shifts + lead));
    blocks[1] = masked_block(bytes, mask, lead) ^ _mm_shuffle_epi8(seed, load(shifts + 16 + lead));
}

NARROW INLINE uint32_t reduce(const ibw_crc_model *model, __m128i sum)
{
    __m128i barrett = load(model->barrett);
    __m128i quotient = _mm_clmulepi64_si128(sum, barrett, 0x00);
    return (uint32_t)_mm_extract_epi32(sum ^ _mm_clmulepi64_si128(quotient, barrett, 0x10), 2);
}

NARROW INLINE uint32_t short_input(const ibw_crc_model *model, uint32_t state, const uint8_t *bytes, size_t len,
                                   const ibw_crc_mask *mask)
{
    if (len <= 16)
        return ibw_crc_portable(model, state, bytes, len, mask);
    size_t lead = (len - 1) % 16 + 1, following = (len - 1) / 16;
    __m128i first[2];
    first_blocks(first, state, bytes, lead, mask);
    __m128i sum = multiply(first[0], load(model->to_end[following]));
    sum ^= multiply(first[1], load(model->to_end[--following]));
    for (size_t at = lead + 16; following--; at += 16)
        sum ^= multiply(masked_block(bytes, mask, at), load(model->to_end[following]));
    return reduce(model, sum);
}

/* Returns the offset of the first byte that is not in a lane. */
NARROW INLINE size_t fill_lanes(__m128i lanes[IBW_CRC_LANES], uint32_t state, const uint8_t *bytes, size_t len,
                                const ibw_crc_mask *mask)
{
    size_t lead = (len - 1) % 16 + 1;
    first_blocks(lanes, state, bytes, lead, mask);
    for (size_t lane = 2; lane < IBW_CRC_LANES; lane++)
        lanes[lane] = masked_block(bytes, mask, lead + 16 * (lane - 1));
    return lead + STRIDE - 16;
}

NARROW INLINE uint32_t drain_lanes(const ibw_crc_model *model, const __m128i lanes[IBW_CRC_LANES],
                                   const uint8_t *rest, size_t rest_len)
{
    size_t following = rest_len / 16;
    __m128i sum = _mm_setzero_si128();
    for (size_t lane = 0; lane < IBW_CRC_LANES; lane++)
        sum ^= multiply(lanes[lane], load(model->to_end[following + IBW_CRC_LANES - 1 - lane]));
    for (; following--; rest += 16)
        sum ^= multiply(load(rest), load(model->to_end[following]));
    return reduce(model, sum);
}

NARROW uint32_t ibw_crc_pclmulqdq(const ibw_crc_model *model, uint32_t state, const uint8_t *bytes, size_t len,
                                  const ibw_crc_mask *mask)
{
    if (len <= sizeof mask->ones)
        return short_input(model, state, bytes, len, mask);
    __m128i lanes[IBW_CRC_LANES], stride = load(model->to_next_stride);
    size_t at = fill_lanes(lanes, state, bytes, len, mask);
    for (; len - at >= STRIDE; at += STRIDE)
        for (size_t lane = 0; lane < IBW_CRC_LANES; lane++)
            lanes[lane] = multiply(lanes[lane], stride) ^ load(bytes + at + 16 * lane);
    return drain_lanes(model, lanes, bytes + at, len - at);
}

WIDE uint32_t ibw_crc_vpclmulqdq(const ibw_crc_model *model, uint32_t state, const uint8_t *bytes, size_t len,
                                 const ibw_crc_mask *mask)
{
    if (len <= sizeof mask->ones)
        return short_input(model, state, bytes, len, mask);
    __m128i lanes[IBW_CRC_LANES];
    size_t at = fill_lanes(lanes, state, bytes, len, mask);
    __m256i pairs[IBW_CRC_LANES / 2], stride = _mm256_broadcastsi128_si256(load(model->to_next_stride));
    for (size_t pair = 0; pair < IBW_CRC_LANES / 2; pair++)
        pairs[pair] = _mm256_set_m128i(lanes[2 * pair + 1], lanes[2 * pair]);
    for (; len - at >= STRIDE; at += STRIDE)
        for (size_t pair = 0; pair < IBW_CRC_LANES / 2; pair++)
            pairs[pair] = WIDE_PRODUCT(pairs[pair], stride, 0x00) ^ WIDE_PRODUCT(pairs[pair], stride, 0x11) ^
                          _mm256_loadu_si256((const void *)(bytes + at + 32 * pair));
    for (size_t pair = 0; pair < IBW_CRC_LANES / 2; pair++) {
        lanes[2 * pair] = _mm256_castsi256_si128(pairs[pair]);
        lanes[2 * pair + 1] = _mm256_extracti128_si256(pairs[pair], 1);
    }
    return drain_lanes(model, lanes, bytes + at, len - at);
}
#endif
