/* PCLMULQDQ, and VPCLMULQDQ for two or four blocks at a time. */
#include "crc/model.h"

#ifdef __x86_64__
#include <immintrin.h>

#define FOLDING __attribute__((target("pclmul,avx")))
#define WIDEST __attribute__((target("pclmul,avx512f,avx512vl,avx512bw,vpclmulqdq")))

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

bool ibw_cpu_can_fold(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("avx");
}

bool ibw_cpu_has_vpclmulqdq(void)
{
    return ibw_cpu_can_fold() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports(WIDE_FEATURE);
}

bool ibw_cpu_has_avx512(void)
{
    return ibw_cpu_has_vpclmulqdq() && __builtin_cpu_supports("vpclmulqdq") && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
}

typedef __m128i vector;

FOLDING INLINE vector load(const void *from)
{
    return _mm_loadu_si128(from);
}

FOLDING INLINE vector shuffle(vector block, vector places)
{
    return _mm_shuffle_epi8(block, places);
}

FOLDING INLINE vector low_by_low(vector a, vector b)
{
    return _mm_clmulepi64_si128(a, b, 0x00);
}

FOLDING INLINE vector high_by_high(vector a, vector b)
{
    return _mm_clmulepi64_si128(a, b, 0x11);
}

FOLDING INLINE vector low_by_high(vector a, vector b)
{
    return _mm_clmulepi64_si128(a, b, 0x10);
}

#include "crc/folding.h"

FOLDING uint32_t ibw_crc_folding(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                  const ibw_crc_model *model)
{
    return any_input(state, bytes, len, mask, model);
}

/* As fold_strides. */
WIDE INLINE size_t fold_pairs(vector lanes[IBW_CRC_LANES], const uint8_t *bytes, size_t at, size_t len, vector by)
{
    __m256i pairs[IBW_CRC_LANES / 2], stride = _mm256_broadcastsi128_si256(by);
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
    return at;
}

WIDE uint32_t ibw_crc_vpclmulqdq(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                 const ibw_crc_model *model)
{
    if (len <= sizeof mask->ones)
        return short_input(state, bytes, len, mask, model);
    __m128i lanes[IBW_CRC_LANES];
    size_t at = fill_lanes(lanes, state, bytes, len, mask);
    at = fold_pairs(lanes, bytes, at, len, load(model->to_next_stride));
    return drain_lanes(model, lanes, bytes + at, len - at);
}

WIDE ibw_crc_registers ibw_crc_both_vpclmulqdq(ibw_crc_registers registers, const uint8_t *bytes, size_t strides,
                                               const ibw_crc_models *models)
{
    vector lanes[IBW_CRC_LANES];
    load_lanes(lanes, bytes);
    fold_pairs(lanes, bytes, STRIDE, strides * STRIDE, load(models->to_next_stride));
    return drain_both(models, lanes, registers, strides);
}

/* Four lanes, which a stride has two of. */
typedef __m512i quad;
#define QUAD_BYTES 64

WIDEST INLINE quad multiply_add(quad blocks, quad by, quad addend)
{
    enum { XOR_OF_THREE = 0x96 };
    return _mm512_ternarylogic_epi64(_mm512_clmulepi64_epi128(blocks, by, 0x00),
                                     _mm512_clmulepi64_epi128(blocks, by, 0x11), addend, XOR_OF_THREE);
}

WIDEST INLINE quad quad_of(const vector lanes[4])
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_set_m128i(lanes[1], lanes[0])),
                              _mm256_set_m128i(lanes[3], lanes[2]), 1);
}

/* As fold_strides. */
WIDEST INLINE size_t fold_quads(quad quads[2], const uint8_t *bytes, size_t at, size_t len, vector by)
{
    quad stride = _mm512_broadcast_i32x4(by);
    for (; len - at >= STRIDE; at += STRIDE)
        for (size_t i = 0; i < 2; i++)
            quads[i] = multiply_add(quads[i], stride, _mm512_loadu_si512(bytes + at + QUAD_BYTES * i));
    return at;
}

