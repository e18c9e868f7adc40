/* The CRCs and checksums of a packet, from the inside out, since each may cover the ones within.
   One pass finds them; it either writes them or compares them. */
#include "wire/seal.h"
#include "wire/sums.h"

typedef struct {
    const ibw_layout *layout;
    const uint8_t *bytes;
    uint8_t *writable; /* The same bytes when sealing; NULL when auditing. */
    const uint8_t *pins, *keep_wrong;
    uint8_t *wrong;
} pass;

typedef struct {
    unsigned index;
    uint8_t pin;
    uint32_t at, size;
    bool ones_complement;
} slot;

IBW_INLINE bool is_wanted(const pass *p, slot s)
{
    return !p->writable || !(p->pins[s.index] & s.pin) || (p->keep_wrong && p->keep_wrong[s.index] & s.pin);
}

IBW_INLINE void apply(const pass *p, slot s, uint32_t value)
{
    if (!p->writable || p->pins[s.index] & s.pin) {
        uint32_t found = (uint32_t)ibw_load_word(p->bytes + s.at, (uint8_t)s.size);
        bool right = s.ones_complement ? ibw_checksums_agree(found, value) : found == value;
        if (!p->writable)
            p->wrong[s.index] |= right ? 0 : s.pin;
        else if (right)
            p->writable[s.at + s.size - 1] ^= value == 1 ? 2 : 1; /* Not to zero: that turns UDP's off. */
    } else if (s.size == 4) {
        ibw_store32(p->writable + s.at, value, IBW_BIG);
    } else if (!s.ones_complement || !ibw_checksums_agree(ibw_load16(p->bytes + s.at, IBW_BIG), value)) {
        ibw_store16(p->writable + s.at, (uint16_t)value, IBW_BIG);
    }
}

IBW_INLINE slot field_slot(const pass *p, unsigned index, enum ibw_field_id id, bool ones_complement)
{
    const ibw_field *field = &ibw_fields[id];
    return (slot){index, field->pin, p->layout->stack.at[index] + (uint32_t)field->word_at, 2, ones_complement};
}

IBW_INLINE bool is_ip(unsigned kind)
{
    return kind == IBW_IPV4 || kind == IBW_IPV6;
}

/* No capture format reliably says whether frames have an FCS, so one is known by being right. */
IBW_INLINE void visit_fcs(const pass *p, unsigned index)
{
    const ibw_layout *layout = p->layout;
    uint32_t at = layout->stack.at[index], end = layout->end[index];
    bool stays_wrong = p->writable && !(p->pins[index] & IBW_HAS_FCS);
    if (end < layout->packet_end + 4 || end > layout->cap_len || (stays_wrong && !p->keep_wrong))
        return;
    uint32_t fcs = ibw_crc32(p->bytes + at, end - 4 - at);
    if (stays_wrong)
        p->writable[end - 1] ^= ibw_load32(p->bytes + end - 4, IBW_LITTLE) == fcs;
    else if (p->writable)
        ibw_store32(p->writable + end - 4, fcs, IBW_LITTLE);
    else if (ibw_load32(p->bytes + end - 4, IBW_LITTLE) == fcs)
        p->wrong[index] |= IBW_HAS_FCS;
}

IBW_INLINE void visit(const pass *p, unsigned index)
{
    const ibw_layout *layout = p->layout;
    const uint8_t *header = p->bytes + layout->stack.at[index];
    unsigned kind = layout->stack.kind[index];
    bool all_captured = layout->end[index] <= layout->cap_len;
    slot s;
    if (kind == IBW_BTH) {
        s = (slot){index, IBW_PIN_TRAILING_CRC, layout->icrc_at, 4, false};
        if (ibw_is_captured(layout, s.at, 4) && layout->stack.at[index] == layout->bth_at && is_wanted(p, s))
            apply(p, s, ibw_icrc(layout, p->bytes, s.at));
    } else if (kind == IBW_IPV4) {
        if (is_wanted(p, s = field_slot(p, index, IBW_IPV4_CHECKSUM, true)))
            apply(p, s, ibw_ipv4_checksum(layout, p->bytes, index));
    } else if (kind == IBW_UDP) {
        s = field_slot(p, index, IBW_UDP_CHECKSUM, true);
        if (ibw_get(header, IBW_UDP_CHECKSUM) && all_captured && index && is_ip(layout->stack.kind[index - 1]) &&
            is_wanted(p, s))
            apply(p, s, ibw_udp_checksum(layout, p->bytes, index));
    } else if (kind == IBW_ETH) {
        visit_fcs(p, index);
    } else if (kind == IBW_LRH) {
        s = (slot){index, IBW_PIN_TRAILING_CRC, layout->vcrc_at, 2, false};
        if (!index && ibw_is_captured(layout, s.at, 2) && is_wanted(p, s))
            apply(p, s, ibw_link_crc(p->bytes, s.at));
    } else if (kind == IBW_FLOW_CONTROL) {
        if (is_wanted(p, s = field_slot(p, index, IBW_FLOW_CONTROL_LPCRC, false)))
            apply(p, s, ibw_link_crc(header, 4));
    } else if (kind == IBW_GRE) {
        s = (slot){index, IBW_PIN_TRAILING_CRC, layout->stack.at[index] + 4u, 2, true};
        if (ibw_get(header, IBW_GRE_HAS_CHECKSUM) && s.at + 4 <= layout->stack.at[index + 1] && all_captured &&
            is_wanted(p, s))
            apply(p, s, ibw_gre_checksum(layout, p->bytes, index));
    }
}

__attribute__((nonnull(4))) void ibw_seal_checksums(const ibw_layout *layout, const uint8_t *pins,
                                                    const uint8_t *keep_wrong, uint8_t *bytes)
{
    const pass p = {layout, bytes, bytes, pins, keep_wrong, NULL};
    for (unsigned index = layout->stack.count; index--;)
        visit(&p, index);
}

void ibw_audit_checksums(const ibw_layout *layout, const uint8_t *bytes, uint8_t *pins)
{
    const pass p = {layout, bytes, NULL, NULL, NULL, pins};
    for (unsigned index = layout->stack.count; index--;)
        visit(&p, index);
}
