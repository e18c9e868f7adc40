#include "wire/summary.h"

#include "wire/line.h"
#include "wire/problems.h"

/* Shows the innermost pair of addresses, and returns the kind of header that had them. */
static unsigned put_endpoints(const ibw_line *l)
{
    static const struct {
        const char *prefix;
        enum ibw_field_id from, to;
    } addresses[IBW_KIND_COUNT] = {
        [IBW_ETH] = {"", IBW_ETH_SRC, IBW_ETH_DST},    [IBW_IPV4] = {"", IBW_IPV4_SRC, IBW_IPV4_DST},
        [IBW_IPV6] = {"", IBW_IPV6_SRC, IBW_IPV6_DST}, [IBW_GRH] = {"", IBW_GRH_SGID, IBW_GRH_DGID},
        [IBW_LRH] = {"lid ", IBW_LRH_SLID, IBW_LRH_DLID},
    };
    const ibw_stack *stack = &l->view->layout.stack;
    for (unsigned index = stack->count; index--;) {
        unsigned kind = stack->kind[index];
        if (!addresses[kind].prefix)
            continue;
        ibw_put(l->text, addresses[kind].prefix);
        ibw_put_value(l, l->view->bytes + stack->at[index], addresses[kind].from);
        ibw_put(l->text, " > ");
        ibw_put(l->text, addresses[kind].prefix);
        ibw_put_value(l, l->view->bytes + stack->at[index], addresses[kind].to);
        ibw_put(l->text, "  ");
        return kind;
    }
    return IBW_KIND_COUNT;
}

static void put_syndrome(const ibw_line *l, const uint8_t *aeth)
{
    unsigned kind = ibw_syndrome_kind(aeth), code = ibw_syndrome_code(aeth);
    if (kind == IBW_SYNDROME_ACK) {
        ibw_put(l->text, " ACK");
        if (code < IBW_COUNT(ibw_credits))
            ibw_put_number(l, " credits=", ibw_credits[code], "");
        return;
    }
    ibw_paint(l, IBW_COLOUR_WARNING);
    if (kind == IBW_SYNDROME_RNR_NAK) {
        ibw_put_number(l, " RNR NAK (receiver not ready, wait ", ibw_rnr_timers_us[code] / 1000, ".");
        ibw_put_padded(l->text, ibw_rnr_timers_us[code] % 1000 / 10, 2, '0');
        ibw_put(l->text, " ms)");
    } else if (kind == IBW_SYNDROME_NAK && ibw_nak_reasons[code]) {
        ibw_put(l->text, " NAK (");
        ibw_put(l->text, ibw_nak_reasons[code]);
        ibw_put_char(l->text, ')');
    } else if (kind == IBW_SYNDROME_NAK) {
        ibw_put_number(l, " NAK (reserved code ", code, ")");
    } else {
        ibw_put(l->text, " reserved");
        ibw_put_field(l, NULL, aeth, IBW_AETH_SYNDROME);
    }
    ibw_paint(l, IBW_COLOUR_PLAIN);
}

static void put_extension(const ibw_line *l, unsigned kind, const uint8_t *header)
{
    if (kind == IBW_AETH) {
        put_syndrome(l, header);
        ibw_put_field(l, NULL, header, IBW_AETH_MSN);
    } else if (kind == IBW_IMMDT) {
        ibw_put_field(l, "imm", header, IBW_IMMDT_VALUE);
    } else if (kind == IBW_IETH) {
        ibw_put_field(l, "invalidate", header, IBW_IETH_RKEY);
    } else {
        for (unsigned i = 0; i < ibw_headers[kind].field_count; i++)
            if (strcmp(ibw_fields[ibw_headers[kind].first_field + i].name, "reserved"))
                ibw_put_field(l, NULL, header, ibw_headers[kind].first_field + i);
    }
}

static bool has_usual_mad_deth(const ibw_line *l)
{
    const uint8_t *deth = ibw_header_of(l->view, IBW_DETH);
    uint32_t qp = ibw_get(ibw_header_of(l->view, IBW_BTH), IBW_BTH_DEST_QP);
    return l->view->layout.innermost[IBW_MAD] && ibw_get(deth, IBW_DETH_SRC_QP) == qp &&
           ibw_get(deth, IBW_DETH_QKEY) == (qp ? IBW_GENERAL_SERVICES_QKEY : 0);
}

