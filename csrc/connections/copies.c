/* Telling a copy, made by a mirror or the network, from a sender's repeat. */
#include <stdlib.h>

#include "connections/flow.h"

#define MIRROR_SLOTS 32768
#define MIRROR_PROBES 4
#define LATEST_COPY_NS (100 * IBW_MS)

/* A mirror's copy may be far behind, so all flows share one table of the packets that still await theirs. */
__attribute__((noinline)) static bool is_from_mirror(ibw_analyzer *analyzer, ibw_flow *flow, uint64_t signature, ibw_moment at)
{
    const ibw_analysis *analysis = &analyzer->shared;
    if (!analyzer->uncopied && !(analyzer->uncopied = calloc(MIRROR_SLOTS + MIRROR_PROBES, sizeof *analyzer->uncopied))) {
        analyzer->shared.is_out_of_memory = true;
        return false;
    }
    uint64_t key = (signature ^ signature >> 29 ^ (uint64_t)flow->key_hash << 32) * 0x9E3779B97F4A7C15u;
    ibw_uncopied *slots = &analyzer->uncopied[(key >> 40) % MIRROR_SLOTS], *oldest = slots;
    for (ibw_uncopied *slot = slots; slot < slots + MIRROR_PROBES; slot++) {
        uint64_t frame = slot->at.frame;
        if (frame && slot->key == key && llabs(at.ns - slot->at.ns) < analysis->copy_window_ns &&
            (!analysis->copy_reach || flow->recent_count - slot->recent_count <= analysis->copy_reach)) {
            slot->at.frame = 0;
            return true;
        }
        oldest = frame < oldest->at.frame ? slot : oldest;
    }
    *oldest = (ibw_uncopied){key, at, flow->recent_count};
    return false;
}

/* Whether the peer has given the sender a reason to send it again, since that frame. */
static bool was_asked_for(const ibw_flow *flow, const ibw_sighting *packet, uint64_t frame)
{
    const ibw_requests *requests = &flow->requests;
    if (packet->traits->is_response) {
        const ibw_past_read *read = flow->partner ? ibw_recall_read(flow->partner, packet->psn) : NULL;
        return flow->partner && (flow->partner->requests.repeat_frame > frame || (read && read->was_repeated));
    }
    if (!flow->partner) /* A NAK for the hole would not be known. */
        return ibw_find_hole(&requests->holes, ibw_psn_after(packet->psn, IBW_PSN_MASK));
    const ibw_responses *answers = &flow->partner->responses;
    if (packet->operation == IBW_DO_READ && answers->latest_data.frame > frame &&
        ibw_psn_gap(answers->data_high, packet->psn) > 1)
        return true;
    return requests->nak_frame > frame ||
           (requests->loss.is_open && requests->loss.nak.frame && requests->loss.psn == packet->psn);
}

__attribute__((noinline)) static uint64_t duplicated_from(const ibw_flow *flow, const ibw_sighting *packet,
                                                          uint64_t signature)
{
    /* A sender that numbers its IP packets never repeats one exactly. */
    uint32_t reach = IBW_MIN(flow->recent_count, flow->do_ids_vary ? IBW_RECENT : 1u);
    for (uint32_t back = 1; back <= reach; back++) {
        __auto_type recent = &flow->recent[(flow->recent_count - back) % IBW_RECENT];
        if (recent->signature != signature)
            continue;
        int64_t gap_ns = packet->at.ns - recent->at.ns;
        bool no_timer_did_it = gap_ns < IBW_SHORTEST_TIMEOUT_NS || (!packet->ends && !packet->ack_req && gap_ns < IBW_MS);
        if (llabs(gap_ns) < LATEST_COPY_NS &&
            (flow->do_ids_vary || (no_timer_did_it && !was_asked_for(flow, packet, recent->at.frame))))
            return recent->at.frame;
    }
    return 0;
}

__attribute__((noinline)) static void count_duplicate(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *packet, uint64_t original)
{
    flow->report.copies++;
    flow->report.copied_requests += !packet->traits->is_response && flow->report.transport != IBW_TRANSPORT_UD;
    flow->report.copied_naks += packet->syndrome >> 5 & 1;
    /* Each duplicate request draws the same answer, so two ACKs alike say nothing about the network. */
    bool is_whole_answer = packet->traits->is_response && packet->starts && packet->ends && !flow->do_ids_vary;
    if (packet->opcode != IBW_OP_RC_ACKNOWLEDGE)
        IBW_REPORT(analyzer, flow, is_whole_answer ? IBW_ANSWERED_TWICE : IBW_COPIED, packet->psn, packet->at.ns, 0,
                   original, packet->at.frame);
}

bool ibw_take_copy(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_view *view, const ibw_sighting *packet,
                   bool has_sequence)
{
    uint16_t id = view->layout.icrc_form == IBW_ICRC_IPV4
                      ? (uint16_t)ibw_get(view->bytes + view->layout.icrc_from, IBW_IPV4_ID)
                      : 0;
    uint32_t content = ibw_crc_at(&view->layout, IBW_ICRC) ? (uint32_t)ibw_crc_found(view, IBW_ICRC)
                                                           : (packet->size << 16 | id) ^ packet->opening;
    uint64_t signature = (uint64_t)content << 32 | (uint32_t)packet->opcode << 24 | packet->psn;
    if (analyzer->shared.copy_window_ns && is_from_mirror(analyzer, flow, signature, packet->at)) {
        flow->report.mirror_copies++;
        flow->report.mirrored_cnps += !has_sequence && packet->traits->name;
        flow->report.mirrored_naks += packet->syndrome >> 5 & 1;
        return true;
    }
    if (!has_sequence)
        return false;
    bool is_new_request = !packet->traits->is_response && flow->requests.has_begun && packet->psn == flow->requests.high;
    uint64_t original = is_new_request ? 0 : duplicated_from(flow, packet, signature);
    if (original) {
        count_duplicate(analyzer, flow, packet, original);
        return true;
    }
    flow->do_ids_vary = id && (!flow->recent_count || id != flow->last_id) && (flow->recent_count || flow->do_ids_vary);
    flow->last_id = id;
    flow->recent[flow->recent_count % IBW_RECENT].signature = signature;
    flow->recent[flow->recent_count % IBW_RECENT].at = packet->at;
    flow->recent_count = flow->recent_count == UINT32_MAX ? IBW_RECENT : flow->recent_count + 1;
    return false;
}
