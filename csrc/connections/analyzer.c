/* From a frame to its flow: damage and marks. */
#include <stdlib.h>

#include "connections/flow.h"
#include "wire/address.h"
#include "wire/congestion.h"

#define CM_CLASS 7
#define LATEST_NS (INT64_MAX / 2) /* So that the sum of two times does not overflow. */

static uint8_t operation_of(unsigned opcode)
{
    if (opcode <= IBW_OP_RC_SEND_ONLY_WITH_IMMEDIATE || opcode == IBW_OP_RC_SEND_LAST_WITH_INVALIDATE ||
        opcode == IBW_OP_RC_SEND_ONLY_WITH_INVALIDATE)
        return IBW_DO_SEND;
    if (opcode <= IBW_OP_RC_RDMA_WRITE_ONLY_WITH_IMMEDIATE)
        return IBW_DO_WRITE;
    if (opcode <= IBW_OP_RC_RDMA_READ_RESPONSE_ONLY)
        return IBW_DO_READ;
    return opcode >= IBW_OP_RC_ATOMIC_ACKNOWLEDGE && opcode <= IBW_OP_RC_FETCH_ADD ? IBW_DO_ATOMIC : IBW_DO_OTHER;
}

static ibw_role role_of(unsigned opcode)
{
    const ibw_opcode *traits = &ibw_opcodes[opcode];
    unsigned as_rc = ibw_as_rc(opcode);
    bool starts = traits->is_whole_message || as_rc == IBW_OP_RC_SEND_FIRST || as_rc == IBW_OP_RC_RDMA_WRITE_FIRST ||
                  as_rc == IBW_OP_RC_RDMA_READ_RESPONSE_FIRST;
    bool is_cnp = opcode == IBW_OP_CNP || opcode == IBW_OP_IB_CNP;
    return (ibw_role){
        .as_rc = (uint8_t)as_rc,
        .operation = operation_of(as_rc),
        .starts = starts,
        .ends = traits->ends_message,
        .has_address = starts && !traits->is_response && operation_of(as_rc) != IBW_DO_SEND && as_rc == (opcode & 0xDF),
        .is_cnp = is_cnp,
        .has_sequence = traits->name && !is_cnp,
    };
}

ibw_analysis *ibw_analysis_new(void)
{
    ibw_analyzer *analyzer = calloc(1, sizeof *analyzer);
    if (!analyzer)
        return NULL;
    analyzer->shared.first_ns = IBW_NO_TIME;
    for (unsigned opcode = 0; opcode < IBW_COUNT(analyzer->roles); opcode++)
        analyzer->roles[opcode] = role_of(opcode);
    return &analyzer->shared;
}

/* The eight bytes after the BTH, even where the header that they begin is cut short. 0 if they were not captured. */
static uint64_t opening_of(const ibw_view *view, const uint8_t *bth)
{
    size_t at = (size_t)(bth - view->bytes) + IBW_BTH_BYTES;
    return at + 8 <= view->frame->cap_len ? ibw_load64(view->bytes + at, IBW_BIG) : 0;
}

static ibw_sighting sighting_of(const ibw_view *view, const uint8_t *bth, const ibw_role *role, ibw_moment at)
{
    const uint8_t *reth = ibw_header_of(view, IBW_RETH), *aeth = ibw_header_of(view, IBW_AETH);
    bool has_address = role->has_address;
    uint64_t opening = has_address || view->layout.payload_len >= 8 ? opening_of(view, bth) : 0;
    return (ibw_sighting){
        .at = at,
        .traits = &ibw_opcodes[ibw_get(bth, IBW_BTH_OPCODE)],
        .value = has_address ? opening
                             : (uint64_t)(ibw_read_if_present(view, IBW_RETH_VA) |
                                          ibw_read_if_present(view, IBW_ATOMIC_ACK_ETH_ORIGINAL)),
        .psn = ibw_get(bth, IBW_BTH_PSN),
        .size = IBW_MIN(view->layout.payload_len, UINT16_MAX),
        .dma_len = reth ? ibw_get(reth, IBW_RETH_DMA_LEN) : 0,
        .msn = aeth ? ibw_get(aeth, IBW_AETH_MSN) : 0,
        .opening = opening ? (uint16_t)((opening ^ opening >> 32) * 0x9E3779B97F4A7C15u >> 48) | 1 : 0,
        .opcode = role->as_rc,
        .operation = role->operation,
        .syndrome = aeth ? ibw_get(aeth, IBW_AETH_SYNDROME) & 0x7F : 0,
        .ack_req = ibw_get(bth, IBW_BTH_ACK_REQ),
        .starts = role->starts,
        .ends = role->ends,
        .has_reth = reth,
        .has_aeth = aeth,
        .has_returned = view->layout.innermost[IBW_ATOMIC_ACK_ETH],
    };
}

static void enter(ibw_flow *flow, const ibw_view *view, const uint8_t *bth, ibw_moment at)
{
    ibw_flow_report *report = &flow->report;
    if (!report->packets++) {
        report->first_frame = at.frame;
        report->first_ns = at.ns;
        report->icrc_form = view->layout.icrc_form;
        flow->pkey = ibw_get(bth, IBW_BTH_PKEY) & 0x7FFF;
        flow->port = report->icrc_form >= IBW_ICRC_IPV4 ? (uint16_t)ibw_read_if_present(view, IBW_UDP_SPORT) : 0;
    }
    report->last_frame = at.frame;
    report->last_ns = at.ns;
    ibw_add_goodput(flow, at.ns, 0); /* So that the slices cover a stall at the end. */
}

