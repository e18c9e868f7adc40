/* A port's sending side: queueing packets, and choosing the next frame for the wire. */
#include "fabric/relay.h"

#define MOST_HELD_FRAMES ((1u << 23) - 1)

void ibw_change_under_vcrc(uint8_t *packet, uint32_t len, uint8_t *header, enum ibw_field_id id, unsigned value,
                           bool has_good_vcrc)
{
    uint32_t vcrc_at = len - 2;
    uint16_t error = has_good_vcrc ? 0 : ibw_load16(packet + vcrc_at, IBW_BIG) ^ ibw_link_crc(packet, vcrc_at);
    ibw_field_write(header, &ibw_fields[id], value);
    ibw_store16(packet + vcrc_at, ibw_link_crc(packet, vcrc_at) ^ error, IBW_BIG);
}

int ibw_choose_lane(const ibw_port *port, uint8_t *packet, size_t len, int forced_lane)
{
    if (ibw_is_ethernet(port))
        return len > port->link->longest_packet ? -1 - IBW_OVER_MTU : (int)ibw_priority_of(packet, len);
    bool has_lrh = len >= ibw_headers[IBW_LRH].size + 2u;
    unsigned lane = forced_lane >= 0 ? (unsigned)forced_lane : has_lrh ? ibw_get(packet, IBW_LRH_VL) : 0;
    bool is_mapped = forced_lane < 0 && has_lrh && !lane;
    if (is_mapped && (lane = port->settings->lane_of_level[ibw_get(packet, IBW_LRH_SL)]) == IBW_MANAGEMENT_LANE)
        return -1 - IBW_LEVEL_MAPS_TO_VL15;
    if (!ibw_has_lane(port, lane))
        return -1 - IBW_NO_SUCH_LANE;
    if (len > port->link->longest_packet)
        return -1 - IBW_OVER_MTU;
    if (is_mapped && lane)
        ibw_change_under_vcrc(packet, (uint32_t)len, packet, IBW_LRH_VL, lane, false);
    return (int)lane;
}

void ibw_enqueue(ibw_port *port, ibw_parcel *parcel)
{
    ibw_push(port->engine, &ibw_lane_of(port, parcel->lane)->outgoing, parcel)->input = parcel->stay.input;
    port->queued_lanes |= (uint16_t)(1u << parcel->lane);
    ibw_wake_transmitter(port);
}

void ibw_enqueue_own(ibw_port *port, ibw_parcel *parcel)
{
    if (IBW_UNLIKELY(port->relays) && parcel->lane != IBW_MANAGEMENT_LANE && !port->lanes[parcel->lane].outgoing.count)
        ibw_watch_head(port, &port->lanes[parcel->lane]);
    ibw_enqueue(port, parcel);
}

void ibw_send_parcel(ibw_port *port, ibw_parcel *parcel, int forced_lane)
{
    int lane = ibw_choose_lane(port, ibw_packet_of(parcel), parcel->len, forced_lane);
    parcel->lane = (uint8_t)(lane < 0 ? 0 : lane);
    if (lane < 0 || port->state == IBW_DOWN) {
        ibw_discard(port, parcel, lane < 0 ? (enum ibw_reason)(-1 - lane) : IBW_LINK_IS_DOWN, false);
    } else {
        ibw_enqueue_own(port, parcel);
        ibw_requeue(port);
    }
}

int ibw_send(ibw_engine *engine, uint32_t number, const uint8_t *bytes, size_t len, int lane)
{
    IBW_GUARD(engine);
    ibw_port *port = ibw_port_numbered(engine, number);
    if (!port || !len || len > IBW_LONGEST_SEND)
        return IBW_REFUSED;
    ibw_parcel *parcel = ibw_new_parcel(engine, IBW_DATA_FRAME, 0, len);
    memcpy(ibw_packet_of(parcel), bytes, len);
    ibw_send_parcel(port, parcel, lane);
    return 0;
}

void ibw_end_stall(ibw_port *port)
{
    if (port->stalled_since_ps != IBW_NEVER)
        port->counters[IBW_CREDIT_STALL_PS] += (uint64_t)(ibw_now(port) - port->stalled_since_ps);
    port->stalled_since_ps = IBW_NEVER;
}

void ibw_offer_next(ibw_parcel *parcel)
{
    ibw_stream *stream = parcel->stream;
    if (stream) {
        if (!stream->status.sent++)
            stream->status.first_sent_ps = parcel->sent_ps;
        stream->has_one_queued = false;
        stream->due_ps = IBW_MIN(stream->due_ps + stream->interval_ps, IBW_NEVER);
        ibw_produce(stream);
    } else if (parcel->outlet) {
        ibw_advance_outlet(parcel->outlet);
    }
}

static ibw_parcel *take_packet(ibw_port *port, unsigned number)
{
    ibw_lane *lane = ibw_lane_of(port, number);
    ibw_parcel *parcel = ibw_pop(&lane->outgoing);
    if (!lane->outgoing.count)
        port->queued_lanes &= (uint16_t)~(1u << number);
    if (number != IBW_MANAGEMENT_LANE)
        lane->fctbs = (uint16_t)((lane->fctbs + ibw_blocks_of(parcel)) % IBW_CREDIT_MODULUS);
    port->counters[IBW_XMIT_PACKETS]++;
    port->counters[IBW_XMIT_WORDS] += parcel->len / 4u;
    parcel->sent_ps = ibw_now(port);
    ibw_note_work(port);
    if (port->node && ibw_is_multicast(port, parcel))
        port->counters[IBW_XMIT_MULTICAST_PACKETS]++;
    if (parcel->stay.input) {
        port->leaving = parcel->stay;
        ibw_advance_line(port, parcel);
        if (port->node->policy.marking)
            ibw_mark(port, lane, parcel);
    } else {
        parcel->first_sent_ps = parcel->sent_ps;
        ibw_offer_next(parcel);
    }
    if (port->relays) {
        lane->expired_in_a_row = 0;
        if (lane->outgoing.count)
            ibw_watch_head(port, lane);
    }
    return parcel;
}

