/* Taking a libFuzzer input apart. tests/csrc/seeds.py puts inputs together in the same order. */
#ifndef INPUT_H
#define INPUT_H

#include "../exercise.h"
#include "wire/seal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const uint8_t *bytes;
    size_t len;
} input;

/* A little-endian number of up to 8 bytes. Past the end of the input there are zeros. */
static inline uint64_t take(input *in, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size && in->len; i++, in->len--)
        number |= (uint64_t)*in->bytes++ << 8 * i;
    return number;
}

/* The first four bytes seed the harness's own choices, so that an input always runs the same way. */
static inline input open_input(const uint8_t *data, size_t size)
{
    input in = {data, size};
    reseed((uint32_t)take(&in, 4));
    return in;
}

enum { IS_CUT = 1, RESEAL = 2, CARGO_SHIFT = 5 };

/* The rest of the input: link, flags, length on the wire, and bytes, which the caller frees. No
   mutation gets a CRC right, so a flag asks for that. */
static inline ibw_frame take_frame(input *in)
{
    static const uint8_t no_pins[IBW_MAX_HEADERS];
    int link = (int)take(in, 1) % (IBW_LINK_SLL2 + 2);
    uint64_t flags = take(in, 1);
    uint32_t stated_len = (uint32_t)take(in, 4), cap_len = (uint32_t)in->len;
    ibw_frame frame = ibw_loose_frame(copy_of(in->bytes, cap_len), cap_len, flags & IS_CUT ? stated_len : cap_len, link);
    frame.cargo = (uint8_t)(flags >> CARGO_SHIFT);
    if (flags & RESEAL) {
        ibw_layout layout;
        ibw_walk(frame.bytes, cap_len, frame.wire_len, link, &layout);
        ibw_seal_checksums(&layout, no_pins, NULL, frame.bytes);
    }
    return frame;
}

#endif
