/* The table of flows, their beginnings and ends, and their reports. */
#include <stdlib.h>

#include "connections/flow.h"

#define FIRST_SLICE_NS 128
#define BUCKETS_PER_FLOW 16 /* A second flow in a bucket costs a mispredicted branch, and a flow is far larger than these. */

IBW_INLINE uint32_t hash_of(const uint8_t source[16], const uint8_t destination[16], uint32_t dest_qp, uint32_t src_qp)
{
    /* The products do not wait for each other: every packet waits for this hash. */
    uint64_t sum = ((uint64_t)src_qp << 24 | dest_qp) * 0xD6E8FEB86659FD93u +
                   ibw_load64(source, IBW_BIG) * 0x9E3779B97F4A7C15u +
                   ibw_load64(source + 8, IBW_BIG) * 0xBF58476D1CE4E5B9u +
                   ibw_load64(destination, IBW_BIG) * 0x94D049BB133111EBu +
                   ibw_load64(destination + 8, IBW_BIG) * 0xC2B2AE3D27D4EB4Fu;
    return (uint32_t)((sum ^ sum >> 32) * 0x9E3779B97F4A7C15u >> 32);
}

static ibw_flow **bucket_of(const ibw_analyzer *analyzer, const ibw_flow_report *key)
{
    return &analyzer->buckets[hash_of(key->source, key->destination, key->dest_qp, key->src_qp) &
                              (analyzer->bucket_count - 1)];
}

static bool make_room(ibw_analyzer *analyzer)
{
    if (analyzer->shared.flow_count < analyzer->flow_capacity)
        return true;
    size_t capacity = analyzer->flow_capacity ? 2 * analyzer->flow_capacity : 64;
    ibw_flow **flows = capacity <= 1u << 27 ? realloc(analyzer->flows, capacity * sizeof *flows) : NULL;
    analyzer->flows = flows ? flows : analyzer->flows;
    ibw_flow **old = analyzer->buckets, **buckets = flows ? calloc(BUCKETS_PER_FLOW * capacity, sizeof *buckets) : NULL;
    if (!buckets)
        return false;
    uint32_t old_count = analyzer->bucket_count;
    analyzer->flow_capacity = capacity;
    analyzer->buckets = buckets;
    analyzer->bucket_count = (uint32_t)(BUCKETS_PER_FLOW * capacity);
    for (uint32_t i = 0; i < old_count; i++) {
        for (ibw_flow *flow = old[i], *next; flow; flow = next) {
            ibw_flow **bucket = bucket_of(analyzer, &flow->report);
            next = flow->next_in_bucket;
            flow->next_in_bucket = *bucket;
            *bucket = flow;
        }
    }
    free(old);
    return true;
}

static ibw_flow *add_flow(ibw_analyzer *analyzer)
{
    ibw_flow *flow = make_room(analyzer) ? calloc(1, sizeof *flow) : NULL;
    analyzer->shared.is_out_of_memory |= !flow;
    if (flow)
        analyzer->flows[analyzer->shared.flow_count++] = flow;
    return flow;
}

static void begin(ibw_analyzer *analyzer, ibw_flow *flow)
{
    flow->report.serial = analyzer->next_serial++;
    flow->report.partner = IBW_NO_FLOW;
    flow->report.transport = IBW_NO_TRANSPORT;
    flow->report.slice_ns = FIRST_SLICE_NS;
}

static bool has_key(const ibw_flow *flow, const uint8_t source[16], const uint8_t destination[16], uint32_t dest_qp,
                    uint32_t src_qp)
{
    const ibw_flow_report *own = &flow->report;
    return own->dest_qp == dest_qp && own->src_qp == src_qp && !memcmp(own->source, source, 16) &&
           !memcmp(own->destination, destination, 16);
}

__attribute__((noinline)) static ibw_flow *new_flow(ibw_analyzer *analyzer, const uint8_t source[16],
                                                    const uint8_t destination[16], uint32_t dest_qp, uint32_t src_qp)
{
    ibw_flow *flow = add_flow(analyzer);
    if (!flow)
        return NULL;
    memcpy(flow->report.source, source, 16);
    memcpy(flow->report.destination, destination, 16);
    flow->report.dest_qp = dest_qp;
    flow->report.src_qp = src_qp;
    flow->key_hash = hash_of(source, destination, dest_qp, src_qp);
    begin(analyzer, flow);
    ibw_flow **bucket = bucket_of(analyzer, &flow->report);
    flow->next_in_bucket = *bucket;
    return *bucket = flow;
}

