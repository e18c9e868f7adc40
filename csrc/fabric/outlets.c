/* Outlets hold what a queue pair has handed to its port. Each has one packet in its lane's queue at a time,
   so queue pairs take turns, and what has not left can be taken back. */
#include "fabric/flows.h"

ibw_outlet *ibw_outlet_numbered(ibw_engine *engine, uint32_t number)
{
    return !engine->has_failed && number < engine->outlet_count ? engine->outlets[number] : NULL;
}

int ibw_add_outlet(ibw_engine *engine, uint32_t port_number)
{
    IBW_GUARD(engine);
    ibw_port *port = ibw_port_numbered(engine, port_number);
    if (!port || engine->outlet_count >= INT32_MAX)
        return IBW_REFUSED;
    engine->outlets = ibw_grow(engine, engine->outlets, engine->outlet_count, sizeof *engine->outlets);
    ibw_outlet *outlet = engine->outlets[engine->outlet_count] = ibw_allocate(engine, sizeof *outlet);
    outlet->port = port;
    outlet->number = engine->outlet_count++;
    return (int)outlet->number;
}

ibw_outlet_status *ibw_outlet_status_of(ibw_engine *engine, uint32_t number)
{
    ibw_outlet *outlet = ibw_outlet_numbered(engine, number);
    return outlet ? &outlet->status : NULL;
}

/* The packet after `model` in a run. */
static ibw_parcel *successor(const ibw_port *port, ibw_parcel *model, const uint8_t *payload)
{
    ibw_parcel *parcel = ibw_new_parcel(port->engine, IBW_DATA_FRAME, model->lane, model->len);
    uint8_t *packet = ibw_packet_of(parcel);
    ibw_layout layout;
    ibw_walk(ibw_packet_of(model), model->len, model->len, ibw_link_of(port), &layout);
    memcpy(packet, ibw_packet_of(model), layout.payload_at);
    memcpy(packet + layout.payload_at, payload, layout.icrc_at - layout.payload_at);
    ibw_field_write(packet + layout.bth_at, &ibw_fields[IBW_BTH_PSN], ibw_get(packet + layout.bth_at, IBW_BTH_PSN) + 1);
    ibw_renew_crcs(&layout, packet);
    parcel->has_good_vcrc = model->has_good_vcrc;
    return parcel;
}

static void forget_first(ibw_outlet *outlet)
{
    ibw_engine *engine = outlet->port->engine;
    ibw_run_of_packets *run = outlet->first;
    outlet->first = run->next;
    run->next = engine->free_runs;
    engine->free_runs = run;
}

/* The first run's packet has left, or is lost. The caller has its share of it. */
static void move_on(ibw_outlet *outlet)
{
    ibw_run_of_packets *run = outlet->first;
    ibw_outlet_status *status = &outlet->status;
    ibw_parcel *gone = run->parcel;
    gone->outlet = NULL;
    status->sent++;
    status->waiting--;
    status->last_sent_ps = ibw_now(outlet->port);
    if (run->end > status->highest_end)
        status->highest_end = run->end;
    else if (run->end)
        status->repeated++;
    if (run->repeats) {
        run->parcel = successor(outlet->port, gone, run->payload);
        run->payload += run->size;
        if (--run->repeats)
            ibw_prefetch(run->payload, run->size);
        run->end += run->end > 0;
        return;
    }
    bool is_marked = run->is_marked;
    forget_first(outlet);
    if (is_marked) {
        const ibw_parcel mark = {.sequence = outlet->number};
        ibw_journal(outlet->port, IBW_MARK_PASSED, 0, &mark, 0);
        outlet->port->engine->needs_caller = true;
    }
}

/* A bare ACK is neither held back nor counted. */
static bool is_subject_to_rate(const ibw_outlet *outlet)
{
    if (!outlet->flow || !outlet->flow->policy->control)
        return false;
    const uint8_t *bth = ibw_find_bth(outlet->port, ibw_packet_of(outlet->first->parcel), outlet->first->parcel->len);
    return !bth || ibw_get(bth, IBW_BTH_OPCODE) != IBW_ACKNOWLEDGE_OPCODE;
}

