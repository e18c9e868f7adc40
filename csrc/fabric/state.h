/* What the files of fabric/ do for each other. */
#ifndef IBW_STATE_H
#define IBW_STATE_H

#include "fabric/parts.h"

/* Opens every entry point that may allocate: running out of memory unwinds to here. */
#define IBW_GUARD(engine)                                       \
    do {                                                        \
        if ((engine)->has_failed)                               \
            return IBW_OUT_OF_MEMORY;                           \
        if (setjmp((engine)->on_failure))                       \
            return IBW_OUT_OF_MEMORY;                           \
    } while (0)

/* ---- memory.c ---- */
void *ibw_allocate(ibw_engine *engine, size_t size);
void *ibw_reallocate(ibw_engine *engine, void *old, size_t size);
/* Zeroed memory on a cache line's boundary, which lasts as long as the engine. */
void *ibw_carve(ibw_engine *engine, size_t size);
/* Makes room for one more item in an array that doubles. */
void *ibw_grow(ibw_engine *engine, void *items, uint32_t count, size_t item_size);
ibw_parcel *ibw_refill_parcels(ibw_engine *engine, unsigned size_class);
ibw_run_of_packets *ibw_refill_runs(ibw_engine *engine);
ibw_parcel *ibw_copy_parcel(ibw_engine *engine, const ibw_parcel *parcel);
void ibw_widen_queue(ibw_engine *engine, ibw_queue *queue);

/* A long message is seldom in the cache. Its next payload is fetched while this one's CRCs are computed. */
IBW_INLINE void ibw_prefetch(const uint8_t *bytes, size_t len)
{
    for (size_t at = 0; at < len; at += 64)
        __builtin_prefetch(bytes + at);
}

IBW_INLINE unsigned ibw_size_class(size_t len)
{
    return (unsigned)(offsetof(ibw_parcel, bytes) + len + IBW_RETRY_OVERHEAD - 1) / IBW_CACHE_LINE;
}

IBW_INLINE ibw_parcel *ibw_new_parcel(ibw_engine *engine, enum ibw_frame_kind kind, unsigned lane, size_t len)
{
    unsigned size_class = ibw_size_class(len);
    ibw_parcel *parcel = engine->free_parcels[size_class];
    if (IBW_UNLIKELY(!parcel))
        parcel = ibw_refill_parcels(engine, size_class);
    engine->free_parcels[size_class] = parcel->next_free;
    parcel->stream = NULL;
    parcel->outlet = NULL;
    parcel->stay.input = NULL;
    parcel->holders = 1;
    parcel->sequence = 0;
    parcel->hops = 0;
    parcel->len = (uint16_t)len;
    parcel->kind = (uint8_t)kind;
    parcel->lane = (uint8_t)lane;
    parcel->is_duplicate = parcel->is_damaged = parcel->is_marked = parcel->has_good_vcrc = false;
    return parcel;
}

IBW_INLINE void ibw_release(ibw_engine *engine, ibw_parcel *parcel)
{
    if (--parcel->holders)
        return;
    ibw_parcel **list = &engine->free_parcels[ibw_size_class(parcel->len)];
    parcel->next_free = *list;
    *list = parcel;
}

IBW_INLINE uint8_t *ibw_packet_of(ibw_parcel *parcel)
{
    return parcel->bytes + IBW_RETRY_HEADER;
}

IBW_INLINE uint32_t ibw_blocks_of(const ibw_parcel *parcel)
{
    return (parcel->len + IBW_BLOCK_BYTES - 1u) / IBW_BLOCK_BYTES;
}

IBW_INLINE ibw_item *ibw_queue_at(const ibw_queue *queue, uint32_t index)
{
    return &queue->items[(queue->first + index) & (queue->capacity - 1)];
}

IBW_INLINE ibw_item *ibw_push(ibw_engine *engine, ibw_queue *queue, ibw_parcel *parcel)
{
    if (IBW_UNLIKELY(queue->count == queue->capacity))
        ibw_widen_queue(engine, queue);
    ibw_item *item = ibw_queue_at(queue, queue->count++);
    item->parcel = parcel;
    return item;
}

