/* Two weighted round robins. An entry sends while it has weight left, and its last packet may
   overshoot. The high table goes first, until its limit gives the low table one packet. */
#include "fabric/state.h"

#define UNLIMITED 255
#define LIMIT_UNIT_BYTES 4096u

static ibw_turn first_turn(const ibw_weights *table)
{
    ibw_turn turn = {0, 0, table->count ? table->entries[0].weight : 0};
    for (unsigned i = 0; i < table->count; i++)
        if (table->entries[i].weight)
            turn.lanes |= (uint16_t)(1u << table->entries[i].lane);
    return turn;
}

void ibw_reset_arbiter(ibw_port *port)
{
    port->high = first_turn(&port->settings->high);
    port->low = first_turn(&port->settings->low);
    port->high_bytes = 0;
}

unsigned ibw_arbitrate(ibw_port *port, unsigned ready)
{
    const ibw_port_settings *settings = port->settings;
    bool within_limit = !port->high_bytes || settings->high_limit == UNLIMITED ||
                        port->high_bytes < settings->high_limit * LIMIT_UNIT_BYTES;
    bool is_high = ready & port->high.lanes && (within_limit || !(ready & port->low.lanes));
    const ibw_weights *table = is_high ? &settings->high : &settings->low;
    ibw_turn *turn = is_high ? &port->high : &port->low;

    while (turn->remaining <= 0 || !(ready >> table->entries[turn->at].lane & 1)) {
        turn->at = (uint8_t)(turn->at + 1 == table->count ? 0 : turn->at + 1);
        turn->remaining = table->entries[turn->at].weight;
    }
    unsigned lane = table->entries[turn->at].lane;
    const ibw_parcel *parcel = ibw_queue_at(&port->lanes[lane].outgoing, 0)->parcel;
    turn->remaining -= (int32_t)ibw_blocks_of(parcel);
    port->high_bytes = is_high ? IBW_MIN(port->high_bytes + parcel->len, UNLIMITED * LIMIT_UNIT_BYTES) : 0;
    return lane;
}