ibw_flow *ibw_find_flow(ibw_analyzer *analyzer, const uint8_t source[16], const uint8_t destination[16], uint32_t dest_qp,
                        uint32_t src_qp)
{
    uint32_t hash = hash_of(source, destination, dest_qp, src_qp);
    ibw_flow *flow = analyzer->bucket_count ? analyzer->buckets[hash & (analyzer->bucket_count - 1)] : NULL;
    while (flow && !has_key(flow, source, destination, dest_qp, src_qp))
        flow = flow->next_in_bucket;
    return flow ? flow : new_flow(analyzer, source, destination, dest_qp, src_qp);
}

const ibw_flow_report *ibw_flow_numbered(const ibw_analysis *analysis, uint32_t index)
{
    return index < analysis->flow_count ? &((const ibw_analyzer *)analysis)->flows[index]->report : NULL;
}

static void free_state(ibw_flow *flow)
{
    free(flow->requests.history);
    free(flow->requests.reads);
    free(flow->requests.holes.items);
    free(flow->responses.holes.items);
}

void ibw_conclude(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_conclude_recovery(analyzer, flow);
    ibw_conclude_lone_nak(analyzer, flow);
    ibw_conclude_reads(analyzer, flow);
    ibw_close_holes(analyzer, flow, &flow->requests.holes);
    ibw_close_holes(analyzer, flow, &flow->responses.holes);
}

/* The report moves to a flow that no packet can reach, and this one keeps only its key and its places in lists. */
static ibw_flow_report *retire(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_flow *old = add_flow(analyzer), kept = *flow;
    if (old)
        old->report = flow->report;
    free_state(flow);
    *flow = (ibw_flow){.next_in_bucket = kept.next_in_bucket,
                       .next_unpaired = kept.next_unpaired,
                       .is_listed = kept.is_listed,
                       .key_hash = kept.key_hash};
    memcpy(&flow->report, &kept.report, offsetof(ibw_flow_report, serial));
    begin(analyzer, flow);
    flow->report.transport = kept.report.transport;
    flow->has_good_packet = kept.has_good_packet;
    /* The packet in hand may be about to pass again, as a copy. */
    flow->recent[0] = kept.recent[(kept.recent_count - 1) % IBW_RECENT];
    flow->recent_count = kept.recent_count > 0;
    return old ? &old->report : NULL;
}

/* What looked like a retry of acknowledged requests was the new connection beginning. */
static void forget_false_start(ibw_requests *requests)
{
    const ibw_step_back *back = requests->is_suspect ? &requests->suspect : &requests->back;
    if (!requests->may_be_new || !back->at.frame || !back->was_acknowledged)
        return;
    requests->loss.is_open &= !requests->is_suspect || requests->loss.repeat.frame != requests->suspect.at.frame;
    requests->is_suspect = requests->is_recovering = false;
    requests->back.at.frame = requests->timeouts.in_a_row = 0;
}

static ibw_flow_report *renew(ibw_analyzer *analyzer, ibw_flow *flow)
{
    ibw_flow *partner = flow->partner;
    forget_false_start(&flow->requests);
    ibw_conclude(analyzer, flow);
    if (partner) {
        forget_false_start(&partner->requests);
        ibw_conclude(analyzer, partner);
        retire(analyzer, partner);
    }
    return retire(analyzer, flow);
}

void ibw_renew(ibw_analyzer *analyzer, ibw_flow *flow)
{
    renew(analyzer, flow);
    flow->report.transport = IBW_NO_TRANSPORT;
}

void ibw_renew_from_suspect(ibw_analyzer *analyzer, ibw_flow *flow)
{
    const ibw_flow was = *flow;
    const ibw_step_back *first = &was.requests.suspect;
    flow->requests.is_suspect = flow->requests.is_recovering = false;
    flow->requests.loss.is_open &= flow->requests.loss.repeat.frame != first->at.frame;
    flow->requests.timeouts.in_a_row = 0;
    ibw_flow_report *old = renew(analyzer, flow), *report = &flow->report;
    uint64_t moved = IBW_MIN(was.requests.if_new.requests, was.report.repeated_requests);
    if (old) {
        old->packets -= moved;
        old->repeated_requests -= moved;
        old->repeated_bytes -= IBW_MIN(was.requests.if_new.bytes, old->repeated_bytes);
        old->last_frame = was.requests.latest_new.frame;
        old->last_ns = was.requests.latest_new.ns;
    }
    report->packets = moved;
    report->traffic = was.requests.if_new;
    report->slices[0] = report->traffic.bytes;
    report->first_frame = report->first_request_frame = first->at.frame;
    report->first_ns = first->at.ns;
    report->last_frame = was.report.last_frame;
    report->last_ns = was.report.last_ns;
    report->first_psn = first->psn;
    report->last_psn = ibw_psn_after(was.requests.cursor, IBW_PSN_MASK);
    report->icrc_form = was.report.icrc_form;
    flow->pkey = was.pkey;
    flow->port = was.port;
    flow->requests.has_begun = true;
    flow->requests.high = flow->requests.cursor = flow->requests.open_read_psn = was.requests.cursor;
    flow->requests.last_fill_high = was.requests.cursor;
    flow->requests.latest = flow->requests.latest_new = flow->requests.waiting_since = was.requests.latest;
}