IBW_INLINE ibw_parcel *ibw_pop(ibw_queue *queue)
{
    ibw_parcel *parcel = ibw_queue_at(queue, 0)->parcel;
    queue->first++;
    queue->count--;
    return parcel;
}

/* ---- clock.c ---- */
void ibw_enter_clock(ibw_engine *engine, ibw_cable *cable);
/* Must follow any change to a port's events. ibw_run does it for the port whose event it runs. */
void ibw_requeue(ibw_port *port);
void ibw_play_from_leaf(ibw_port *port, uint64_t event);
void ibw_file_events(ibw_port *port);

IBW_INLINE int64_t ibw_now(const ibw_port *port)
{
    return port->engine->shared.now_ps;
}

/* Every time and every span is at most IBW_NEVER, so no sum of a few can overflow. */
IBW_INLINE void ibw_schedule(ibw_port *port, enum ibw_event event, int64_t time_ps)
{
    uint64_t entry = (uint64_t)IBW_MIN(time_ps, IBW_NEVER) << 3 | event;
    port->unfiled |= (uint8_t)((entry != port->events[event] && time_ps < IBW_NEVER) << event);
    port->events[event] = entry;
}

IBW_INLINE int64_t ibw_time_of(const ibw_port *port, enum ibw_event event)
{
    return (int64_t)(port->events[event] >> 3);
}

IBW_INLINE bool ibw_is_scheduled(const ibw_port *port, enum ibw_event event)
{
    return ibw_time_of(port, event) != IBW_NEVER;
}

/* Will do in place of ibw_requeue if this event has moved, and only to an earlier time. */
IBW_INLINE void ibw_hasten(ibw_port *port, enum ibw_event event)
{
    if (port->engine->calendar)
        ibw_file_events(port);
    else if (port->events[event] < port->engine->tournament[port->engine->leaves + port->number].event)
        ibw_play_from_leaf(port, port->events[event]);
}

IBW_INLINE void ibw_bring_forward(ibw_port *port, enum ibw_event event, int64_t time_ps)
{
    ibw_schedule(port, event, time_ps);
    ibw_hasten(port, event);
}

IBW_INLINE void ibw_wake_transmitter(ibw_port *port)
{
    int64_t now = ibw_now(port);
    ibw_schedule(port, IBW_TRANSMIT, port->busy_until_ps > now ? port->busy_until_ps : now);
}

/* No frame is on its way to the port, and it has none to send or to repeat. */
IBW_INLINE bool ibw_is_silent(const ibw_port *port)
{
    return !port->incoming.count && !port->retry.held.count && !ibw_is_scheduled(port, IBW_TRANSMIT) &&
           !ibw_is_scheduled(port, IBW_REFRESH);
}

IBW_INLINE void ibw_note_work(ibw_port *port)
{
    port->last_work_ps = ibw_now(port);
}

/* ---- idle.c ---- */
void ibw_skip_idle_time(ibw_engine *engine, int64_t until_ps);

/* ---- link.c ---- */
ibw_port *ibw_port_numbered(ibw_engine *engine, uint32_t number);
void ibw_change_state(ibw_port *port, enum ibw_port_state state);
void ibw_take_down(ibw_cable *cable);
void ibw_start_training(ibw_cable *cable);
void ibw_on_trained(ibw_port *port);
/* Asked only when no data is under way. */
bool ibw_is_settled(ibw_cable *cable);

IBW_INLINE ibw_lane *ibw_lane_of(const ibw_port *port, unsigned lane)
{
    return &port->lanes[lane == IBW_MANAGEMENT_LANE ? port->link->lanes : lane];
}

IBW_INLINE bool ibw_has_lane(const ibw_port *port, unsigned lane)
{
    return lane < port->link->lanes || lane == IBW_MANAGEMENT_LANE;
}

IBW_INLINE bool ibw_is_ethernet(const ibw_port *port)
{
    return port->link->is_ethernet;
}

IBW_INLINE int ibw_link_of(const ibw_port *port)
{
    return ibw_is_ethernet(port) ? IBW_LINK_ETHERNET : IBW_LINK_INFINIBAND;
}