static void wait_for_turn(ibw_outlet *outlet)
{
    ibw_port *port = outlet->port;
    outlet->is_paced = true;
    outlet->next_paced = port->paced;
    port->paced = outlet;
    if (outlet->flow->next_send_ps < ibw_time_of(port, IBW_PRODUCE))
        ibw_schedule(port, IBW_PRODUCE, outlet->flow->next_send_ps);
}

static void offer(ibw_outlet *outlet)
{
    ibw_port *port = outlet->port;
    while (outlet->first) {
        ibw_parcel *parcel = outlet->first->parcel;
        int reason = outlet->first->refusal >= 0 ? outlet->first->refusal
                     : port->state == IBW_DOWN   ? IBW_LINK_IS_DOWN
                                                 : -1;
        if (reason < 0 && outlet->flow && outlet->flow->next_send_ps > ibw_now(port) && is_subject_to_rate(outlet)) {
            wait_for_turn(outlet);
            return;
        }
        if (reason < 0) {
            parcel->outlet = outlet;
            ibw_enqueue_own(port, parcel);
            return;
        }
        ibw_drop(port, parcel, (enum ibw_reason)reason, false);
        move_on(outlet);
        ibw_release(port->engine, parcel);
    }
}

void ibw_offer_paced(ibw_port *port)
{
    ibw_outlet *outlet = port->paced;
    port->paced = NULL;
    for (ibw_outlet *next; outlet; outlet = next) {
        next = outlet->next_paced;
        outlet->is_paced = false;
        offer(outlet);
    }
}

void ibw_advance_outlet(ibw_outlet *outlet)
{
    if (is_subject_to_rate(outlet))
        ibw_pace(outlet->flow, outlet->first->parcel->len);
    move_on(outlet);
    offer(outlet);
}

static void put(ibw_outlet *outlet, const uint8_t *bytes, size_t len, ibw_run_of_packets details)
{
    ibw_port *port = outlet->port;
    ibw_engine *engine = port->engine;
    ibw_run_of_packets *run = engine->free_runs ? engine->free_runs : ibw_refill_runs(engine);
    details.parcel = ibw_new_parcel(engine, IBW_DATA_FRAME, 0, len);
    engine->free_runs = run->next;
    int lane = ibw_choose_lane(port, memcpy(ibw_packet_of(details.parcel), bytes, len), len, -1);
    details.parcel->lane = (uint8_t)(lane < 0 ? 0 : lane);
    /* All of a run is as sound as its first packet, which spares the first switch reading each. */
    details.parcel->has_good_vcrc =
        details.repeats && port->peer->relays && !ibw_is_ethernet(port) &&
        ibw_check_link(port->peer, ibw_packet_of(details.parcel), (uint32_t)len) == IBW_IS_SOUND;
    details.refusal = (int8_t)(lane < 0 ? -1 - lane : -1);
    *run = details;
    outlet->status.waiting += 1 + (uint64_t)details.repeats;
    if (outlet->first) {
        outlet->last = outlet->last->next = run;
    } else {
        outlet->last = outlet->first = run;
        offer(outlet);
        ibw_requeue(port);
    }
}

int ibw_put_packet(ibw_engine *engine, uint32_t number, const uint8_t *bytes, size_t len, uint64_t end, bool is_marked)
{
    IBW_GUARD(engine);
    ibw_outlet *outlet = ibw_outlet_numbered(engine, number);
    if (!outlet || !len || len > IBW_LONGEST_SEND)
        return IBW_REFUSED;
    put(outlet, bytes, len, (ibw_run_of_packets){.end = end, .is_marked = is_marked});
    return 0;
}