/* Ends a link's rest. */
static void keep_refreshing(ibw_port *port)
{
    if (!ibw_is_ethernet(port) && !ibw_is_scheduled(port, IBW_REFRESH))
        ibw_schedule(port, IBW_REFRESH, ibw_now(port) + port->link->refresh_ps);
}

static ibw_parcel *next_data_packet(ibw_port *port)
{
    if (!port->queued_lanes || port->state != IBW_ACTIVE)
        return NULL;
    unsigned ready = ibw_lanes_with_credit(port) & (port->high.lanes | port->low.lanes);
    if (ready) {
        ibw_end_stall(port);
        return take_packet(port, ibw_arbitrate(port, ready));
    }
    if (port->stalled_since_ps == IBW_NEVER) {
        port->stalled_since_ps = ibw_now(port);
        port->counters[IBW_CREDIT_STALLS]++;
    }
    if (port->paused_lanes)
        ibw_wake_when_pause_lapses(port);
    keep_refreshing(port); /* A packet that arrived on another lane than it left on may have upset the counts. */
    return NULL;
}

static ibw_parcel *next_new_packet(ibw_port *port)
{
    if (port->queued_lanes & IBW_MANAGEMENT_BIT)
        return take_packet(port, IBW_MANAGEMENT_LANE);
    if (!port->flow_due)
        return next_data_packet(port);
    return ibw_is_ethernet(port) ? ibw_make_pause(port) : ibw_make_flow_packet(port);
}

/* Returns a share of the frame, or NULL if there is nothing that may be sent. */
static ibw_parcel *next_retry_frame(ibw_port *port, bool *is_replay)
{
    ibw_retry *retry = &port->retry;
    if (retry->ack_due || retry->nak_due)
        return ibw_make_acknowledgement(port);
    ibw_parcel *parcel;
    if (retry->resend_at < retry->held.count) {
        parcel = ibw_queue_at(&retry->held, retry->resend_at++)->parcel;
        port->counters[IBW_RETRY_RESENT_FRAMES]++;
        *is_replay = true;
    } else {
        bool is_full = retry->held_bytes >= port->link->window_bytes || retry->held.count >= MOST_HELD_FRAMES;
        if (is_full || !(parcel = next_new_packet(port)))
            return NULL;
        ibw_hold_for_retry(port, parcel);
    }
    parcel->holders++;
    return parcel;
}

/* The fraction of a picosecond is carried between back-to-back frames, so that rates are exact. */
static int64_t time_to_send(ibw_port *port, uint32_t bytes)
{
    const ibw_link_settings *link = port->link;
    uint64_t scaled =
        (uint64_t)bytes * link->ps_per_bytes + (ibw_now(port) == port->busy_until_ps ? port->spare_time : 0);
    if (link->bytes_per_ps == 1)
        return (int64_t)scaled;
    port->spare_time = (uint32_t)(scaled % link->bytes_per_ps);
    return (int64_t)(scaled / link->bytes_per_ps);
}

void ibw_on_transmit(ibw_port *port)
{
    const ibw_link_settings *link = port->link;
    ibw_retry *retry = &port->retry;
    if (port->leaving.input)
        ibw_end_stay(&port->leaving);
    if (port->state == IBW_DOWN || port->is_training)
        return;
    bool is_replay = false;
    ibw_parcel *parcel = link->retry ? next_retry_frame(port, &is_replay) : next_new_packet(port);
    if (!parcel)
        return;

    int64_t end_ps = port->busy_until_ps = ibw_now(port) + time_to_send(port, ibw_bytes_on_wire(link, parcel->len));
    if (link->retry && parcel->kind < IBW_ACK_FRAME && !ibw_is_scheduled(port, IBW_TIME_OUT))
        ibw_schedule(port, IBW_TIME_OUT, end_ps + link->timeout_ps);
    if (parcel->kind < IBW_ACK_FRAME && parcel->lane != IBW_MANAGEMENT_LANE)
        keep_refreshing(port);
    bool has_more = port->queued_lanes || port->flow_due || port->leaving.input ||
                    (link->retry && retry->resend_at < retry->held.count);
    ibw_schedule(port, IBW_TRANSMIT, has_more ? end_ps : IBW_NEVER);

    ibw_trace(port, is_replay ? IBW_RESENT : IBW_SENT, 0, parcel);
    if (port->tap_count)
        ibw_feed_taps(port, parcel, false, !is_replay);
    int64_t arrival_ps = end_ps + link->propagation_ps + port->peer->latency_ps;
    if (port->peer->cuts_through && parcel->kind == IBW_DATA_FRAME)
        arrival_ps -= ibw_head_start(port->peer, parcel, end_ps - ibw_now(port));
    ibw_launch(port, parcel, arrival_ps, is_replay);
}
