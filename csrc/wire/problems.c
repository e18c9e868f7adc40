#include "wire/problems.h"

_Static_assert(IBW_MAX_PROBLEMS >= IBW_MAX_FAULTS + 5, "room for three CRCs and two checksums");

static const struct {
    const char *kind, *wording;
} descriptions[] = {
    [IBW_FAULT_TRUNCATED_HEADER] = {"truncated-header", "%H at byte %A is truncated: it has %F of its %E bytes"},
    [IBW_FAULT_TRUNCATED_PACKET] = {"truncated-packet", "%N says %F bytes from the %H at byte %A, but there are only %E"},
    [IBW_FAULT_NO_ROOM_FOR_ICRC] = {"truncated-packet", "ICRC at byte %A is truncated: it has %F of its %E bytes"},
    [IBW_FAULT_WRONG_LENGTH] = {"wrong-length", "%N says %F bytes from the %H at byte %A, but the packet has %E"},
    [IBW_FAULT_TRAILING_BYTES] = {"wrong-length", "%N says %F bytes from the %H at byte %A, but the frame has %E"},
    [IBW_FAULT_BAD_IP_HEADER] = {"wrong-length", "%N at byte %A is %F, less than the header itself"},
    [IBW_FAULT_PAD_TOO_LONG] = {"pad-too-long", "%N of the %H at byte %A is %F, but only %E bytes precede the ICRC"},
    [IBW_FAULT_UNDEFINED_OPCODE] = {"undefined-opcode", "%N at byte %A is %f, which is not defined"},
    [IBW_FAULT_TOO_DEEP] = {"too-deep", "%H at byte %A is nested too deep: the limit is 31 headers in 65535 bytes"},
    [IBW_FAULT_BAD_ICRC] = {"bad-icrc", "bad ICRC at byte %A: it is %f and should be %e"},
    [IBW_FAULT_BAD_VCRC] = {"bad-vcrc", "bad VCRC at byte %A: it is %f and should be %e"},
    [IBW_FAULT_BAD_LPCRC] = {"bad-lpcrc", "bad LPCRC at byte %A: it is %f and should be %e"},
    [IBW_FAULT_BAD_IP_CHECKSUM] = {"bad-ip-checksum", "bad %N in the %H at byte %A: it is %f and should be %e"},
    [IBW_FAULT_BAD_UDP_CHECKSUM] = {"bad-udp-checksum", "bad %N in the %H at byte %A: it is %f and should be %e"},
};
_Static_assert(IBW_MAX_HEADERS == 31 && IBW_MAX_HEADER_BYTES == 65535, "the wording above states these limits");

void ibw_put_worded(ibw_text *text, const char *wording, const ibw_fault *fault)
{
    for (const char *c = wording; *c; c++) {
        if (*c != '%') {
            ibw_put_char(text, *c);
        } else if (*++c == 'H') {
            ibw_put(text, ibw_headers[fault->kind].title);
        } else if (*c == 'N') {
            ibw_put(text, ibw_headers[fault->kind].name);
            ibw_put_char(text, '.');
            ibw_put(text, ibw_fields[fault->field].name);
        } else if (*c == 'O') {
            ibw_put_styled(text, fault->expected, IBW_STYLE_OPCODE);
        } else {
            uint32_t number = *c == 'A' ? fault->at : *c == 'F' || *c == 'f' ? fault->found : fault->expected;
            ibw_put_styled(text, number, *c >= 'a' ? IBW_STYLE_HEX : IBW_STYLE_DECIMAL);
        }
    }
}

void ibw_put_fault(ibw_text *text, const ibw_fault *fault)
{
    ibw_put_worded(text, descriptions[fault->code].wording, fault);
}

IBW_INLINE size_t check_checksum(const ibw_view *view, unsigned index, enum ibw_field_id id, ibw_fault *fault)
{
    const ibw_layout *layout = &view->layout;
    uint32_t at = layout->stack.at[index], found = ibw_get(view->bytes + at, id);
    if (id == IBW_UDP_CHECKSUM && (!found || !ibw_crc_at(layout, IBW_ICRC)))
        return 0;
    uint32_t expected = (id == IBW_UDP_CHECKSUM ? ibw_udp_checksum : ibw_ipv4_checksum)(layout, view->bytes, index);
    if (ibw_checksums_agree(found, expected))
        return 0;
    uint8_t code = id == IBW_UDP_CHECKSUM ? IBW_FAULT_BAD_UDP_CHECKSUM : IBW_FAULT_BAD_IP_CHECKSUM;
    *fault = (ibw_fault){code, layout->stack.kind[index], (uint16_t)id, at, found, expected};
    return 1;
}

size_t ibw_find_faults(ibw_view *view, ibw_fault faults[IBW_MAX_PROBLEMS])
{
    static const uint8_t owners[] = {[IBW_ICRC] = IBW_BTH, [IBW_VCRC] = IBW_LRH, [IBW_LPCRC] = IBW_FLOW_CONTROL};
    const ibw_layout *layout = &view->layout;
    size_t count = 0;
    for (; count < layout->fault_count; count++)
        faults[count] = layout->faults[count];
    ibw_expect_both_crcs(view);
#pragma GCC unroll 3
    for (enum ibw_crc_kind crc = IBW_ICRC; crc <= IBW_LPCRC; crc++)
        if (IBW_UNLIKELY(ibw_verdict_of(view, crc) == IBW_BAD))
            faults[count++] = (ibw_fault){(uint8_t)(IBW_FAULT_BAD_ICRC + crc), owners[crc], 0, ibw_crc_at(layout, crc),
                                          ibw_crc_found(view, crc), view->expected[crc]};
    /* Only RoCE's own checksums: a host captures its other traffic before the NIC fills them in. */
    if (layout->icrc_form == IBW_ICRC_IPV4)
        count += check_checksum(view, layout->innermost[IBW_IPV4] - 1u, IBW_IPV4_CHECKSUM, faults + count);
    if (layout->icrc_form == IBW_ICRC_IPV4 || layout->icrc_form == IBW_ICRC_IPV6)
        count += check_checksum(view, layout->innermost[IBW_UDP] - 1u, IBW_UDP_CHECKSUM, faults + count);
    return count;
}

size_t ibw_list_problems(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, ibw_problem *problems,
                         size_t capacity)
{
    ibw_frame frame = ibw_loose_frame(bytes, cap_len, wire_len, link);
    ibw_view view;
    ibw_fault faults[IBW_MAX_PROBLEMS];
    ibw_open_view(&view, &frame);
    size_t count = ibw_find_faults(&view, faults);
    count = IBW_MIN(count, capacity);
    for (size_t i = 0; i < count; i++) {
        ibw_problem *problem = &problems[i];
        ibw_text text = {problem->message, 0, sizeof problem->message - 1, false};
        ibw_put_fault(&text, &faults[i]);
        problem->message[text.len] = '\0';
        problem->kind = descriptions[faults[i].code].kind;
        problem->header = ibw_headers[faults[i].kind].name;
        problem->offset = faults[i].at;
    }
    return count;
}