uint32_t ibw_agree(ibw_analysis *analysis, const ibw_agreed_end *a, const ibw_agreed_end *b, uint8_t transport,
                   uint32_t mtu, uint64_t frame)
{
    ibw_analyzer *analyzer = (ibw_analyzer *)analysis;
    const ibw_agreed_end *ends[] = {a, b};
    ibw_flow *flows[2];
    for (unsigned i = 0; i < 2; i++) {
        if (!(flows[i] = ibw_find_flow(analyzer, ends[i]->address, ends[!i]->address, ends[!i]->qp, 0)))
            return IBW_NO_FLOW;
        if (flows[i]->report.packets || flows[i]->partner)
            ibw_renew(analyzer, flows[i]);
    }
    if (flows[0] == flows[1])
        return IBW_NO_FLOW;
    for (unsigned i = 0; i < 2; i++) {
        flows[i]->report.transport = transport;
        flows[i]->report.mtu = mtu >= IBW_SMALLEST_MTU && mtu <= IBW_LARGEST_MTU ? mtu : 0;
        flows[i]->report.first_psn = ends[i]->first_psn & IBW_PSN_MASK;
        flows[i]->requests.agreed_frame = frame;
        flows[i]->requests.timeout_ns = ends[i]->timeout_ns > 0 ? ends[i]->timeout_ns : 0;
        flows[i]->requests.retry_count = ends[i]->retry_count;
    }
    ibw_pair(flows[0], flows[1], IBW_BY_CM);
    return flows[0]->report.serial;
}

void ibw_report(ibw_analyzer *analyzer, ibw_flow *flow, ibw_incident incident, uint64_t count)
{
    ibw_analysis *analysis = &analyzer->shared;
    uint64_t earlier = flow ? flow->report.counts[incident.cause] : analysis->counts[incident.cause];
    analysis->counts[incident.cause] += count;
    if (flow)
        flow->report.counts[incident.cause] += count;
    if (earlier >= analysis->event_limit && incident.cause != IBW_PAUSE_STORM)
        return;
    if (analysis->event_count >= analyzer->event_capacity) {
        size_t capacity = 2 * analyzer->event_capacity + 64;
        ibw_incident *events =
            analysis->event_count < capacity ? realloc(analysis->events, capacity * sizeof *events) : NULL;
        if (!events) {
            analysis->is_out_of_memory = true;
            return;
        }
        analysis->events = events;
        analyzer->event_capacity = capacity;
    }
    incident.flow = flow ? flow->report.serial : IBW_NO_FLOW;
    analysis->events[analysis->event_count++] = incident;
}

/* When time outruns the slices, each takes in its neighbour. */
void ibw_widen_slices(ibw_flow_report *report)
{
    for (unsigned i = 0; i < IBW_TIME_SLICES; i++)
        report->slices[i] = 2 * i < IBW_TIME_SLICES ? report->slices[2 * i] + report->slices[2 * i + 1] : 0;
    report->slice_ns *= 2;
}

void ibw_learn_mtu(ibw_analyzer *analyzer, ibw_flow *flow, const ibw_sighting *packet)
{
    uint32_t size = packet->size, known = flow->report.mtu;
    if (known && packet->traits->has_payload) {
        ibw_hold_to(analyzer, flow, IBW_SPAN_ONE_MTU, packet->ends ? size <= known : size == known, packet, 0, size,
                    known);
    } else if (!packet->ends && size >= IBW_SMALLEST_MTU && size <= IBW_LARGEST_MTU && !(size & (size - 1))) {
        flow->report.mtu = size;
        if (flow->partner && !flow->partner->report.mtu)
            flow->partner->report.mtu = size;
    }
}

void ibw_analysis_free(ibw_analysis *analysis)
{
    ibw_analyzer *analyzer = (ibw_analyzer *)analysis;
    if (!analyzer)
        return;
    for (uint32_t i = 0; i < analysis->flow_count; i++) {
        free_state(analyzer->flows[i]);
        free(analyzer->flows[i]);
    }
    free(analyzer->flows);
    free(analyzer->buckets);
    free(analyzer->unpaired);
    free(analyzer->uncopied);
    free(analysis->events);
    free(analysis->pauses);
    free(analyzer);
}
