/* Every value that has a name: the header fields, and those that are computed from a frame. */
#ifndef IBW_VALUE_H
#define IBW_VALUE_H

#include "wire/seal.h"
#include "wire/view.h"

/* cffi begin */
/* Added to a header field's number, this asks for the outermost such header, not the innermost. */
#define IBW_OUTERMOST 0x8000

enum ibw_computed {
    IBW_FRAME_NUMBER = 0x4000,
    IBW_FRAME_TIME_NS,
    IBW_FRAME_LEN,
    IBW_FRAME_CAP_LEN,
    IBW_FRAME_INTERFACE,
    IBW_FRAME_RDMA,
    IBW_FRAME_PROBLEMS,
    IBW_PAYLOAD_LEN,
    IBW_ICRC_OK,
    IBW_ICRC_VALUE,
    IBW_VCRC_OK,
    IBW_VCRC_VALUE,
    IBW_LPCRC_OK,
    IBW_IP_SRC,
    IBW_IP_DST,
    IBW_IP_DSCP,
    IBW_IP_ECN,
    IBW_AETH_KIND,
    IBW_AETH_NAK_CODE,
    IBW_AETH_CREDITS,
    IBW_AETH_RNR_TIMER_US
};
/* cffi end */

/* Where a value is stored in the packet's bytes. */
typedef struct {
    const ibw_field *field;
    uint32_t at;     /* What the field's word is relative to. */
    unsigned index;  /* The header whose pins govern it. */
    ibw_u128 prefix; /* Added to what is stored: ip.src shows an IPv4 address as ::ffff:a.b.c.d. */
} ibw_place;

/* False if the packet lacks the value, or it is not one that is stored. */
bool ibw_locate(const ibw_layout *layout, unsigned id, ibw_place *place);

IBW_INLINE ibw_u128 ibw_place_read(const ibw_place *place, const uint8_t *bytes)
{
    return place->prefix | ibw_field_read(bytes + place->at, place->field);
}

/* An IPv6 address does not go into an IPv4 header, nor the other way round. */
bool ibw_place_accepts(const ibw_place *place, unsigned id, ibw_u128 value);

bool ibw_other_value(ibw_view *view, unsigned id, ibw_u128 *value);

/* False if the frame has no such value. */
IBW_INLINE bool ibw_value(ibw_view *view, unsigned id, ibw_u128 *value)
{
    if (id < IBW_FIELD_COUNT) {
        const uint8_t *header = ibw_header_of(view, ibw_fields[id].kind);
        if (header)
            *value = ibw_field_read(header, &ibw_fields[id]);
        return header;
    }
    if (id == IBW_ICRC_OK) {
        enum ibw_verdict verdict = ibw_verdict_of(view, IBW_ICRC);
        *value = verdict == IBW_GOOD;
        return verdict != IBW_NOT_CAPTURED;
    }
    ibw_u128 other = 0; /* A separate variable, so that the caller's can stay in registers. */
    bool present = ibw_other_value(view, id, &other);
    *value = other;
    return present;
}

#endif