int ibw_put_run(ibw_engine *engine, uint32_t number, const uint8_t *bytes, size_t len, uint64_t end, const uint8_t *more,
                size_t more_len)
{
    IBW_GUARD(engine);
    ibw_outlet *outlet = ibw_outlet_numbered(engine, number);
    ibw_layout layout;
    if (!outlet || len > IBW_LONGEST_SEND)
        return IBW_REFUSED;
    ibw_walk(bytes, (uint32_t)len, (uint32_t)len, ibw_link_of(outlet->port), &layout);
    if (!layout.icrc_at || layout.icrc_at + (layout.vcrc_at ? 6 : 4) != len || layout.fault_count || layout.pad_len ||
        layout.icrc_at <= layout.payload_at)
        return IBW_REFUSED;
    uint32_t size = layout.icrc_at - layout.payload_at;
    /* Only a payload that the walker never looks into keeps its place from packet to packet. */
    if (ibw_opcodes[ibw_get(bytes + layout.bth_at, IBW_BTH_OPCODE)].ends_message || more_len % size ||
        more_len / size > UINT32_MAX)
        return IBW_REFUSED;
    put(outlet, bytes, len,
        (ibw_run_of_packets){.end = end, .payload = more, .size = size, .repeats = (uint32_t)(more_len / size)});
    return 0;
}

static void withdraw(ibw_outlet *outlet)
{
    ibw_port *port = outlet->port;
    if (outlet->is_paced) {
        ibw_outlet **link = &port->paced;
        while (*link != outlet)
            link = &(*link)->next_paced;
        *link = outlet->next_paced;
        outlet->is_paced = false;
        return;
    }
    const ibw_parcel *parcel = outlet->first->parcel;
    ibw_queue *queue = &ibw_lane_of(port, parcel->lane)->outgoing;
    uint32_t index = 0;
    while (ibw_queue_at(queue, index)->parcel != parcel)
        index++;
    for (queue->count--; index < queue->count; index++)
        *ibw_queue_at(queue, index) = *ibw_queue_at(queue, index + 1);
    if (!queue->count)
        port->queued_lanes &= (uint16_t)~(1u << parcel->lane);
    if (!port->queued_lanes)
        ibw_end_stall(port);
    ibw_wake_transmitter(port); /* A shorter packet behind it may have credit. */
    ibw_requeue(port);
}

int ibw_cancel_outlet(ibw_engine *engine, uint32_t number)
{
    IBW_GUARD(engine);
    ibw_outlet *outlet = ibw_outlet_numbered(engine, number);
    if (!outlet)
        return IBW_REFUSED;
    if (outlet->first)
        withdraw(outlet);
    while (outlet->first) {
        ibw_release(engine, outlet->first->parcel);
        forget_first(outlet);
    }
    outlet->status.waiting = 0;
    return 0;
}

/* The link that leads to the packet `count` further on. NULL if that is inside a run, or past the end. */
static ibw_run_of_packets **link_after(ibw_run_of_packets **link, uint64_t count)
{
    for (; link && count; link = &(*link)->next) {
        if (!*link || count <= (*link)->repeats)
            return NULL;
        count -= 1 + (uint64_t)(*link)->repeats;
    }
    return link;
}

int ibw_splice_outlet(ibw_engine *engine, uint32_t number, uint64_t at, uint64_t dropped, uint64_t moved)
{
    IBW_GUARD(engine);
    ibw_outlet *outlet = ibw_outlet_numbered(engine, number);
    if (!outlet)
        return IBW_REFUSED;
    uint64_t waiting = outlet->status.waiting;
    if (moved > waiting || dropped > waiting - moved || at > waiting - moved - dropped)
        return IBW_REFUSED;
    ibw_run_of_packets **place = link_after(&outlet->first, at), **kept = link_after(place, dropped);
    ibw_run_of_packets **newest = link_after(kept, waiting - moved - dropped - at);
    if (!newest)
        return IBW_REFUSED;
    if (!at && waiting)
        withdraw(outlet);

    ibw_run_of_packets *moving = *newest;
    *newest = NULL;
    ibw_run_of_packets *rest = *kept;
    for (ibw_run_of_packets *run = *place, *next; run != rest; run = next) {
        next = run->next;
        ibw_release(engine, run->parcel);
        run->next = engine->free_runs;
        engine->free_runs = run;
    }
    for (*place = moving; *place;)
        place = &(*place)->next;
    *place = rest;
    for (ibw_run_of_packets *run = outlet->first; run; run = run->next)
        outlet->last = run;
    outlet->status.waiting -= dropped;
    if (!at) {
        offer(outlet);
        ibw_requeue(outlet->port);
    }
    return 0;
}