IBW_INLINE uint32_t ibw_bytes_on_wire(const ibw_link_settings *link, uint32_t len)
{
    uint32_t framed = link->is_ethernet ? (len < IBW_SHORTEST_FRAME ? IBW_SHORTEST_FRAME : len) + IBW_FRAME_OVERHEAD
                                        : len + IBW_DELIMITER_BYTES;
    return framed + (link->retry ? IBW_RETRY_OVERHEAD : 0u);
}

/* The first lane of a mask that is at or after `from`, going round. */
IBW_INLINE unsigned ibw_next_lane(unsigned lanes, unsigned from)
{
    return (unsigned)__builtin_ctz(lanes >> from ? lanes >> from << from : lanes);
}

/* ---- tables.c ---- */
bool ibw_are_valid_settings(const ibw_port_settings *settings);
const void *ibw_share_settings(ibw_engine *engine, const void *settings, size_t size);

/* ---- credit.c ---- */
ibw_parcel *ibw_make_flow_packet(ibw_port *port);
void ibw_accept_flow_packet(ibw_port *port, ibw_parcel *parcel);
void ibw_on_refresh(ibw_port *port);
bool ibw_credits_agree(const ibw_port *port);

IBW_INLINE uint16_t ibw_credit_limit(const ibw_port *port, const ibw_lane *lane)
{
    uint32_t free_blocks = port->settings->buffer_blocks - lane->buffered_blocks;
    return (uint16_t)((lane->abr + IBW_MIN(free_blocks, IBW_MOST_CREDITS)) % IBW_CREDIT_MODULUS);
}

IBW_INLINE void ibw_advertise_if_changed(ibw_port *port, unsigned lane)
{
    if (ibw_credit_limit(port, &port->lanes[lane]) != port->lanes[lane].advertised) {
        port->flow_due |= (uint16_t)(1u << lane);
        ibw_wake_transmitter(port);
    }
}

void ibw_free_cells(ibw_port *port, unsigned lane, uint32_t blocks);

/* A packet has left the port's buffer. */
IBW_INLINE void ibw_free_room(ibw_port *port, unsigned lane, uint32_t blocks)
{
    if (ibw_is_ethernet(port)) {
        ibw_free_cells(port, lane, blocks);
        return;
    }
    ibw_lane_of(port, lane)->buffered_blocks -= blocks;
    if (lane != IBW_MANAGEMENT_LANE)
        ibw_advertise_if_changed(port, lane);
}

IBW_INLINE unsigned ibw_paused_lanes(const ibw_port *port)
{
    unsigned paused = 0;
    for (unsigned lanes = port->paused_lanes; lanes; lanes &= lanes - 1)
        if (port->lanes[__builtin_ctz(lanes)].paused_until_ps > ibw_now(port))
            paused |= lanes & -lanes;
    return paused;
}

/* The data lanes whose first packet has credit, or is not paused. */
IBW_INLINE unsigned ibw_lanes_with_credit(const ibw_port *port)
{
    if (ibw_is_ethernet(port))
        return port->queued_lanes & ~IBW_MANAGEMENT_BIT & ~ibw_paused_lanes(port);
    unsigned ready = 0;
    for (unsigned waiting = port->queued_lanes & ~IBW_MANAGEMENT_BIT; waiting; waiting &= waiting - 1) {
        const ibw_lane *lane = &port->lanes[__builtin_ctz(waiting)];
        uint32_t after = lane->fctbs + ibw_blocks_of(ibw_queue_at(&lane->outgoing, 0)->parcel);
        if ((lane->fccl - after) % IBW_CREDIT_MODULUS <= IBW_MOST_CREDITS)
            ready |= waiting & -waiting;
    }
    return ready;
}

/* ---- arbiter.c ---- */
void ibw_reset_arbiter(ibw_port *port);
/* Picks one of the `ready` lanes, of which at least one is in a table, and charges it for its packet. */
unsigned ibw_arbitrate(ibw_port *port, unsigned ready);

