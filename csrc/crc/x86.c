/* Carry-less multiplication. The input is cut into 16-byte blocks counted from its end, so that the
   odd bytes come first, where leading zeros change nothing. Each block is then multiplied straight
   to the end of the input; long inputs are first folded down to eight lanes. */
#include "crc/model.h"

#ifdef __x86_64__
#include <immintrin.h>

#define NARROW __attribute__((target("pclmul,avx")))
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
    return __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("avx");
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

NARROW INLINE uint32_t short_input(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                   const ibw_crc_model *model)
{
    if (len <= 16)
        return ibw_crc_portable(state, bytes, len, mask, model);
    size_t lead = (len - 1) % 16 + 1, following = (len - 1) / 16;
    __m128i first[2];
    first_blocks(first, state, bytes, lead, mask);
    __m128i sum = multiply(first[0], load(model->to_end[following]));
    sum ^= multiply(first[1], load(model->to_end[--following]));
    /* Counted from the end, every block has a fixed offset and multiplier, so there is no loop. */
    const uint8_t *end = bytes + len, *mask_end = mask->ones + len;
#pragma GCC unroll 16
    for (size_t after = 0; after < IBW_CRC_SHORT_BLOCKS - 2; after++) {
        if (after == following)
            break;
        sum ^= multiply(load(end - 16 * (after + 1)) | load(mask_end - 16 * (after + 1)), load(model->to_end[after]));
    }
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

/* The multiplier is the bottleneck, so the last lane does without it. P(x) divides P(x^128): a block
   can be dropped if it is added to the later blocks that the polynomial's terms point at. Bit n of
   the reflected polynomial points n + 1 blocks on, which is lane n % 8 of one of the next strides. */
#define REACH 4

NARROW INLINE void fold_stride(__m128i lanes[IBW_CRC_LANES], __m128i dropped[REACH], const uint8_t *blocks,
                               __m128i stride, uint32_t polynomial, bool drop_last)
{
    __m128i newly_dropped = _mm_setzero_si128();
#pragma GCC unroll 8
    for (size_t lane = 0; lane < IBW_CRC_LANES; lane++) {
        __m128i block = load(blocks + 16 * lane);
        for (size_t age = 0; age < REACH; age++)
            if (polynomial >> (IBW_CRC_LANES * age + lane) & 1)
                block ^= dropped[age];
        if (drop_last && lane == IBW_CRC_LANES - 1)
            newly_dropped = block;
        else
            lanes[lane] = multiply(lanes[lane], stride) ^ block;
    }
    for (size_t age = REACH - 1; age; age--)
        dropped[age] = dropped[age - 1];
    dropped[0] = newly_dropped;
}

/* Needs REACH whole strides from `at`, and returns where the whole strides end. */
NARROW INLINE size_t fold_seven_lanes(__m128i lanes[IBW_CRC_LANES], const uint8_t *bytes, size_t at, size_t len,
                                      __m128i stride, uint32_t polynomial)
{
    __m128i dropped[REACH] = {lanes[IBW_CRC_LANES - 1]};
    lanes[IBW_CRC_LANES - 1] = _mm_setzero_si128();
    for (; len - at >= (REACH + 1) * STRIDE; at += STRIDE)
        fold_stride(lanes, dropped, bytes + at, stride, polynomial, true);
    for (; len - at >= STRIDE; at += STRIDE)
        fold_stride(lanes, dropped, bytes + at, stride, polynomial, false);
    return at;
}

NARROW __attribute__((noinline)) static uint32_t long_input(uint32_t state, const uint8_t *bytes, size_t len,
                                                            const ibw_crc_mask *mask, const ibw_crc_model *model)
{
    __m128i lanes[IBW_CRC_LANES], stride = load(model->to_next_stride);
    size_t at = fill_lanes(lanes, state, bytes, len, mask);
    if (len - at >= 3 * REACH * STRIDE)
        at = model->polynomial == IBW_CRC32_POLYNOMIAL ? fold_seven_lanes(lanes, bytes, at, len, stride, IBW_CRC32_POLYNOMIAL)
                                                       : fold_seven_lanes(lanes, bytes, at, len, stride, IBW_CRC16_POLYNOMIAL);
    for (; len - at >= STRIDE; at += STRIDE)
        for (size_t lane = 0; lane < IBW_CRC_LANES; lane++)
            lanes[lane] = multiply(lanes[lane], stride) ^ load(bytes + at + 16 * lane);
    return drain_lanes(model, lanes, bytes + at, len - at);
}

NARROW uint32_t ibw_crc_pclmulqdq(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                  const ibw_crc_model *model)
{
    return len <= sizeof mask->ones ? short_input(state, bytes, len, mask, model) : long_input(state, bytes, len, mask, model);
}

WIDE uint32_t ibw_crc_vpclmulqdq(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                 const ibw_crc_model *model)
{
    if (len <= sizeof mask->ones)
        return short_input(state, bytes, len, mask, model);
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
