#include "wire/seal.h"

#include "wire/mad.h"
#include "wire/sums.h"
#include "wire/walk.h"

static bool may_have_options(unsigned kind)
{
    return kind == IBW_IPV4 || kind == IBW_IPV6 || kind == IBW_GRE || kind == IBW_ERSPAN3;
}

static bool is_consistent(const ibw_stack *stack)
{
    if (stack->count > IBW_MAX_HEADERS || stack->at[0])
        return false;
    for (unsigned i = 0; i < stack->count; i++) {
        if (stack->kind[i] >= IBW_KIND_COUNT)
            return false;
        int options = stack->at[i + 1] - stack->at[i] - ibw_headers[stack->kind[i]].size;
        if (options < 0 || (options && !may_have_options(stack->kind[i])))
            return false;
    }
    return true;
}

/* The first BTH is the packet's own. Returns the count if there is none. */
static unsigned adopt_stack(const ibw_stack *stack, ibw_layout *layout)
{
    layout->stack = *stack;
    layout->icrc_form = IBW_ICRC_NONE;
    memset(layout->innermost, 0, sizeof layout->innermost);
    unsigned bth = stack->count;
    for (unsigned i = 0; i < stack->count; i++) {
        layout->innermost[stack->kind[i]] = (uint8_t)(i + 1);
        if (stack->kind[i] == IBW_BTH && i < bth)
            bth = i;
    }
    if (bth < stack->count)
        ibw_choose_icrc_form(layout, bth, stack->at[bth]);
    return bth;
}

static bool is_native(const ibw_stack *stack)
{
    return stack->count && stack->kind[0] == IBW_LRH;
}

bool ibw_ending_of(const ibw_stack *stack, ibw_ending *ending)
{
    if (!is_consistent(stack))
        return false;
    ibw_layout layout;
    unsigned bth = adopt_stack(stack, &layout);
    ending->has_icrc = layout.icrc_form != IBW_ICRC_NONE;
    ending->has_vcrc = is_native(stack);
    ending->pad_from = bth < stack->count ? stack->at[bth] : ending->has_vcrc ? 0 : -1;
    return true;
}

bool ibw_lay_out(const ibw_stack *stack, const uint32_t *overhang, uint32_t payload_len, uint32_t pad_len,
                 size_t len, ibw_layout *layout)
{
    if (len > IBW_MAX_PACKET_BYTES || payload_len > len || pad_len > len || !is_consistent(stack))
        return false;
    unsigned bth = adopt_stack(stack, layout);
    layout->cap_len = (uint32_t)len;
    layout->payload_at = stack->at[ibw_count_outside_payload(stack)];
    layout->payload_len = payload_len;
    layout->pad_len = pad_len;
    uint32_t payload_end = layout->payload_at + payload_len, end = payload_end + pad_len;
    layout->icrc_at = layout->icrc_form ? end : 0;
    end += layout->icrc_form ? 4 : 0;
    layout->vcrc_at = is_native(stack) ? end : 0;
    layout->packet_end = end + (layout->vcrc_at ? 2 : 0);
    layout->wholeness = IBW_WHOLE;
    layout->is_rdma = bth < stack->count || is_native(stack);
    layout->fault_count = 0;
    if (layout->packet_end > len || payload_end < stack->at[stack->count])
        return false;
    for (unsigned i = 0; i < stack->count; i++) {
        if (overhang && overhang[i] > len - end)
            return false;
        /* A header that rides on the transport, as in IP over InfiniBand, ends with the payload. */
        layout->end[i] = i > bth ? payload_end : end + (overhang ? overhang[i] : 0);
    }
    return true;
}

int ibw_seal(const ibw_stack *stack, const uint8_t *pins, size_t pin_count, const uint32_t *overhang,
             uint32_t payload_len, uint32_t pad_len, uint8_t *bytes, size_t len)
{
    ibw_layout layout;
    if (pin_count != stack->count || !ibw_lay_out(stack, overhang, payload_len, pad_len, len, &layout))
        return IBW_BAD_ARGUMENT;
    int result = ibw_seal_structure(&layout, pins, bytes);
    ibw_seal_checksums(&layout, pins, NULL, bytes);
    return result;
}

int ibw_seal_partial(const uint8_t *original, uint32_t cap_len, uint32_t wire_len, int link, const uint8_t *pins,
                     size_t pin_count, uint8_t *edited)
{
    ibw_layout layout;
    ibw_walk(original, cap_len, wire_len, link, &layout);
    if (pin_count != layout.stack.count)
        return IBW_BAD_ARGUMENT;
    ibw_seal_checksums(&layout, pins, NULL, edited);
    return IBW_SEALED;
}

void ibw_audit(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_layout *layout,
               uint8_t *pins)
{
    ibw_walk(bytes, cap_len, wire_len, link, layout);
    memset(pins, IBW_PINS_INFERRED, layout->stack.count);
    if (layout->wholeness == IBW_WHOLE)
        ibw_audit_structure(layout, bytes, pins);
    ibw_audit_checksums(layout, bytes, pins);
}
