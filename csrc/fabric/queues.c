/* A switch's queues. A packet stays in the buffer of its input, whose credits it holds, but waits in a line of its own
   for each output. The first of each line is in the output lane's queue, so the inputs take turns. */
#include "fabric/relay.h"

/* A head that has not moved for this long is reported, since it may be part of a deadlock. */
#define SUSPICION_PS 100000000
#define STALL_IN_LIFETIMES 8

static void look_again_at(ibw_port *output, int64_t time_ps)
{
    if (time_ps < ibw_time_of(output, IBW_EXPIRE))
        ibw_bring_forward(output, IBW_EXPIRE, time_ps);
}

void ibw_watch_head(ibw_port *output, ibw_lane *lane)
{
    int64_t lifetime_ps = output->settings->lifetime_ps;
    lane->head_since_ps = ibw_now(output);
    lane->is_suspect = false;
    look_again_at(output, lane->head_since_ps + (lifetime_ps ? IBW_MIN(lifetime_ps, SUSPICION_PS) : SUSPICION_PS));
}

void ibw_join_line(ibw_port *output, ibw_parcel *parcel)
{
    ibw_lane *lane = ibw_lane_of(output, parcel->lane);
    parcel->next_in_line = NULL;
    lane->queued_bytes += parcel->len;
    for (uint32_t i = 0; i < lane->outgoing.count; i++) {
        const ibw_item *item = ibw_queue_at(&lane->outgoing, i);
        if (item->input == parcel->stay.input) {
            item->parcel->last_in_line = item->parcel->last_in_line->next_in_line = parcel;
            lane->queued_behind++;
            return;
        }
    }
    parcel->last_in_line = parcel;
    if (!lane->outgoing.count)
        ibw_watch_head(output, lane);
    ibw_enqueue(output, parcel);
    ibw_hasten(output, IBW_TRANSMIT);
}

void ibw_advance_line(ibw_port *output, ibw_parcel *parcel)
{
    ibw_parcel *next = parcel->next_in_line;
    ibw_lane_of(output, parcel->lane)->queued_bytes -= parcel->len;
    if (next) {
        next->last_in_line = parcel->last_in_line;
        ibw_lane_of(output, parcel->lane)->queued_behind--;
        ibw_enqueue(output, next);
    }
}

void ibw_end_stay(ibw_stay *stay)
{
    ibw_port *input = stay->input;
    bool is_last_copy = !stay->token || stay->token->holders == 1;
    if (stay->token)
        ibw_release(input->engine, stay->token);
    stay->input = NULL;
    if (is_last_copy && stay->blocks) {
        ibw_free_room(input, stay->lane, stay->blocks);
        ibw_note_work(input);
        ibw_hasten(input, IBW_TRANSMIT);
    }
}

static void discard_head(ibw_port *output, unsigned number, enum ibw_reason reason)
{
    ibw_lane *lane = &output->lanes[number];
    ibw_parcel *parcel = ibw_pop(&lane->outgoing);
    if (!lane->outgoing.count)
        output->queued_lanes &= (uint16_t)~(1u << number);
    if (parcel->stay.input) {
        ibw_advance_line(output, parcel);
        ibw_end_stay(&parcel->stay);
    } else {
        parcel->sent_ps = ibw_now(output);
        ibw_offer_next(parcel);
    }
    ibw_discard(output, parcel, reason, false);
}

/* A stream may have no end, so a stall leaves its packets to expire one by one. */
static bool can_flush_head(const ibw_lane *lane)
{
    return lane->outgoing.count && !ibw_queue_at(&lane->outgoing, 0)->parcel->stream;
}

static void expire(ibw_port *output, unsigned number)
{
    const ibw_port_settings *settings = output->settings;
    ibw_lane *lane = &output->lanes[number];
    discard_head(output, number, IBW_LIFETIME);
    if (settings->stall_count && ++lane->expired_in_a_row >= settings->stall_count) {
        lane->expired_in_a_row = 0;
        lane->discards_until_ps = ibw_now(output) + STALL_IN_LIFETIMES * settings->lifetime_ps;
        while (can_flush_head(lane))
            discard_head(output, number, IBW_LANE_STALLED);
    }
    if (!output->queued_lanes)
        ibw_end_stall(output);
    ibw_watch_head(output, lane);
    ibw_note_work(output);
    ibw_wake_transmitter(output);
}

void ibw_on_expire(ibw_port *output)
{
    int64_t now = ibw_now(output), lifetime_ps = output->settings->lifetime_ps;
    for (unsigned number = 0; number < output->link->lanes; number++) {
        ibw_lane *lane = &output->lanes[number];
        if (!lane->outgoing.count)
            continue;
        if (!lane->is_suspect && now - lane->head_since_ps >= SUSPICION_PS) {
            lane->is_suspect = output->engine->needs_caller = true;
            ibw_journal(output, IBW_HEAD_STUCK, number, NULL, 0);
        }
        if (lifetime_ps && now - lane->head_since_ps >= lifetime_ps)
            expire(output, number);
        if (!lane->is_suspect)
            look_again_at(output, lane->head_since_ps + SUSPICION_PS);
        if (lifetime_ps)
            look_again_at(output, lane->head_since_ps + lifetime_ps);
    }
}

int ibw_next_waiting_port(ibw_engine *engine, uint32_t from)
{
    for (const ibw_port *port; (port = ibw_port_numbered(engine, from)); from++)
        if (port->queued_lanes || port->buffered_lanes || (port->streams && port->state == IBW_DOWN))
            return (int)from;
    return IBW_REFUSED;
}

int ibw_list_inputs(ibw_engine *engine, uint32_t number, uint32_t lane, ibw_input *inputs, size_t room)
{
    const ibw_port *output = ibw_port_numbered(engine, number);
    if (!output || !ibw_has_lane(output, lane))
        return IBW_REFUSED;
    const ibw_queue *heads = &ibw_lane_of(output, lane)->outgoing;
    size_t count = 0;
    for (uint32_t i = 0; i < heads->count; i++)
        for (const ibw_parcel *p = ibw_queue_at(heads, i)->parcel; p && p->stay.input && count < room;
             p = p->next_in_line)
            if (p->stay.blocks)
                inputs[count++] = (ibw_input){p->stay.input->number, p->stay.lane};
    return (int)count;
}