/* Adds four blocks, multiplied to an end that is `following` blocks after them. */
WIDEST INLINE quad add_to_end(const ibw_crc_model *model, quad blocks, size_t following, quad sum)
{
    return multiply_add(blocks, _mm512_loadu_si512(model->to_end_reversed[IBW_CRC_SHORT_BLOCKS - 4 - following]), sum);
}

WIDEST INLINE vector sum_of_quad(quad sum)
{
    __m256i half = _mm512_castsi512_si256(sum) ^ _mm512_extracti64x4_epi64(sum, 1);
    return _mm256_castsi256_si128(half) ^ _mm256_extracti128_si256(half, 1);
}

/* As sum_lanes. */
WIDEST INLINE vector sum_quads(const ibw_crc_model *model, const quad quads[2], size_t following)
{
    return sum_of_quad(add_to_end(model, quads[1], following, add_to_end(model, quads[0], following + 4, (quad){0})));
}

/* The `count` bytes (1 to 64) from `start`, after leading zeros. A masked load does not touch the bytes before. */
WIDEST INLINE quad load_leading(const uint8_t *start, size_t count)
{
    return _mm512_maskz_loadu_epi8(UINT64_MAX << (QUAD_BYTES - count), (void *)((uintptr_t)start + count - QUAD_BYTES));
}

/* As short_input, with a third of the multiplications. The register is multiplied to the end apart. */
WIDEST INLINE uint32_t short_quads(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                                   const ibw_crc_model *model)
{
    if (len < IBW_CRC_REGISTER_REACH)
        return ibw_crc_portable(state, bytes, len, mask, model);
    size_t at = (len - 1) % QUAD_BYTES + 1;
    quad sum = _mm512_zextsi128_si512(low_by_low((vector){state}, (vector){model->over_bytes[len]}));
    sum = add_to_end(model, load_leading(bytes, at) | load_leading(mask->ones, at), (len - at) / 16, sum);
    for (; at < len; at += QUAD_BYTES)
        sum = add_to_end(model, _mm512_loadu_si512(bytes + at) | _mm512_loadu_si512(mask->ones + at),
                         (len - at - QUAD_BYTES) / 16, sum);
    return reduce(model, sum_of_quad(sum));
}

WIDEST __attribute__((noinline)) static uint32_t long_quads(uint32_t state, const uint8_t *bytes, size_t len,
                                                            const ibw_crc_mask *mask, const ibw_crc_model *model)
{
    vector lanes[IBW_CRC_LANES];
    size_t at = fill_lanes(lanes, state, bytes, len, mask);
    quad quads[2] = {quad_of(lanes), quad_of(lanes + 4)};
    at = fold_quads(quads, bytes, at, len, load(model->to_next_stride));
    return finish(model, sum_quads(model, quads, (len - at) / 16), bytes + at, (len - at) / 16);
}

WIDEST uint32_t ibw_crc_avx512(uint32_t state, const uint8_t *bytes, size_t len, const ibw_crc_mask *mask,
                               const ibw_crc_model *model)
{
    return len <= sizeof mask->ones ? short_quads(state, bytes, len, mask, model)
                                    : long_quads(state, bytes, len, mask, model);
}

WIDEST ibw_crc_registers ibw_crc_both_avx512(ibw_crc_registers registers, const uint8_t *bytes, size_t strides,
                                             const ibw_crc_models *models)
{
    quad quads[2] = {_mm512_loadu_si512(bytes), _mm512_loadu_si512(bytes + QUAD_BYTES)};
    fold_quads(quads, bytes, STRIDE, strides * STRIDE, load(models->to_next_stride));
    return finish_both(models, sum_quads(&models->of32, quads, 0), sum_quads(&models->of16, quads, 0), registers,
                       strides);
}
#endif