static void on_transport(ibw_analyzer *analyzer, ibw_view *view, const uint8_t *bth, ibw_moment at)
{
    ibw_analysis *analysis = &analyzer->shared;
    unsigned opcode = ibw_get(bth, IBW_BTH_OPCODE), transport = opcode & 0xE0, dest_qp = ibw_get(bth, IBW_BTH_DEST_QP);
    ibw_expect_both_crcs(view);
    enum ibw_verdict icrc = ibw_verdict_of(view, IBW_ICRC);
    bool is_damaged = icrc == IBW_BAD || ibw_verdict_of(view, IBW_VCRC) == IBW_BAD;
    analysis->packets++;
    analysis->bad_icrc += icrc == IBW_BAD;
    analysis->packets_without_icrc += icrc == IBW_NOT_CAPTURED;
    if (dest_qp <= 1 && !is_damaged) {
        analysis->management_packets++;
        analysis->wants_caller = ibw_read_if_present(view, IBW_MAD_MGMT_CLASS) == CM_CLASS;
        return;
    }

    uint8_t source[16], destination[16];
    ibw_store128(source, ibw_source_of(view));
    ibw_store128(destination, ibw_destination_of(view));
    uint32_t src_qp = transport == IBW_TRANSPORT_UD ? (uint32_t)ibw_read_if_present(view, IBW_DETH_SRC_QP) : 0;
    ibw_flow *flow = ibw_find_flow(analyzer, source, destination, dest_qp, src_qp);
    if (!flow)
        return;
    const ibw_role *role = &analyzer->roles[opcode];
    ibw_sighting packet = sighting_of(view, bth, role, at);
    bool has_sequence = role->has_sequence;
    if (ibw_take_copy(analyzer, flow, view, &packet, has_sequence))
        return;
    if (has_sequence && !is_damaged && flow->report.transport != transport && flow->report.transport != IBW_NO_TRANSPORT)
        ibw_renew(analyzer, flow);
    if (has_sequence && flow->report.transport == IBW_NO_TRANSPORT)
        flow->report.transport = (uint8_t)transport;

    /* Where every ICRC is wrong, the sender or the capture is at fault, and the headers can be believed. */
    packet.is_damaged = is_damaged && (flow->has_good_packet || flow->report.packets < 2);
    flow->has_good_packet |= !is_damaged;
    if (has_sequence && flow->report.transport == transport) {
        if (transport == IBW_TRANSPORT_UD)
            ibw_on_datagram(flow, &packet);
        else if (packet.traits->is_response)
            ibw_on_response(analyzer, flow, &packet);
        else
            ibw_on_request(analyzer, flow, &packet);
    }
    /* Only now, since the packet may have turned out to be another connection's first. */
    enter(flow, view, bth, at);
    flow->report.cnps += role->is_cnp;
    if (ibw_is_marked(view, bth))
        IBW_REPORT(analyzer, flow, IBW_MARKED, packet.psn, at.ns, 0, at.frame);
    if (is_damaged)
        IBW_REPORT(analyzer, flow, icrc == IBW_BAD ? IBW_DAMAGED : IBW_DAMAGED_ON_LINK, packet.psn, at.ns, 0, at.frame);
}

void ibw_analyze_view(ibw_analysis *analysis, ibw_view *view)
{
    ibw_analyzer *analyzer = (ibw_analyzer *)analysis;
    int64_t ns = view->frame->time_ns;
    ibw_moment at = {view->frame->number, ns < 0 ? 0 : IBW_MIN(ns, LATEST_NS)};
    const uint8_t *bth = ibw_header_of(view, IBW_BTH);
    analysis->wants_caller = false;
    if (analysis->first_ns < 0 || at.ns < analysis->first_ns)
        analysis->first_ns = at.ns;
    if (at.ns > analysis->last_ns)
        analysis->last_ns = at.ns;
    if (bth && view->layout.icrc_form)
        on_transport(analyzer, view, bth, at);
    else if (view->layout.innermost[IBW_PFC])
        ibw_on_pause_frame(analyzer, view, at);
    if (view->layout.innermost[IBW_LRH] || view->layout.innermost[IBW_FLOW_CONTROL])
        ibw_on_link_packet(analyzer, view, at);
}

size_t ibw_analyze_frames(ibw_analysis *analysis, const ibw_frame *frames, size_t count, const ibw_filter *filter)
{
    size_t done = 0;
    for (analysis->wants_caller = false; done < count && !analysis->wants_caller; done++) {
        ibw_view view;
        ibw_open_view(&view, &frames[done]);
        if (view.layout.is_rdma && ibw_matches(filter, &view))
            ibw_analyze_view(analysis, &view);
    }
    return done;
}

void ibw_finish_analysis(ibw_analysis *analysis)
{
    ibw_analyzer *analyzer = (ibw_analyzer *)analysis;
    for (uint32_t i = 0; i < analysis->flow_count; i++)
        ibw_conclude(analyzer, analyzer->flows[i]);
    ibw_conclude_pauses(analyzer);
}
