/* Every opcode, pad count and length from the BTH on, behind each sample's headers. Prints the count. */
#include "exercise.h"
#include "wire/seal.h"

#define LONGEST 128

static void sweep(const sample *framing, unsigned long *count)
{
    int link = (int)framing->tag;
    ibw_layout layout;
    ibw_walk(framing->bytes, framing->len, framing->len, link, &layout);
    CHECK(layout.icrc_at && layout.stack.kind[layout.stack.count - 1] == IBW_BTH);
    uint32_t bth_at = layout.bth_at, vcrc_size = layout.vcrc_at ? 2 : 0;
    uint8_t pins[IBW_MAX_HEADERS] = {0};
    pins[layout.stack.count - 1] = UINT8_MAX & ~(IBW_PIN_TRAILING_CRC | IBW_HAS_FCS);

    for (uint32_t len = 0; len <= LONGEST; len++) {
        uint32_t size = bth_at + len + vcrc_size;
        uint8_t *bytes = random_bytes(bth_at + LONGEST + vcrc_size);
        for (unsigned choice = 0; choice < 256 * 4; choice++) {
            memcpy(bytes, framing->bytes, bth_at);
            bytes[bth_at] = (uint8_t)(choice / 4);
            bytes[bth_at + 1] = (uint8_t)(choice % 4 << 4);
            /* From 16 bytes up there is room for a BTH and an ICRC, and the lengths are made true. */
            if (len >= 16)
                CHECK(ibw_seal(&layout.stack, pins, layout.stack.count, NULL, len - 16, 0, bytes, size) == IBW_SEALED);
            exercise(bytes, size, size, link);
            if (!below(8))
                exercise(bytes, bth_at + below(len + 1), size, link);
            ++*count;
        }
        free(bytes);
    }
}

int main(void)
{
    unsigned long count = 0;
    for (sample framing; next_sample(&framing); free(framing.bytes))
        sweep(&framing, &count);
    printf("%lu\n", count);
}