/* ---- transmit.c ---- */
/* Maps the service level to a lane, in the packet too. Returns the lane, or -1 - enum ibw_reason. */
int ibw_choose_lane(const ibw_port *port, uint8_t *packet, size_t len, int forced_lane);
/* A VCRC that was wrong stays wrong by as much. */
void ibw_change_under_vcrc(uint8_t *packet, uint32_t len, uint8_t *header, enum ibw_field_id id, unsigned value,
                           bool has_good_vcrc);
void ibw_enqueue(ibw_port *port, ibw_parcel *parcel);
/* For a packet that starts at this port. At a switch it has a lifetime, like those that are relayed. */
void ibw_enqueue_own(ibw_port *port, ibw_parcel *parcel);
/* Such a packet has left its queue, in which a stream or an outlet has one at a time. */
void ibw_offer_next(ibw_parcel *parcel);
/* As ibw_send. Takes the caller's share. */
void ibw_send_parcel(ibw_port *port, ibw_parcel *parcel, int forced_lane);
void ibw_end_stall(ibw_port *port);
void ibw_on_transmit(ibw_port *port);

/* ---- faults.c ---- */
/* Passes a frame through the link's rules and onto the wire. Takes the caller's share of it. */
void ibw_launch(ibw_port *sender, ibw_parcel *parcel, int64_t arrival_ps, bool is_replay);

/* ---- receive.c ---- */
/* These return IBW_IS_SOUND, or the reason to drop the packet. Every hop makes the first check. */
int ibw_check_link(const ibw_port *port, const uint8_t *packet, uint32_t len);
int ibw_check_icrc(const ibw_port *port, const uint8_t *packet, uint32_t len);
/* To an inlet, or else to the caller. */
void ibw_hand_over(ibw_port *port, ibw_parcel *parcel);
void ibw_on_arrive(ibw_port *port);
void ibw_on_drain(ibw_port *port);

/* ---- retry.c ---- */
ibw_parcel *ibw_make_acknowledgement(ibw_port *port);
void ibw_hold_for_retry(ibw_port *port, ibw_parcel *parcel);
/* Whether an arriving frame's packet is the next in sequence, and so goes on to the receiver. */
bool ibw_retry_accepts(ibw_port *port, ibw_parcel *parcel);
void ibw_on_time_out(ibw_port *port);

/* ---- streams.c ---- */
void ibw_produce(ibw_stream *stream);
void ibw_on_produce(ibw_port *port);
void ibw_count_delivery(ibw_stream *stream, int64_t sent_ps, int64_t now_ps);

/* ---- outlets.c ---- */
ibw_outlet *ibw_outlet_numbered(ibw_engine *engine, uint32_t number);
void ibw_offer_paced(ibw_port *port);
/* The outlet's packet has been taken from its lane's queue: it offers the next. */
void ibw_advance_outlet(ibw_outlet *outlet);

/* ---- inlets.c ---- */
/* Whether an open inlet took the packet. */
bool ibw_place_packet(ibw_port *port, const uint8_t *packet, uint32_t len);
/* Copies the payload of a packet that an inlet will take when those before it have come. */
void ibw_place_early(ibw_port *port, const uint8_t *packet, uint32_t len);

/* ---- journal.c ---- */
void ibw_journal(ibw_port *port, enum ibw_happening what, unsigned detail, const ibw_parcel *parcel, size_t kept);
/* Counts and journals a packet's loss. The caller still releases it. */
void ibw_drop(ibw_port *port, const ibw_parcel *parcel, enum ibw_reason reason, bool was_received);
/* The same, and releases it. */
void ibw_discard(ibw_port *port, ibw_parcel *parcel, enum ibw_reason reason, bool was_received);
void ibw_feed_taps(ibw_port *port, ibw_parcel *parcel, bool on_arrival, bool is_in_sequence);

IBW_INLINE void ibw_trace(ibw_port *port, enum ibw_happening what, unsigned detail, const ibw_parcel *parcel)
{
    if (IBW_UNLIKELY(port->engine->shared.tracing))
        ibw_journal(port, what, detail, parcel, 0);
}

#endif
