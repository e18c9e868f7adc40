/* Unaligned loads and stores in a stated byte order. */
#ifndef IBW_BYTES_H
#define IBW_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define IBW_INLINE static inline __attribute__((always_inline))
#define IBW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define IBW_COUNT(array) (sizeof(array) / sizeof *(array))
#define IBW_MIN(a, b) ((a) < (b) ? (a) : (b))

__extension__ typedef unsigned __int128 ibw_u128;

#define IBW_HOST_IS_BIG (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define IBW_BIG true
#define IBW_LITTLE false

#define IBW_DEFINE_ACCESS(bits)                                                             \
    IBW_INLINE uint##bits##_t ibw_load##bits(const uint8_t *from, bool big)                 \
    {                                                                                       \
        uint##bits##_t value;                                                               \
        memcpy(&value, from, sizeof value);                                                 \
        return big == IBW_HOST_IS_BIG ? value : __builtin_bswap##bits(value);               \
    }                                                                                       \
    IBW_INLINE void ibw_store##bits(uint8_t *to, uint##bits##_t value, bool big)            \
    {                                                                                       \
        value = big == IBW_HOST_IS_BIG ? value : __builtin_bswap##bits(value);              \
        memcpy(to, &value, sizeof value);                                                   \
    }
IBW_DEFINE_ACCESS(16)
IBW_DEFINE_ACCESS(32)
IBW_DEFINE_ACCESS(64)

IBW_INLINE ibw_u128 ibw_join128(uint64_t high, uint64_t low)
{
    return (ibw_u128)high << 64 | low;
}

IBW_INLINE ibw_u128 ibw_load128(const uint8_t *from)
{
    return ibw_join128(ibw_load64(from, IBW_BIG), ibw_load64(from + 8, IBW_BIG));
}

IBW_INLINE void ibw_store128(uint8_t *to, ibw_u128 value)
{
    ibw_store64(to, (uint64_t)(value >> 64), IBW_BIG);
    ibw_store64(to + 8, (uint64_t)value, IBW_BIG);
}

#endif