static void put_transport(const ibw_line *l, const uint8_t *bth)
{
    const ibw_layout *layout = &l->view->layout;
    unsigned value = ibw_get(bth, IBW_BTH_OPCODE);
    const ibw_opcode *opcode = &ibw_opcodes[value];
    ibw_paint(l, value == IBW_OP_CNP || value == IBW_OP_IB_CNP ? IBW_COLOUR_WARNING : IBW_COLOUR_OPERATION);
    if (!opcode->name)
        ibw_put(l->text, value >= IBW_FIRST_VENDOR_OPCODE ? "vendor opcode " : "opcode ");
    ibw_put_value(l, bth, IBW_BTH_OPCODE);
    ibw_paint(l, IBW_COLOUR_PLAIN);
    ibw_put_field(l, "qp", bth, IBW_BTH_DEST_QP);
    ibw_put_field(l, NULL, bth, IBW_BTH_PSN);
    unsigned outer_count = ibw_count_outside_payload(&layout->stack);
    for (unsigned index = layout->innermost[IBW_BTH]; index < outer_count && !has_usual_mad_deth(l); index++)
        put_extension(l, layout->stack.kind[index], l->view->bytes + layout->stack.at[index]);
    if (opcode->has_payload || layout->payload_len)
        ibw_put_number(l, " len=", layout->payload_len, "");
    if (ibw_get(bth, IBW_BTH_PKEY) != 0xFFFF)
        ibw_put_field(l, NULL, bth, IBW_BTH_PKEY);
    if (ibw_get(bth, IBW_BTH_ACK_REQ))
        ibw_put(l->text, " ack_req");
    if (ibw_get(bth, IBW_BTH_SOLICITED))
        ibw_put(l->text, " solicited");
    if (ibw_get(bth, IBW_BTH_FECN))
        ibw_put_painted(l, IBW_COLOUR_WARNING, " FECN");
    if (ibw_get(bth, IBW_BTH_BECN))
        ibw_put_painted(l, IBW_COLOUR_WARNING, " BECN");
    ibw_put_mad(l, outer_count);
    ibw_put_cargo(l);
}

static void put_pause(const ibw_line *l, const uint8_t *pfc)
{
    ibw_put_painted(l, IBW_COLOUR_WARNING, "PFC");
    for (unsigned priority = 0; priority < 8; priority++) {
        if (!(ibw_get(pfc, IBW_PFC_ENABLE) >> priority & 1))
            continue;
        uint32_t quanta = ibw_get(pfc, IBW_PFC_TIME0 + priority);
        ibw_put_number(l, quanta ? " pause priority=" : " resume priority=", priority, "");
        if (quanta)
            ibw_put_number(l, " quanta=", quanta, "");
    }
}

static void put_flow_control(const ibw_line *l, const uint8_t *header)
{
    ibw_put_painted(l, IBW_COLOUR_OPERATION, "flow control");
    if (ibw_get(header, IBW_FLOW_CONTROL_OP) == 1)
        ibw_put(l->text, " init");
    else
        ibw_put_field_if_set(l, NULL, IBW_FLOW_CONTROL, IBW_FLOW_CONTROL_OP);
    ibw_put_field(l, NULL, header, IBW_FLOW_CONTROL_VL);
    ibw_put_field(l, NULL, header, IBW_FLOW_CONTROL_FCTBS);
    ibw_put_field(l, NULL, header, IBW_FLOW_CONTROL_FCCL);
}

/* Raw packets and other traffic: the last header that we know, and what it says comes next. */
static void put_other(const ibw_line *l)
{
    static const struct {
        enum ibw_field_id field;
        uint16_t number;
        const char *name;
    } familiar[] = {
        {IBW_IPV4_PROTOCOL, 6, "TCP"}, {IBW_IPV6_NEXT_HEADER, 6, "TCP"},  {IBW_IPV4_PROTOCOL, 1, "ICMP"},
        {IBW_ETH_TYPE, 0x0806, "ARP"}, {IBW_IPV6_NEXT_HEADER, 58, "ICMPv6"}, {IBW_ETH_TYPE, 0x88CC, "LLDP"},
    };
    static const enum ibw_field_id details[] = {
        IBW_SLL_TYPE,      IBW_SLL2_TYPE,        IBW_ETH_TYPE,  IBW_VLAN_TYPE, IBW_RWH_TYPE, IBW_GRE_TYPE,
        IBW_IPV4_PROTOCOL, IBW_IPV6_NEXT_HEADER, IBW_UDP_SPORT, IBW_UDP_DPORT,
    };
    const ibw_layout *layout = &l->view->layout;
    if (!layout->stack.count) {
        if (l->view->frame->link == IBW_LINK_UNKNOWN)
            ibw_put_number(l, "link type ", l->view->frame->link_type & 0xFFFF, " ");
        ibw_put_number(l, "len=", layout->payload_len, "");
        return;
    }
    unsigned kind = layout->stack.kind[layout->stack.count - 1];
    const uint8_t *header = ibw_header_of(l->view, kind);
    const char *name = NULL;
    for (size_t i = 0; i < IBW_COUNT(familiar); i++)
        if (ibw_fields[familiar[i].field].kind == kind && ibw_get(header, familiar[i].field) == familiar[i].number)
            name = familiar[i].name;
    if (layout->innermost[IBW_LRH] && (kind == IBW_RWH || kind == IBW_IPV6))
        ibw_put(l->text, "raw ");
    ibw_put(l->text, name ? name : ibw_headers[kind].title);
    for (size_t i = 0; i < IBW_COUNT(details) && !name; i++)
        if (ibw_fields[details[i]].kind == kind)
            ibw_put_field(l, NULL, header, details[i]);
    ibw_put_number(l, " len=", layout->payload_len, "");
}

