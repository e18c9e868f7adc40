#include "wire/mad.h"

bool ibw_match_holds(const ibw_match *match, const uint8_t *bytes, const ibw_layout *layout)
{
    const ibw_field *field = &ibw_fields[match->field];
    unsigned place = layout->innermost[field->kind];
    return place && !((ibw_field_read(bytes + layout->stack.at[place - 1], field) ^ match->value) & match->mask);
}

const ibw_succession *ibw_succession_from(unsigned kind, const uint8_t *bytes, const ibw_layout *layout)
{
    for (const ibw_succession *row = ibw_successions; row < ibw_successions + IBW_COUNT(ibw_successions); row++) {
        bool fits = row->before == kind;
        for (unsigned i = 0; fits && i < row->match_count; i++)
            fits = ibw_match_holds(&row->matches[i], bytes, layout);
        if (fits)
            return row;
    }
    return NULL;
}

/* A header that does not fit is no fault: it stays plain payload. */
static void take_headers(const uint8_t *bytes, ibw_layout *layout, uint32_t bound, uint32_t end)
{
    ibw_stack *stack = &layout->stack;
    for (unsigned kind = IBW_MAD; stack->count < IBW_MAX_HEADERS;) {
        uint32_t next_at = stack->at[stack->count] + (uint32_t)ibw_headers[kind].size;
        if (next_at > bound)
            return;
        stack->kind[stack->count] = (uint8_t)kind;
        layout->end[stack->count] = end;
        layout->innermost[kind] = ++stack->count;
        stack->at[stack->count] = (uint16_t)next_at;
        const ibw_succession *row = ibw_succession_from(kind, bytes, layout);
        if (!row)
            return;
        kind = row->after;
    }
}

void ibw_walk_mad(const uint8_t *bytes, ibw_layout *layout)
{
    const ibw_stack *stack = &layout->stack;
    unsigned count = stack->count;
    if (count < 2 || stack->kind[count - 2] != IBW_BTH || stack->kind[count - 1] != IBW_DETH ||
        !ibw_is_to_management_qp(bytes + stack->at[count - 2]) || layout->payload_len < IBW_MAD_SIZE)
        return;
    uint32_t end = layout->end[count - 1], visible = IBW_MIN(IBW_MIN(end, layout->cap_len), IBW_MAX_HEADER_BYTES);
    take_headers(bytes, layout, IBW_MIN(visible, layout->payload_at + IBW_MAD_SIZE), end);
}

unsigned ibw_hops_in(const uint8_t *paths)
{
    unsigned hops = IBW_SMP_PATHS_INITIAL63 - IBW_SMP_PATHS_INITIAL0;
    while (hops && !paths[hops])
        hops--;
    return hops;
}

uint8_t ibw_walk_bare_mad(const uint8_t *bytes, size_t len, ibw_stack *stack)
{
    ibw_layout layout = {0};
    if (len >= IBW_MAD_SIZE)
        take_headers(bytes, &layout, IBW_MAD_SIZE, IBW_MAD_SIZE);
    *stack = layout.stack;
    unsigned paths = layout.innermost[IBW_SMP_PATHS], hops = paths ? ibw_hops_in(bytes + stack->at[paths - 1]) : 0;
    return stack->count && ibw_get(bytes, IBW_MAD_HOP_COUNT) != hops ? ibw_fields[IBW_MAD_HOP_COUNT].pin : 0;
}
