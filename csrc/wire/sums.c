#include "wire/sums.h"

#define START 0xFFFFFFFFu
#define AFTER_EIGHT_ONES 0xDEBB20E3u /* The register after the 0xFF bytes that stand for an LRH. */

#define IPV4_VARIANT [1] = 0xFF, [8] = 0xFF, [10] = 0xFF, [11] = 0xFF
#define IPV6_VARIANT [0] = 0x0F, [1] = 0xFF, [2] = 0xFF, [3] = 0xFF, [7] = 0xFF
#define BTH_VARIANT(at) [(at) + 4] = 0xFF
#define UDP_AND_BTH_VARIANT(at) [(at) + 6] = 0xFF, [(at) + 7] = 0xFF, BTH_VARIANT((at) + 8)

static const struct {
    uint32_t start, before_bth;
    ibw_crc_mask mask;
} forms[] = {
    [IBW_ICRC_LOCAL] = {START, 8, {{[0] = 0xF0, BTH_VARIANT(8)}}},
    [IBW_ICRC_GRH] = {AFTER_EIGHT_ONES, 40, {{IPV6_VARIANT, BTH_VARIANT(40)}}},
    [IBW_ICRC_IPV4] = {AFTER_EIGHT_ONES, 28, {{IPV4_VARIANT, UDP_AND_BTH_VARIANT(20)}}},
    [IBW_ICRC_IPV6] = {AFTER_EIGHT_ONES, 48, {{IPV6_VARIANT, UDP_AND_BTH_VARIANT(40)}}},
};

/* IP options and extension headers are summed as they are, like any other invariant bytes. */
__attribute__((noinline)) static uint32_t icrc_with_options(const ibw_layout *layout, const uint8_t *bytes,
                                                            uint32_t icrc_at)
{
    static const ibw_crc_mask ipv4 = {{IPV4_VARIANT}}, ipv6 = {{IPV6_VARIANT}}, udp = {{UDP_AND_BTH_VARIANT(0)}};
    uint32_t udp_at = layout->bth_at - 8u;
    uint32_t state = ibw_crc32_masked(AFTER_EIGHT_ONES, bytes + layout->icrc_from, udp_at - layout->icrc_from,
                                      layout->icrc_form == IBW_ICRC_IPV4 ? &ipv4 : &ipv6);
    return ibw_crc32_masked(state, bytes + udp_at, icrc_at - udp_at, &udp);
}

uint32_t ibw_icrc(const ibw_layout *layout, const uint8_t *bytes, uint32_t icrc_at)
{
    unsigned form = layout->icrc_form, from = layout->icrc_from;
    uint32_t state = IBW_UNLIKELY(layout->bth_at - from != forms[form].before_bth)
                         ? icrc_with_options(layout, bytes, icrc_at)
                         : ibw_crc32_masked(forms[form].start, bytes + from, icrc_at - from, &forms[form].mask);
    return __builtin_bswap32(~state);
}

/* Both registers at the ICRC's place. The headers, which the two CRCs see differently, are summed apart. */
static ibw_crc_registers one_pass(const ibw_layout *layout, const uint8_t *bytes)
{
    unsigned form = layout->icrc_form, from = layout->icrc_from;
    uint32_t strides = (layout->icrc_at - IBW_CRC_MASK_REACH) / IBW_CRC_STRIDE;
    uint32_t shared_at = layout->icrc_at - strides * IBW_CRC_STRIDE;
    ibw_crc_registers registers = {ibw_crc32_masked(forms[form].start, bytes + from, shared_at - from, &forms[form].mask),
                                   ibw_crc16_advance(0xFFFFu, bytes, shared_at)};
    return ibw_crc_advance_both(registers, bytes + shared_at, strides);
}

static uint16_t vcrc_after(ibw_crc_registers registers, const uint8_t *icrc)
{
    return __builtin_bswap16((uint16_t)~ibw_crc16_advance(registers.of16, icrc, 4));
}

void ibw_both_crcs(const ibw_layout *layout, const uint8_t *bytes, uint32_t *icrc, uint32_t *vcrc)
{
    ibw_crc_registers registers = one_pass(layout, bytes);
    *icrc = __builtin_bswap32(~registers.of32);
    *vcrc = vcrc_after(registers, bytes + layout->icrc_at);
}

void ibw_renew_crcs(const ibw_layout *layout, uint8_t *bytes)
{
    if (ibw_suits_one_pass(layout)) {
        ibw_crc_registers registers = one_pass(layout, bytes);
        ibw_store32(bytes + layout->icrc_at, ~registers.of32, IBW_LITTLE);
        ibw_store16(bytes + layout->vcrc_at, vcrc_after(registers, bytes + layout->icrc_at), IBW_BIG);
        return;
    }
    ibw_store32(bytes + layout->icrc_at, ibw_icrc(layout, bytes, layout->icrc_at), IBW_BIG);
    if (layout->vcrc_at)
        ibw_store16(bytes + layout->vcrc_at, ibw_link_crc(bytes, layout->vcrc_at), IBW_BIG);
}

/* Sums 32 bits at a time, low byte first: folding to 16 and swapping afterwards gives the same result. */
IBW_INLINE uint64_t sum_of(const uint8_t *bytes, uint32_t len)
{
    uint64_t sum = 0;
    uint32_t at = 0;
    for (; at + 4 <= len; at += 4)
        sum += ibw_load32(bytes + at, IBW_LITTLE);
    for (unsigned shift = 0; at < len; at++, shift += 8)
        sum += (uint32_t)bytes[at] << shift;
    return sum;
}

IBW_INLINE uint16_t complement(uint64_t sum)
{
    /* Added to its own halves swapped, a number has their sum, carry included, in the upper half. */
    uint32_t half = (uint32_t)((sum + (sum << 32 | sum >> 32)) >> 32);
    return __builtin_bswap16((uint16_t)~((half + (half << 16 | half >> 16)) >> 16));
}

uint16_t ibw_ipv4_checksum(const ibw_layout *layout, const uint8_t *bytes, unsigned index)
{
    const uint8_t *header = bytes + layout->stack.at[index];
    uint32_t options = (uint32_t)(layout->stack.at[index + 1] - layout->stack.at[index]) - 20;
    uint64_t sum = sum_of(header, 8) + ibw_load16(header + 8, IBW_LITTLE) + sum_of(header + 12, 8);
    return complement(options ? sum + sum_of(header + 20, options) : sum);
}

uint16_t ibw_udp_checksum(const ibw_layout *layout, const uint8_t *bytes, unsigned index)
{
    const uint8_t *header = bytes + layout->stack.at[index], *ip = bytes + layout->stack.at[index - 1];
    uint32_t len = layout->end[index] - layout->stack.at[index];
    uint64_t addresses = layout->stack.kind[index - 1] == IBW_IPV4 ? sum_of(ip + 12, 8) : sum_of(ip + 8, 32);
    uint64_t rest = sum_of(header, len) - ((uint32_t)ibw_load16(header + 6, IBW_LITTLE) << 16); /* Less its own. */
    uint16_t checksum = complement(addresses + __builtin_bswap32(17 + len) + rest);
    return checksum ? checksum : 0xFFFF;
}

uint16_t ibw_gre_checksum(const ibw_layout *layout, const uint8_t *bytes, unsigned index)
{
    const uint8_t *header = bytes + layout->stack.at[index];
    return complement(sum_of(header, 4) + sum_of(header + 6, layout->end[index] - layout->stack.at[index] - 6));
}