static void put_path(const ibw_line *l, unsigned network)
{
    const uint8_t *header = network < IBW_KIND_COUNT ? ibw_header_of(l->view, network) : NULL;
    const uint8_t *innermost = l->view->layout.innermost;
    if ((network == IBW_IPV4 && ibw_get(header, IBW_IPV4_ECN) == 3) ||
        (network == IBW_IPV6 && ibw_get(header, IBW_IPV6_ECN) == 3) ||
        (network == IBW_GRH && !innermost[IBW_LRH] && (ibw_get(header, IBW_GRH_TCLASS) & 3) == 3))
        ibw_put_painted(l, IBW_COLOUR_WARNING, " ECN-CE");
    ibw_put_field_if_set(l, NULL, IBW_LRH, IBW_LRH_VL);
    ibw_put_field_if_set(l, NULL, IBW_LRH, IBW_LRH_SL);
    ibw_put_field_if_set(l, "vlan", IBW_VLAN, IBW_VLAN_ID);
    ibw_put_field_if_set(l, NULL, IBW_VLAN, IBW_VLAN_PCP);
    ibw_put_field_if_set(l, NULL, IBW_VXLAN, IBW_VXLAN_VNI);
    if (innermost[IBW_GRE])
        ibw_put(l->text, innermost[IBW_ERSPAN2] || innermost[IBW_ERSPAN3] ? " via ERSPAN" : " via GRE");
}

static void put_verdicts(const ibw_line *l)
{
    static const char *const good[] = {" icrc=ok", " vcrc=ok", " lpcrc=ok"};
    static const char *const bad[] = {" BAD ICRC", " BAD VCRC", " BAD LPCRC"};
    static const char *const absent[] = {" icrc=not-captured", " vcrc=not-captured", " lpcrc=not-captured"};
    const ibw_layout *layout = &l->view->layout;
    const ibw_frame *frame = l->view->frame;
    bool due[] = {layout->icrc_form, frame->link == IBW_LINK_INFINIBAND, frame->link == IBW_LINK_FLOW_CONTROL};
    for (enum ibw_crc_kind crc = IBW_ICRC; crc <= IBW_LPCRC; crc++) {
        if (!due[crc])
            continue;
        enum ibw_verdict verdict = ibw_verdict_of(l->view, crc);
        ibw_put_painted(l, verdict == IBW_BAD ? IBW_COLOUR_ALARM : IBW_COLOUR_FAINT,
                    (verdict == IBW_GOOD  ? good
                     : verdict == IBW_BAD ? bad
                                          : absent)[crc]);
    }
    if (layout->wholeness == IBW_CUT)
        ibw_put_number(l, " (cut at ", frame->cap_len, " bytes)");

    ibw_fault faults[IBW_MAX_PROBLEMS];
    size_t count = ibw_find_faults(l->view, faults);
    for (size_t i = 0; i < count; i++) {
        if (faults[i].code >= IBW_FAULT_BAD_ICRC && faults[i].code <= IBW_FAULT_BAD_LPCRC)
            continue;
        ibw_paint(l, IBW_COLOUR_ALARM);
        ibw_put(l->text, " [");
        ibw_put_fault(l->text, &faults[i]);
        ibw_put_char(l->text, ']');
        ibw_paint(l, IBW_COLOUR_PLAIN);
    }
}

void ibw_put_summary(ibw_text *text, ibw_view *view, bool colour)
{
    const ibw_line l = {text, view, colour};
    const uint8_t *header;
    unsigned network = put_endpoints(&l);
    if ((header = ibw_header_of(view, IBW_BTH)))
        put_transport(&l, header);
    else if ((header = ibw_header_of(view, IBW_PFC)))
        put_pause(&l, header);
    else if ((header = ibw_header_of(view, IBW_FLOW_CONTROL)))
        put_flow_control(&l, header);
    else
        put_other(&l);
    put_path(&l, network);
    put_verdicts(&l);
}

size_t ibw_summarize(const uint8_t *bytes, uint32_t cap_len, uint32_t wire_len, int link, char *chars,
                     size_t capacity)
{
    ibw_frame frame = ibw_loose_frame(bytes, cap_len, wire_len, link);
    ibw_text text = {chars, 0, capacity, false};
    ibw_view view;
    ibw_open_view(&view, &frame);
    ibw_put_summary(&text, &view, false);
    return text.len;
}
