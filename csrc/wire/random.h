/* SplitMix64: any state is a good seed. */
#ifndef IBW_RANDOM_H
#define IBW_RANDOM_H

#include "wire/bytes.h"

IBW_INLINE uint64_t ibw_next_random(uint64_t *state)
{
    uint64_t value = *state += 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

#endif
